import { blockOf, jobOf, prdReply, readConversation, reviewReply } from '@bloom/testing';
import { expect, it } from 'vitest';
import { numberLines } from '../diff.ts';
import { added, change, scriptedAdviser } from '../fixtures/advisers.ts';
import { MAX_DIFF_BYTES, PART_BYTES } from '../reviewing.ts';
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

it('reads every line of a large diff, and keeps what each part found', async () => {
  const lines = Array.from({ length: PART_BYTES / 50 }, () => '.'.repeat(100));
  const diff = added('big.js', ...lines);
  const adviser = await scriptedAdviser((request) =>
    jobOf(request) === 'SpecialistPart'
      ? opinion({ text: `Part ${adviser.requests.length}` }, { text: 'Everywhere' })
      : opinion({ text: 'Together' }),
  );
  const { findings } = await reviewAsSpecialist(seat('security', diff), adviser);

  const parts = adviser.requests.slice(0, -1).map((request) => blockOf(request, 'diff'));
  expect(parts.join('')).toBe(numberLines(diff));
  expect(findings.map(({ text }) => text)).toEqual([
    'Together',
    'Part 1',
    'Everywhere',
    'Part 2',
    'Part 3',
  ]);
  expect(JSON.parse(blockOf(adviser.requests.at(-1), 'readings'))).toHaveLength(3);
});

it('fails, with no call, on a diff over the limit', async () => {
  const adviser = await scriptedAdviser(opinion());
  const input = { ...seat('qa'), diff: { size: MAX_DIFF_BYTES + 1 } };
  await expect(reviewAsSpecialist(input, adviser)).rejects.toThrow('over the limit of 5 MB');
  expect(adviser.requests).toEqual([]);
});
