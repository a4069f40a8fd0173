// Takes a whole project out of its repos again, its documents too.
import type { Repo } from '@bloom/contracts';
import type { Process } from '../../kernel/process.ts';
import { type Recorder, refuse } from '../../kernel/recorder.ts';
import { bullets, code, oneLine, paragraphs, some } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { isSmallFix } from '../../records/plan/state.ts';
import { mainTarget, openRepos } from '../../records/project/state.ts';
import { withdrawQuestion } from '../../records/questions/questions.ts';
import { offeredChanges } from '../../work/delivery/state.ts';
import { ownChanges } from '../../work/history/own-changes.ts';
import { isReverted, planRevert } from '../../work/history/reverts.ts';
import type { Work } from '../../work/history/state.ts';
import { cancelTask, finishTask } from '../../work/tasks/endings.ts';
import { allTasks, isOver, stands, taskOf } from '../../work/tasks/state.ts';
import { stopRun } from '../runs/runs.ts';

/** An agent that has to resolve a conflict is told of this many. `git log` finds the rest. */
const COMMITS_LISTED = 200;

export function obstacleToRevert(state: Work) {
  if (state.history.withdrawal) return isReverted(state) ? 'reverted' : 'reverting';
  if (state.archived) return 'archived';
  const hasLanded = openRepos(state).some((repo) => ownChanges(state, repo).length > 0);
  return hasLanded ? null : 'nothing_landed';
}

export const withdrawal = {
  /** What was being merged may still land, so the reverts are planned once the queue has given it back. */
  next(state) {
    const { withdrawal: asked } = state.history;
    if (asked && !asked.tasks && offeredChanges(state).length === 0) return planReverts;
  },
  commands: {
    RevertProject(recorder) {
      const { state } = recorder;
      const { name, id } = state;
      const obstacle = obstacleToRevert(state);
      if (obstacle) {
        const reasons = {
          archived: `${name} is archived. Run \`bloom resume ${id}\` first.`,
          reverting: `${name} is being reverted already.`,
          reverted: `${name} is reverted already.`,
          nothing_landed: `Nothing of ${name} is on its target, so there is nothing to revert. To stop its work, run \`bloom archive ${id}\`.`,
        };
        return refuse('conflict', reasons[obstacle]);
      }

      recorder.emit('ProjectRevertRequested', {});
      if (state.runs.lifecycle?.node) stopRun(recorder, { kind: 'lifecycle' });
      for (const task of allTasks(state))
        if (!isOver(task)) cancelTask(recorder, task.spec.id, { retired: true });
      withdrawQuestion(recorder, { kind: 'document' });
      for (const { change, recalled, returned } of offeredChanges(recorder.state)) {
        if (!recalled)
          recorder.emit(returned ? 'ChangeDropped' : 'ChangeRecalled', { change: change.id });
      }
      for (const { source, feature } of state.repos) {
        if (!feature) continue;
        recorder.emit('FeatureEnded', { repo: source.name, continues: false });
        if (feature.head)
          notify(recorder, 'milestone', `What had not landed stays on ${code(feature.branch)}.`);
      }
    },
  },
  on(recorder, { type }, before) {
    const { state } = recorder;
    if (
      type !== 'TaskDone' ||
      !state.history.withdrawal ||
      !isReverted(state) ||
      isReverted(before)
    )
      return;
    const isAgents = state.history.withdrawal.tasks?.some((id) => taskOf(state, id).work);
    const how = isAgents
      ? ` An agent finished that, and ${code(`bloom diff ${state.id}`)} shows anything that it left.`
      : '';
    notify(recorder, 'milestone', `${oneLine(state.name)} is reverted.${how}`);
  },
} satisfies Process<Work>;

function planReverts(recorder: Recorder<Work>): void {
  const { state } = recorder;
  const hasWork = ({ name }: Repo) =>
    allTasks(state).some((task) => stands(task) && task.spec.repo === name);
  const fix = isSmallFix(state) ? allTasks(state)[0] : undefined;
  const title = oneLine(state.plan.prd?.title ?? fix?.spec.title ?? state.name);
  const planned = openRepos(state).flatMap((repo) => {
    const commits = ownChanges(state, repo)
      .map(({ commit }) => commit)
      .reverse();
    if (commits.length === 0 && !hasWork(repo)) return [];
    const id = planRevert(recorder, {
      id: 'revert-all',
      title: `Revert "${title}"`,
      instructions: paragraphs(
        `Take the whole project "${title}" out of ${code(mainTarget(repo))}, its documents too, and keep all other work intact. Undo what each of these commits brought to its first parent, in this order:`,
        bullets(commits.slice(0, COMMITS_LISTED)),
        commits.length > COMMITS_LISTED &&
          `The older ones have the trailer \`Bloom-Project: ${state.id}\`.`,
      ),
      acceptanceCriteria: [
        `What the project "${title}" changed is gone from each of its files, and nothing else is: ${some(filesOf(state, repo).map(code), 50)}.`,
      ],
      repo: repo.name,
    });
    return { id, isEmpty: commits.length === 0 };
  });
  recorder.emit('ProjectRevertPlanned', { tasks: planned.map(({ id }) => id) });
  for (const { id, isEmpty } of planned) {
    if (isEmpty) finishTask(recorder, id, 'nothing_to_merge');
    else recorder.emit('TaskStarted', { task: id, agent: null });
  }
}

function filesOf(state: Work, { name }: Repo): string[] {
  const own = state.history.landings.filter(
    ({ task }) => taskOf(state, task).spec.repo === name && !taskOf(state, task).takesIn,
  );
  const prd = name === state.repos[0]?.source.name ? state.delivery.prdPath : null;
  return [...new Set([...(prd ? [prd] : []), ...own.flatMap(({ files }) => files)])];
}
