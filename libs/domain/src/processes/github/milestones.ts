import { type Milestone, token } from '@bloom/contracts';
import { resultOf } from '../../kernel/jobs.ts';
import type { Process } from '../../kernel/process.ts';
import { sure } from '../../kernel/recorder.ts';
import { oneLine } from '../../kernel/wording.ts';
import { mainRepo } from '../../records/project/state.ts';
import { allTasks, isOver } from '../../work/tasks/state.ts';
import type { WithGitHub } from './state.ts';
import { askAboutGitHub, maySync } from './trouble.ts';

export const syncedMilestone = ({ github }: WithGitHub, repo: string, id: string | undefined) =>
  github.milestones.find((each) => each.repo === repo && each.milestone === id);

function wanted(state: WithGitHub, { id, title, goal }: Milestone) {
  const closed = allTasks(state).every((task) => task.spec.milestone !== id || isOver(task));
  const draft = { key: `${state.id}:${id}`, title: oneLine(title), body: goal, closed };
  return { ...draft, signature: token(JSON.stringify(draft)) };
}

export const milestones = {
  late: true,
  items: (state) => (mainRepo(state)?.github ? state.plan.milestones : []),
  next(state, milestone) {
    const repo = sure(mainRepo(state), 'repo').name;
    const synced = syncedMilestone(state, repo, milestone.id);
    const { closed, signature } = wanted(state, milestone);
    if ((synced ? synced.signature === signature : closed) || !maySync(state)) return;
    return {
      job: { type: 'SyncMilestone', purpose: { kind: 'milestone', repo, milestone: milestone.id } },
    };
  },
  jobs: {
    milestone: {
      order(state, { milestone: id }) {
        const repo = sure(mainRepo(state), 'repo');
        const milestone = sure(
          state.plan.milestones.find((each) => each.id === id),
          'such milestone',
        );
        return {
          type: 'SyncMilestone',
          input: { repo, ...wanted(state, milestone) },
        };
      },
      result(recorder, { repo, milestone }, job) {
        const { milestone: link, signature } = resultOf(job, 'SyncMilestone');
        recorder.emit('MilestoneSynced', { repo, milestone, link, signature });
      },
      failure: (recorder, _, failed) => askAboutGitHub(recorder, failed),
    },
  },
} satisfies Process<WithGitHub, Milestone>;
