import type { Workflow } from '../api/resources.ts';

export type Graph = NonNullable<Workflow['definition']>;
export type Step = Graph['nodes'][string];

const DONE_BY: Record<Step['type'], string> = {
  agent: 'Product Owner',
  tool: 'Bloom',
  human: 'You',
  event_wait: 'Waiting',
  mapped: 'For each item',
};
const DONE_BY_OTHERS = new Map([
  ['test_product', 'Tester and Bloom'],
  ['review_milestone', 'Product Owner'],
]);

/** By the name of a step's action, or of the event that it waits for. */
const DOINGS = new Map(
  Object.entries({
    survey_repo: 'Reads the repo.',
    clarify: 'Decides what must be asked about the idea.',
    size_up: 'Decides what must be asked about the idea, and whether it is only a small fix.',
    write_fix: 'Drafts a small fix: a plan of one task.',
    check_commands: 'Sees whether the fix proposes commands to set the repo up or to test it.',
    publish_fix: 'Adopts the fix as the plan.',
    write_prd: 'Drafts the PRD, or revises it as you asked.',
    publish_prd: 'Freezes the PRD, and commits it.',
    write_plan: 'Drafts the plan, or revises it as you asked.',
    publish_plan: 'Adopts the plan, whose tasks then start.',
    track_progress: 'Lists the milestones that have just ended.',
    review_milestone: 'Sums up each milestone that has ended.',
    test_product: 'Writes and runs checks of what is built so far.',
    report: 'Tells you what was built and what is proven.',
    route: 'Only chooses the way on.',
    progress: 'Waits until a milestone has ended, or no work is left.',
  }),
);

export const doneBy = (step: Step) =>
  ('action' in step ? DONE_BY_OTHERS.get(step.action) : undefined) ?? DONE_BY[step.type];

export function doingOf(step: Step): string | undefined {
  if (step.type === 'human') return step.description;
  return step.description ?? DOINGS.get('event' in step ? step.event : step.action);
}

/** When each way on from a step is taken. `guard` is set for one that Bloom could not put in words. */
export function waysOf({ next }: Step, guards: Workflow['guards']) {
  return next.map(({ to, when }) => {
    if (when === undefined) return { to, words: next.length > 1 ? 'otherwise' : undefined };
    const words = Object.hasOwn(guards, when) ? guards[when] : undefined;
    return words ? { to, words: `if ${words}` } : { to, words: 'if its rule holds', guard: when };
  });
}
