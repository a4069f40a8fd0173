import { Milestone, type Writes } from '@bloom/contracts';
import { pendingJobs } from '../../kernel/jobs.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { some } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { findMilestone } from '../../records/plan/state.ts';
import { unpushed } from '../../work/delivery/pushes.ts';
import { offeredChanges } from '../../work/delivery/state.ts';
import type { Work } from '../../work/history/state.ts';
import {
  allTasks,
  cancelledTasks,
  isWorkOver,
  openTasks,
  statusOf,
} from '../../work/tasks/state.ts';
import { withCaveats } from '../../work/tasks/summary.ts';
import { type Action, byJob, ownersModel } from '../runs/actions.ts';
import { currentRun, delegatedRun } from './delegation.ts';

const TRAILING = ['task', 'tidy', 'issue', 'milestone', 'decision', 'proposal'];

/** Every task is over, but for a feature's delivery, and all that follows from that has been done. */
export function isSettled(state: Work): boolean {
  if (!isWorkOver(state) || offeredChanges(state).length > 0) return false;
  const trailing = pendingJobs(state).some(({ purpose }) => TRAILING.includes(purpose.kind));
  return !trailing && unpushed(state).length === 0;
}

/** Tasks that the plan still has, and that were given up. */
const cancelledIn = (state: Work, milestone: string) =>
  cancelledTasks(state).flatMap(({ spec, retired }) =>
    spec.milestone === milestone && !retired ? spec.id : [],
  );

/** Those that are not finished, but for any that has been told of as cut short, and still is so. */
const openMilestones = (state: Work): Milestone[] =>
  state.plan.milestones
    .filter(({ finished }) => !finished)
    .filter(({ id, cancelled }) => !cancelled || cancelled.join() !== cancelledIn(state, id).join())
    .map(({ id, title, goal }) => ({ id, title, goal }));

const openTasksIn = (state: Work, milestone: string) =>
  openTasks(state).filter(({ spec }) => spec.milestone === milestone).length;

export const milestonesJustEnded = (state: Work) =>
  openMilestones(state).filter(
    ({ id }) => !openTasks(state).some(({ spec }) => spec.milestone === id),
  );

function recordProgress(recorder: Recorder<Work>, ended: Milestone[], maySettle: boolean): Writes {
  for (const { id: milestone } of ended) {
    const cancelled = cancelledIn(recorder.state, milestone);
    if (cancelled.length === 0) recorder.emit('MilestoneFinished', { milestone });
    else recorder.emit('MilestoneCutShort', { milestone, cancelled });
  }
  const { state } = recorder;
  // A run that settled with a milestone left over would never review it.
  const settled = maySettle && isSettled(state) && milestonesJustEnded(state).length === 0;
  return { finished: ended, settled };
}

const TRACKING = { node: 'tool', writes: ['finished', 'settled'] } as const;

/** The actions that follow a plan's tasks to their end. */
export const progressActions: Record<string, Action<Work>> = {
  track_progress: {
    ...TRACKING,
    run: (recorder) => recordProgress(recorder, milestonesJustEnded(recorder.state), true),
    delegated: {
      when: (state) => delegatedRun(state) !== undefined,
      action: byJob('TrackProgress', {
        ...TRACKING,
        input: (state) => ({
          run: sure(currentRun(state), 'node run'),
          milestones: openMilestones(state).map(({ id, title }) => ({
            id,
            title,
            openTasks: openTasksIn(state, id),
          })),
          workLeft: !isSettled(state),
        }),
        // The reply is a claim about an earlier state, so only what still holds is taken.
        finish(recorder, { finished, settled }) {
          const confirmed = milestonesJustEnded(recorder.state).filter(({ id }) =>
            finished.includes(id),
          );
          return recordProgress(recorder, confirmed, settled);
        },
      }),
    },
  },

  review_milestone: byJob('ReviewMilestone', {
    node: 'mapped',
    over: 'finished',
    writes: ['summaries'],
    problem: (_, { item }) =>
      Milestone.safeParse(item).success ? null : 'An item is no milestone.',
    input(state, { item }) {
      const milestone = Milestone.parse(item);
      const tasks = allTasks(state)
        .filter(({ spec }) => spec.milestone === milestone.id)
        .map((task) => ({
          title: task.spec.title,
          status: statusOf(task),
          summary: withCaveats({ ...task, summary: task.reviews.at(-1)?.summary ?? task.summary }),
        }));
      return { model: ownersModel(state), milestone, tasks };
    },
    finish(recorder, { summary }, { item }) {
      const { id, title } = Milestone.parse(item);
      const { cancelled } = findMilestone(recorder.state.plan, id) ?? {};
      const lack = cancelled && `It is not finished, with ${some(cancelled, 20)} cancelled.`;
      const text = lack ? `cut short: ${title}. ${lack}` : `finished: ${title}.`;
      notify(recorder, 'milestone', `Milestone ${text}`, { kind: 'milestone', milestone: id });
      return { summaries: [[`**${title}.**`, lack, summary].filter(Boolean).join(' ')] };
    },
  }),
};
