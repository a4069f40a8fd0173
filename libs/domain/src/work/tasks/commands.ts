import {
  type Actor,
  type CommandData,
  HANDS_ON,
  isThread,
  TESTER_LOG,
  type TaskStatus,
} from '@bloom/contracts';
import { findJob, jobFor } from '../../kernel/jobs.ts';
import type { Process } from '../../kernel/process.ts';
import { type Recorder, refuse, type Verdict } from '../../kernel/recorder.ts';
import { recordSpend } from '../../records/budget/budget.ts';
import { ownersOwn } from '../../records/project/members.ts';
import { questionHolding } from '../../records/questions/questions.ts';
import { changeOf } from '../delivery/state.ts';
import { blockTask, cancelTask, finishTask, interrupt, resetTask, sendBack } from './endings.ts';
import { needsRepo } from './route.ts';
import {
  findTask,
  isAwaitingSignOff,
  isOver,
  purposeOf,
  stands,
  type Task,
  taskOf,
  wholeRevertOf,
  type WithTasks,
} from './state.ts';

const MAX_NOTES = 500;

/** What people and agents say about tasks. */
export const taskCommands = {
  commands: {
    AssignTask(recorder, data) {
      const task = taskOf(recorder.state, data.task);
      if (task.assignedTo === data.agent) return;
      if (isOver(task)) return isOverAlready(task);
      if (task.phase === 'active') {
        return refuse('conflict', `${data.task} is under way. Block it or let it finish first.`);
      }
      recorder.emit('TaskAssigned', data);
    },
    FinishTask: finish,
    BlockTask(recorder, data, actor) {
      const task = taskOf(recorder.state, data.task);
      const reason = data.reason ?? `${actor.id} blocked it.`;
      if (isOver(task)) return isOverAlready(task);
      if (task.phase === 'blocked' && (!data.reason || task.blockedFor === reason)) return;
      if (actor.kind !== 'agent') return blockTask(recorder, data.task, reason);
      // Its turn runs to its end, so that what it has done is committed.
      recorder.emit('TaskBlocked', { task: data.task, reason });
    },
    AddNote: (recorder, note, { id }) => addNote(recorder, note, id),
    SendReview: sendReview,
    ResetTask: (recorder, { task }) => reset(recorder, task),
    CancelTask: (recorder, { task }) => cancel(recorder, task),
    /** A turn that was stopped is no longer known by its job, so the report names its task too. */
    ReportUsage(recorder, report) {
      const { state } = recorder;
      const purpose = findJob(state, report.job)?.purpose;
      const task = report.task ?? (purpose?.kind === 'task' ? purpose.task : undefined);
      const isKnown =
        task !== undefined && (isThread(task) || task === TESTER_LOG || findTask(state, task));
      recordSpend(recorder, report.usage, isKnown ? task : undefined);
    },
    ReportStart(recorder, { job }) {
      const purpose = findJob(recorder.state, job)?.purpose;
      if (purpose?.kind === 'task') recorder.emit('TurnBegan', { task: purpose.task });
    },
  },
} satisfies Process<WithTasks>;

const isOverAlready = ({ spec, phase }: Task) =>
  refuse('conflict', `${spec.id} is ${phase}. \`bloom reset ${spec.id}\` queues it again.`);

/** An agent's word is a claim. A person's sends what there is through verify, review and merge. */
export function finish(
  recorder: Recorder<WithTasks>,
  data: CommandData<'FinishTask'>,
  actor: Actor,
): Verdict {
  const { task: id, summary } = data;
  if (actor.kind === 'agent')
    return recorder.emit('DoneClaimed', { task: id, summary: summary ?? '' });
  const refusal = finishByHand(recorder, id);
  return (
    refusal ?? (summary ? addNote(recorder, { task: id, text: summary }, actor.id) : undefined)
  );
}

