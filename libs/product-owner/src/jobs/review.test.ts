import { blockOf, jobOf, reviewReply } from '@bloom/testing';
import { expect, it } from 'vitest';
import { added, change, scriptedAdviser } from '../fixtures/advisers.ts';
import { MAX_DIFF_BYTES, PART_BYTES } from '../reviewing.ts';
import { reviewChange } from './review.ts';

const small = change(added('csv.js', 'export'), { acceptanceCriteria: ['Exports', 'Quotes'] });
const approve = (request) => reviewReply(request);

it('approves when every criterion is met, and pairs each with its own evidence', async () => {
  const criteria = [2, 1].map((number) => ({ number, evidence: `line ${number}`, met: true }));
  const adviser = await scriptedAdviser({ criteria, findings: [], summary: 'Good.' });
  expect((await reviewChange(small, adviser)).review).toEqual({
    approved: true,
    summary: 'Good.',
    criteria: [
      { criterion: 'Exports', met: true, evidence: 'line 1' },
      { criterion: 'Quotes', met: true, evidence: 'line 2' },
    ],
    findings: [],
  });
});

it.each([
  ['Not met: Exports (No header)', (request) => reviewReply(request, 'No header')],
  ['A key is committed', (request) => ({ ...approve(request), findings: ['A key is committed'] })],
])('sends a change back: %s', async (finding, reply) => {
  const { review } = await reviewChange(small, await scriptedAdviser(reply));
  expect(review).toMatchObject({ approved: false, findings: [finding] });
});

const met = (...numbers) => ({
  criteria: numbers.map((number) => ({ number, evidence: 'Seen', met: true })),
  findings: [],
  summary: 'Good.',
});

it.each([
  ['passes over a criterion', met(1)],
  ['judges one twice', met(1, 1)],
  ['is cut short', { json: met(1, 2), stopReason: 'max_tokens' }],
  ['is a usage-limit notice', { text: "You've hit your limit", stopReason: 'end_turn' }],
])('records no verdict from a reply that %s', async (_, reply) => {
  await expect(reviewChange(small, await scriptedAdviser(reply))).rejects.toMatchObject({
    failure: { kind: 'work' },
  });
});

it('holds a task with no criteria to its instructions', async () => {
  const adviser = await scriptedAdviser((request) => reviewReply(request, 'Unrelated'));
  expect((await reviewChange(change(added('a', 'b')), adviser)).review.approved).toBe(false);
});

it('reads all of a large diff in parts, and a defect in any part blocks it', async () => {
  const lines = Array.from({ length: PART_BYTES / 50 }, (_, index) => `${index}`.padEnd(100, '.'));
  const diff = added('big.js', ...lines) + added('last.js', 'eval(input)');
  const adviser = await scriptedAdviser((request) => {
    if (jobOf(request) === 'ReviewChange') return approve(request);
    return { notes: 'Read.', defects: blockOf(request, 'diff').includes('eval') ? ['eval'] : [] };
  });

  const { review } = await reviewChange(change(diff), adviser);
  const parts = adviser.requests.slice(0, -1);
  expect(parts).toHaveLength(3);
  expect(parts.map((request) => blockOf(request, 'diff')).join('')).toBe(diff);
  expect(blockOf(parts[1], 'continued-file')).toContain('big.js');
  expect(JSON.parse(blockOf(adviser.requests.at(-1), 'readings'))).toHaveLength(3);
  expect(review).toMatchObject({ approved: false, findings: ['eval'] });
});

it('sends back a diff over the limit without reading it', async () => {
  const adviser = await scriptedAdviser(approve);
  const diff = { size: MAX_DIFF_BYTES + 1, read: expect.unreachable };
  const { review } = await reviewChange({ ...small, diff }, adviser);
  expect(review).toMatchObject({ approved: false, findings: [expect.stringContaining('5 MB')] });
  expect(adviser.requests).toEqual([]);
});

const editedTests = { files: ['test.sh', 'a.test.js'], count: 2, failure: 'Expected 42' };
const accounting = (...verdicts) => ({
  ...met(1, 2),
  edits: verdicts.map((justified, at) => ({ number: at + 1, reason: `Why ${at + 1}.`, justified })),
});

it("has each edit accounted for, where a change fails its base's tests", async () => {
  const adviser = await scriptedAdviser((request) => {
    expect(blockOf(request, 'failure-with-old-tests')).toBe('Expected 42');
    expect(blockOf(request, 'edited-tests')).toMatch(/"number": 2,\s+"path": "a.test.js"/);
    return accounting(false, true);
  });
  expect((await reviewChange({ ...small, editedTests }, adviser)).review).toMatchObject({
    approved: false,
    findings: ['The edit to test.sh is not justified: Why 1.'],
    edits: [
      { path: 'test.sh', reason: 'Why 1.', justified: false },
      { path: 'a.test.js', reason: 'Why 2.', justified: true },
    ],
  });
  const content = await scriptedAdviser(accounting(true, true));
  expect((await reviewChange({ ...small, editedTests }, content)).review.approved).toBe(true);
});

it.each([
  ['none', met(1, 2)],
  ['only one', accounting(true)],
])('records no verdict from a reply that accounts for %s of the edits', async (_, reply) => {
  const reviewing = reviewChange({ ...small, editedTests }, await scriptedAdviser(reply));
  await expect(reviewing).rejects.toMatchObject({ failure: { kind: 'work' } });
});
