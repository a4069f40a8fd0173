import { blockOf, readConversation, reviewReply } from '@bloom/testing';
import { expect, it } from 'vitest';
import { added, calling, change, scriptedAdviser, withAccess } from '../fixtures/advisers.ts';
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

const long = (count) => Array.from({ length: count }, (_, at) => `line ${at}`.padEnd(100, '.'));
const large = added('big.js', ...long(800)) + added('last.js', 'eval(input)');
const shownIn = (request) => [blockOf(request, 'diff'), ...resultsOf(request)].join('\n');
const resultsOf = (request) => readConversation(request).results.map(({ text }) => text);
const readsAll = (request) =>
  resultsOf(request).at(-1)?.includes('Nothing is left') ? approve(request) : calling('read_diff');

it('is shown the conventions, the non-goals, what verify printed and what the gate noted', async () => {
  const adviser = withAccess(await scriptedAdviser(approve));
  const evidence = {
    verify: 'npm test',
    printed: '3 pass, 1 skipped',
    gate: ['It edits a.test.js'],
  };
  await reviewChange({ ...small, ...evidence, nonGoals: ['No PDF'] }, adviser);

  const [request] = adviser.requests;
  expect(blockOf(request, 'conventions')).toBe('Use cents.');
  expect(blockOf(request, 'non-goals')).toContain('No PDF');
  expect(blockOf(request, 'verify')).toBe('$ npm test\n3 pass, 1 skipped\nIt passed.');
  expect(blockOf(request, 'gate')).toContain('It edits a.test.js');
  const { tools, system } = readConversation(request);
  expect(tools).toEqual(['list_files', 'search', 'read_file', 'history', 'read_diff']);
  expect(system).toContain('Follow the callers');
  expect(system).not.toContain('`run`');
});

it('lists lock files and generated ones, and gives one only by its name', async () => {
  const diff = added('web/yarn.lock', 'left-pad') + added('api.pb.go', 'stub') + added('a.js', 'x');
  const adviser = withAccess(
    await scriptedAdviser(
      calling('read_diff'),
      calling('read_diff', { path: 'web/yarn.lock' }),
      approve,
    ),
  );
  const { review } = await reviewChange(change(diff), adviser);

  const last = adviser.requests.at(-1);
  expect(blockOf(last, 'diff')).not.toMatch(/left-pad|stub/);
  expect(blockOf(last, 'not-shown')).toBe(
    'web/yarn.lock (+1 -0, generated)\napi.pb.go (+1 -0, generated)',
  );
  expect(resultsOf(last)).toEqual([
    expect.stringContaining('Nothing is left: you have been shown all'),
    expect.stringContaining('1 +left-pad'),
  ]);
  expect(review).not.toHaveProperty('unread');
});

it('reads every line of a large diff through its tool, in one conversation', async () => {
  const adviser = withAccess(await scriptedAdviser(readsAll));
  const { review } = await reviewChange(change(large), adviser);

  const last = adviser.requests.at(-1);
  expect(blockOf(last, 'not-shown')).toBe('big.js (+800 -0)');
  expect(shownIn(last).match(/^\d+ \+/gm)).toHaveLength(801);
  expect(review).toMatchObject({ approved: true, summary: 'It does what was asked.' });
  expect(review).not.toHaveProperty('unread');
});

it('sends back a reviewer that approves what it has not read', async () => {
  const adviser = withAccess(await scriptedAdviser(approve, readsAll));
  const { review } = await reviewChange(change(large), adviser);
  expect(blockOf(adviser.requests[1], 'problems')).toContain('all the changes to big.js');
  expect(review).not.toHaveProperty('unread');
});

it.each([
  ['will not read it', [approve], {}],
  ['meets its cap first', [calling('read_diff'), approve], { limits: { calls: 1, tokens: 1e6 } }],
])('says what is unread, where the reviewer %s', async (_, replies, more) => {
  const adviser = withAccess(await scriptedAdviser(...replies), {}, more);
  expect((await reviewChange(change(large), adviser)).review).toMatchObject({
    unread: ['big.js'],
    summary: expect.stringContaining('did not read all the changes to big.js'),
  });
  expect(adviser.requests).toHaveLength(2);
});

it('pastes more for a model with no tools, and says what still did not fit', async () => {
  const refusal = { status: 400, error: 'llama3 does not support tools' };
  const adviser = withAccess(await scriptedAdviser(refusal, approve));
  const { review } = await reviewChange(change(large + added('huge.js', ...long(2000))), adviser);
  expect(shownIn(adviser.requests[1]).match(/^\d+ \+/gm)).toHaveLength(801);
  expect(readConversation(adviser.requests[1]).system).not.toMatch(/read_diff|Follow the callers/);
  expect(review.unread).toEqual(['huge.js']);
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
