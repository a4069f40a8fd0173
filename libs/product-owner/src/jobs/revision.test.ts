import { blockOf, revisionReply } from '@bloom/testing';
import { expect, it } from 'vitest';
import { revising, scriptedAdviser } from '../fixtures/advisers.ts';
import { revisePlan } from './revision.ts';

const input = revising();
const [writer, route, button, typo] = input.plan.tasks;
const revised = async (edits) => revisePlan(input, await scriptedAdviser(revisionReply(edits)));

it('edits a merged task in place, adds new work, and leaves the rest word for word', async () => {
  const { prd, plan } = await revised({
    requirements: { R1: 'Orders are written with semicolons', R6: 'Exports are logged' },
    milestones: [{ id: 'm2', title: 'Audit', goal: 'It is logged' }],
    tasks: {
      writer: { instructions: 'Use semicolons.', paths: writer.paths },
      log: { requirements: ['R6'], milestone: 'm2', dependsOn: ['route'] },
    },
  });
  expect(prd).toEqual({
    ...input.prd,
    requirements: [
      { id: 'R1', text: 'Orders are written with semicolons' },
      ...input.prd.requirements.slice(1),
      { id: 'R6', text: 'Exports are logged' },
    ],
  });
  expect(plan.milestones.map(({ id }) => id)).toEqual(['m1', 'm2']);
  expect(plan.tasks).toEqual([
    { ...writer, instructions: 'Use semicolons.' },
    ...[route, button, typo],
    expect.objectContaining({ id: 'log', milestone: 'm2', doneBy: 'agent' }),
  ]);
});

it('leaves merged work with no requirement, for Bloom to remove, and retires the rest', async () => {
  const { prd, plan } = await revised({ dropped: ['R1', 'R3'], retired: ['button'] });
  expect(prd.requirements.map(({ id }) => id)).toEqual(['R2']);
  expect(plan.tasks).toEqual([{ ...writer, requirements: [] }, route, typo]);
});

it('does not ask for a task that the owner had cancelled', async () => {
  const gap = revising({ plan: { ...input.plan, tasks: [writer, route] } });
  const { plan } = await revisePlan(gap, await scriptedAdviser(revisionReply()));
  expect(plan.tasks).toEqual([writer, route]);
});

const serving = (id) => ({ extra: { requirements: [id] } });

it.each([
  [
    'R4 is a retired id. Number new ones from R6',
    { requirements: { R4: 'New' }, tasks: serving('R4') },
  ],
  ['R3 was renumbered to R6', { requirements: { R6: 'The page has a button' }, dropped: ['R3'] }],
  ['R6 is new or reworded', { requirements: { R6: 'Exports are logged' } }],
  ['R1 is new or reworded', { requirements: { R1: 'Orders are written as JSON' } }],
  ['There is no requirement "R9"', { dropped: ['R9'] }],
  ['There is no task "old"', { retired: ['old'] }],
  ['"typo" is both written and taken out', { tasks: { typo: {} }, retired: ['typo'] }],
  ['Task "writer" is merged, and cannot be retired', { retired: ['writer'] }],
  ['Task "button" serves only dropped requirements', { dropped: ['R3'] }],
  ['No task serves R3 any more', { retired: ['button'] }],
  ['Task "button" depends on "route"', { dropped: ['R2'], retired: ['route'] }],
  ['Task "extra" serves "R9"', { tasks: serving('R9') }],
  ['Task "again" has the title of "writer"', { tasks: { again: { title: 'Do writer' } } }],
  ['"a b/.." cannot be a task\'s id', { tasks: { 'a b/..': {} } }],
  ['form a cycle', { tasks: { writer: { dependsOn: ['button'] } } }],
  ['"m9" is not a milestone', { tasks: { extra: { milestone: 'm9' } } }],
  ['Milestone "m2" has no tasks', { milestones: [{ id: 'm2', title: 'T', goal: 'G' }] }],
])('sends a reply back: %s', async (problem, edits) => {
  const adviser = await scriptedAdviser(revisionReply(edits), revisionReply());
  expect((await revisePlan(input, adviser)).plan.tasks).toEqual(input.plan.tasks);
  expect(blockOf(adviser.requests[1], 'problems')).toContain(problem);
});

it('shows the statuses, the decisions, and the last draft as the edits that it was', async () => {
  const edits = revisionReply({
    requirements: { R6: 'Exports are logged' },
    dropped: ['R3'],
    retired: ['button'],
    tasks: serving('R6'),
  });
  const previous = await revisePlan(input, await scriptedAdviser(edits));
  const decisions = [{ id: '0001', title: 'Use UTC', decision: 'Always.', consequences: '' }];
  const adviser = await scriptedAdviser(edits);
  await revisePlan(revising({ previous, decisions }), adviser);

  const shown = (name) => JSON.parse(blockOf(adviser.requests[0], name));
  expect(shown('previous-draft')).toEqual({
    ...edits,
    tasks: edits.tasks.map((task) => ({ ...task, existing: undefined })),
  });
  expect(shown('decisions')).toEqual(decisions);
  expect(shown('former-tasks')).toEqual(['old']);
  expect(shown('plan').tasks.map(({ status }) => status)).toEqual([
    'done',
    'in_progress',
    'todo',
    'todo',
  ]);
  expect(blockOf(adviser.requests[0], 'next-requirement')).toBe('R6');
});
