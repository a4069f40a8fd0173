import type { DecisionView, LandingView } from '@bloom/contracts';
import { builtOn, onRecord } from '../../processes/decisions/binding.ts';
import { isSimulated } from '../../work/history/labels.ts';
import { allTasks, taskOf } from '../../work/tasks/state.ts';
import type { ProjectState } from '../state.ts';

/** Oldest first. */
export function landingViews(state: ProjectState): LandingView[] {
  const records = decisionViews(state);
  const followers = allTasks(state).filter(
    ({ spec, reverts, phase }) => (spec.follows ?? reverts) && phase !== 'cancelled',
  );
  const order = (id: string) => state.tasks.ids.indexOf(id);
  const wording = new Map(state.plan.prd?.requirements.map(({ id, text }) => [id, text]));

  return state.history.landings.map(({ fingerprints, ...landing }) => {
    const task = taskOf(state, landing.task);
    const { id, title, repo = '', follows = id } = task.spec;
    const spend = state.budget.byTask[id];
    const followedBy = followers.filter(
      ({ spec, reverts }) =>
        reverts?.task === id || (spec.follows === follows && order(spec.id) > order(id)),
    );
    return {
      ...landing,
      project: state.id,
      repo,
      task: { id, title, agent: task.agent ?? task.pull?.author ?? null },
      simulated: isSimulated(state, task),
      requirements: landing.requirements.map((each) => ({
        ...each,
        now: wording.get(each.id) ?? null,
      })),
      decisions: records.filter(({ key }) => landing.decisions.includes(key)),
      followedBy: followedBy.map(({ spec }) => spec.id),
      spentUsd: spend?.usd ?? 0,
      unpricedTokens: spend?.unpricedTokens ?? 0,
    };
  });
}

export const decisionViews = (state: ProjectState): DecisionView[] =>
  onRecord(state).map((record) => ({ ...record, builtOn: builtOn(state, record.key) }));
