import { type JobOrder, type JobResult, type Milestone, token } from '@bloom/contracts';
import { sure } from '../../kernel/jobs.ts';
import { oneLine } from '../../kernel/wording.ts';
import { startJob } from '../starting.ts';
import { mainRepo, type ProjectRecorder, type ProjectState } from '../state.ts';
import { allTasks, isOver } from '../tasks/state.ts';
import { maySync } from './trouble.ts';

export const syncedMilestone = ({ github }: ProjectState, repo: string, id: string | undefined) =>
  github.milestones.find((each) => each.repo === repo && each.milestone === id);

function wanted(state: ProjectState, { id, title, goal }: Milestone) {
  const closed = allTasks(state).every((task) => task.spec.milestone !== id || isOver(task));
  const draft = { key: `${state.id}:${id}`, title: oneLine(title), body: goal, closed };
  return { ...draft, signature: token(JSON.stringify(draft)) };
}

export function advanceMilestones(recorder: ProjectRecorder): void {
  const { state } = recorder;
  const repo = mainRepo(state);
  if (!repo?.github) return;
  for (const milestone of state.plan.milestones) {
    const synced = syncedMilestone(state, repo.name, milestone.id);
    const { closed, signature } = wanted(state, milestone);
    if (synced ? synced.signature === signature : closed) continue;
    const purpose = { kind: 'milestone', repo: repo.name, milestone: milestone.id } as const;
    if (maySync(recorder.state)) startJob(recorder, { type: 'SyncMilestone', purpose });
  }
}

export function milestoneOrder(state: ProjectState, id: string): JobOrder {
  const repo = sure(mainRepo(state), 'repo');
  const milestone = sure(
    state.plan.milestones.find((each) => each.id === id),
    'such milestone',
  );
  return { type: 'SyncMilestone', host: repo.host, input: { repo, ...wanted(state, milestone) } };
}

export function takeMilestone(
  recorder: ProjectRecorder,
  { repo, milestone }: { repo: string; milestone: string },
  { milestone: link, signature }: JobResult<'SyncMilestone'>,
): void {
  recorder.emit('MilestoneSynced', { repo, milestone, link, signature });
}
