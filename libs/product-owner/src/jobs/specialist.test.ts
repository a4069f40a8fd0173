import { blockOf, prdReply, readConversation, reviewReply } from '@bloom/testing';
import { expect, it } from 'vitest';
import { added, calling, change, scriptedAdviser, withAccess } from '../fixtures/advisers.ts';
import { reviewChange } from './review.ts';
import { reviewAsSpecialist } from './specialist.ts';

const decisions = [{ id: '0001', title: 'Use cents', decision: 'No floats.', consequences: '' }];
const seat = (role, diff = added('csv.js', 'one', 'two')) => ({
  ...change(diff, { acceptanceCriteria: ['Exports'] }),
  ...{ role, decisions, prd: prdReply('Orders export'), docs: 'Routes never touch the disk.' },
});
const opinion = (...findings) => ({
  findings: findings.map((finding) => ({ path: null, line: null, ...finding })),
  summary: 'Read.',
});

it.each(['architecture', 'security', 'qa'])(
  'gives %s its own brief, and all the material',
  async (role) => {
    const findings = [{ text: 'Here', path: 'csv.js', line: 2 }, { text: 'All over' }];
    const adviser = await scriptedAdviser(opinion(...findings));
    expect(await reviewAsSpecialist(seat(role), adviser)).toStrictEqual({
      summary: 'Read.',
      findings,
    });

    const [request] = adviser.requests;
    const seats = readConversation(request)
      .system.toLowerCase()
      .match(/^## your seat.*/gm);
    expect(seats).toEqual([`## your seat: ${role}`]);
    expect(blockOf(request, 'diff')).toContain('1 +one\n2 +two');
    expect(blockOf(request, 'docs')).toBe('Routes never touch the disk.');
    expect(blockOf(request, 'prd')).toContain('Orders export');
    expect(blockOf(request, 'criteria')).toContain('Exports');
    expect(JSON.parse(blockOf(request, 'decisions'))).toEqual(decisions);
  },
);

it("shows the Product Owner's review the same decisions", async () => {
  const adviser = await scriptedAdviser((request) => reviewReply(request));
  await reviewChange(seat('qa'), adviser);
  expect(JSON.parse(blockOf(adviser.requests[0], 'decisions'))).toEqual(decisions);
});

it.each([
  ['needs a path', { line: 3 }],
  ['is on line 0', { path: 'csv.js', line: 0 }],
  ['is on line 1.5', { path: 'csv.js', line: 1.5 }],
  ["from the repo's top", { path: '/csv.js' }],
])('has a place mended: %s', async (problem, place) => {
  const adviser = await scriptedAdviser(opinion({ text: 'Bad', ...place }), opinion());
  await reviewAsSpecialist(seat('qa'), adviser);
  expect(blockOf(adviser.requests[1], 'problems')).toContain(problem);
});

it("has the reviewer's tools and evidence, and each requirement once", async () => {
  const run = async (command) => ({ text: `Ran ${command}` });
  const scripted = await scriptedAdviser(calling('run', { command: 'node x.js' }), opinion());
  const adviser = withAccess(scripted, {}, { run });
  const { requirements } = prdReply('Orders export');
  await reviewAsSpecialist({ ...seat('qa'), requirements, verify: 'npm test' }, adviser);

  const last = adviser.requests.at(-1);
  const { tools, results, prompt } = readConversation(last);
  expect(tools).toEqual(['list_files', 'search', 'read_file', 'history', 'read_diff', 'run']);
  expect(results[0].text).toContain('Ran node x.js');
  expect(blockOf(last, 'verify')).toContain('npm test');
  expect(blockOf(last, 'conventions')).toBe('Use cents.');
  expect(blockOf(last, 'docs')).toBeNull();
  expect(prompt.match(/Orders export/g)).toHaveLength(1);
});

it('says which files it has not read', async () => {
  const adviser = withAccess(await scriptedAdviser(opinion()));
  const diff = added('big.js', ...Array.from({ length: 800 }, () => '.'.repeat(100)));
  const { summary } = await reviewAsSpecialist(seat('security', diff), adviser);
  expect(summary).toBe('Read. Not read in full: big.js.');
});
