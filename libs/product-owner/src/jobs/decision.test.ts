import { blockOf, decisionReply } from '@bloom/testing';
import { expect, it } from 'vitest';
import { approval, scriptedAdviser } from '../fixtures/advisers.ts';
import { proposeDecision } from './decision.ts';

it('shows what was approved and the titles on record, and takes no for an answer', async () => {
  const adviser = await scriptedAdviser(decisionReply());
  expect(await proposeDecision(approval(), adviser)).toEqual({ rationale: null });
  expect(blockOf(adviser.requests[0], 'approved')).toBe('# Shop');
  expect(JSON.parse(blockOf(adviser.requests[0], 'on-record'))).toEqual(approval().onRecord);
});

it.each([
  ['It supersedes "1"', { supersedes: ['1'] }],
  ['It affects "R7"', { affects: { requirements: ['R7'], paths: [] } }],
  ['the path "../etc"', { affects: { requirements: [], paths: ['../etc'] } }],
  ['would bind no task', { affects: { requirements: [], paths: [] } }],
])('has an edge mended: %s', async (problem, fault) => {
  const good = decisionReply({ title: 'Use cents', supersedes: ['0001'] });
  const adviser = await scriptedAdviser(decisionReply({ title: 'Use cents', ...fault }), good);
  expect(await proposeDecision(approval(), adviser)).toEqual({ rationale: good.rationale });
  expect(blockOf(adviser.requests[1], 'problems')).toContain(problem);
});

it('shows the earlier record and what the owner wants changed in it', async () => {
  const revise = { previous: decisionReply({ title: 'Use cents' }).rationale, feedback: 'Mills' };
  const revised = decisionReply({ title: 'Use mills' });
  const adviser = await scriptedAdviser(revised);
  const { rationale } = await proposeDecision(approval({ revise }), adviser);
  expect(rationale).toEqual(revised.rationale);
  expect(JSON.parse(blockOf(adviser.requests[0], 'previous-record'))).toEqual(revise.previous);
  expect(blockOf(adviser.requests[0], 'feedback')).toBe('Mills');
});

it('shows the words of a requirement once', async () => {
  const adviser = await scriptedAdviser(decisionReply());
  const requirements = ['Prices add up', 'Tax is shown'].map((text, at) => ({
    id: `R${at + 1}`,
    text,
  }));
  await proposeDecision(approval({ approved: '- R1: Prices add up', requirements }), adviser);
  expect(JSON.parse(blockOf(adviser.requests[0], 'requirements'))).toEqual([
    { id: 'R1' },
    requirements[1],
  ]);
});
