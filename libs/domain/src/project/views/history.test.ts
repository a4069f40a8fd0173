import { expect, it } from 'vitest';
import { propose, revised } from '../../fixtures/shipped.ts';
import { givenIdea } from '../../fixtures/story.ts';
import { graphView, landingViews } from '../../index.ts';

/** Both tasks have passed review. R1 has a check that proves it, and R2 has none. */
function givenOneProven() {
  const story = givenIdea({ settings: { autoApprove: true } });
  const check = {
    requirement: 'R1',
    name: 'csv.sh',
    stays: false,
    content: { name: 'work:writer', size: 1 },
  };
  story.when('AddCheck', check, story.agentOf(story.runUntil('RunTurn @tester')));
  story.run();
  return story;
}

const proofs = (story) =>
  landingViews(story.state).map(({ requirements }) => requirements[0].proof);

it('takes the status of a requirement from its checks, whatever its reviews ticked', () => {
  const story = givenOneProven();
  const { coverage, nodes, edges } = graphView(story.state);
  const expected = [
    { status: 'proven', checks: [{ name: 'csv.sh', verdict: 'proves' }] },
    { status: 'unproven', note: 'The tester handed in no check for it.', checks: [] },
  ];
  expect(coverage).toMatchObject(expected);
  expect(proofs(story)).toMatchObject(expected);
  expect(landingViews(story.state).map(({ review }) => review.approved)).toEqual([true, true]);
  expect(story.project.proofHeadline).toBe('1 of 2 requirements proven, 1 unproven');

  const check = `check:${coverage[0].checks[0].id}`;
  expect(nodes.slice(0, 3).map(({ id, status }) => [id, status])).toEqual([
    ['requirement:R1', 'proven'],
    [check, 'proves'],
    ['requirement:R2', 'unproven'],
  ]);
  expect(edges).toContainEqual({ from: check, type: 'checks', to: 'requirement:R1' });
});

it('gives a landing no proof once its requirement is worded otherwise', () => {
  const story = givenOneProven();
  propose(story, revised({ requirements: { R1: 'Orders are written as TSV.' } }));
  if (story.questions.length > 0) story.answer('yes');
  expect(proofs(story)).toMatchObject([null, { status: 'unproven' }]);
});