export function finishByHand(recorder: Recorder<WithTasks>, id: string): Verdict {
  const { state } = recorder;
  const task = taskOf(state, id);
  if (task.phase === 'done') return;
  if (task.phase === 'cancelled') return isOverAlready(task);
  if (!needsRepo(task.spec)) {
    return finishTask(recorder, id, 'declared');
  }
  if (task.phase === 'active' && (task.progress.handedIn || task.byHand)) {
    const why = `${id} is handed in, and is done once delivered. See \`bloom show ${id}\`.`;
    return refuse('conflict', why);
  }
  if (changeOf(state, id) || jobFor(state, { kind: 'tidy', task: id })) {
    return refuse('conflict', `${id} is still being stopped. Try again in a moment.`);
  }
  resetTask(recorder, id);
  recorder.emit('TaskStarted', { task: id, agent: null });
}

export function addNote(
  recorder: Recorder<WithTasks>,
  note: CommandData<'AddNote'>,
  author: string,
): Verdict {
  if (taskOf(recorder.state, note.task).notes.length >= MAX_NOTES) {
    return refuse('conflict', `A task may have at most ${MAX_NOTES} notes.`);
  }
  recorder.emit('NoteAdded', { ...note, author });
}

/** A person's review of a task's work goes to its agent, wherever the task has got to. */
function sendReview(
  recorder: Recorder<WithTasks>,
  { task: id, text }: CommandData<'SendReview'>,
  actor: Actor,
): Verdict {
  const { state } = recorder;
  const task = taskOf(state, id);
  const { phase, progress } = task;
  if (actor.id !== state.owner && !isAwaitingSignOff(state, task)) return ownersOwn();
  if (phase === 'cancelled') return isOverAlready(task);
  if (!task.work) return refuse('conflict', `${id} has no work to review yet.`);
  if (phase === 'done' && (!stands(task) || task.duty || task.spec.kind === HANDS_ON))
    return refuse('conflict', `${id} is over, and no agent can take it up again.`);
  const duringTurn = jobFor(state, purposeOf(task))?.type === 'RunTurn';
  // It may land before it could be called back, and the review would then be lost.
  if (changeOf(state, id) || (duringTurn && task.byHand))
    return refuse('conflict', `${id} is being merged. Send the review once that is over.`);

  const awaitsMerge = questionHolding(state, id)?.purpose.kind === 'change';
  if (progress.handedIn || awaitsMerge) interrupt(recorder, id);
  sendBack(recorder, id, { reason: 'owner', text }, 'nothing', duringTurn ? { duringTurn } : {});
  if (phase === 'done' || (phase === 'blocked' && !duringTurn)) return reset(recorder, id);
}

export function reset(recorder: Recorder<WithTasks>, id: string): Verdict {
  const task = taskOf(recorder.state, id);
  const undoer = !task.reverts && wholeRevertOf(recorder.state);
  // Its branch holds the work of other tasks, which would land again with it.
  if (undoer) {
    const how = `\`bloom revert ${undoer.spec.id}\` brings that back.`;
    return refuse('conflict', `${undoer.spec.id} takes the whole project out. ${how}`);
  }
  if (task.phase !== 'waiting') resetTask(recorder, id);
}

export function cancel(recorder: Recorder<WithTasks>, id: string): Verdict {
  const { phase } = taskOf(recorder.state, id);
  if (phase === 'done')
    return refuse('conflict', `${id} is done. \`bloom revert ${id}\` undoes it.`);
  if (phase !== 'cancelled') cancelTask(recorder, id);
}

/** As near to `status` as the rules let a person come, from a plan file or by an answer. */
export function setStatus(
  recorder: Recorder<WithTasks>,
  id: string,
  status: TaskStatus,
  why: string,
) {
  const task = taskOf(recorder.state, id);
  if (status === 'done') finishByHand(recorder, id);
  else if (status === 'cancelled') cancel(recorder, id);
  else if (status === 'blocked') {
    if (!isOver(task) && task.phase !== 'blocked') blockTask(recorder, id, why);
  } else if (task.phase !== 'active') reset(recorder, id);
}
