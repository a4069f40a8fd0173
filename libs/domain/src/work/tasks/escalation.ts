import type { EventData, Feedback } from '@bloom/contracts';
import { evidenceBlock } from '../../kernel/excerpt.ts';
import type { Answer } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { code, count, oneLine, paragraphs, shorten } from '../../kernel/wording.ts';
import { ask } from '../../records/questions/questions.ts';
import { sinceApproval } from './approvals.ts';
import { blockTask, cancelTask, resetTask } from './endings.ts';
import { type Route, routeOf } from './route.ts';
import { type Task, taskOf, type WithTasks } from './state.ts';

/** Conflicts are nobody's fault and spend no attempt, but they too must end. */
export const MAX_CONFLICTS = 10;

/** Gives the task another turn with this feedback or, at a cap, asks the owner. */
export function sendBack(
  recorder: Recorder<WithTasks>,
  id: string,
  feedback: Feedback,
  spends: EventData<'WorkSentBack'>['spends'],
  more: Pick<EventData<'WorkSentBack'>, 'mergeIn' | 'timedOut'> = {},
): void {
  recorder.emit('WorkSentBack', { task: id, feedback, spends, ...more });
  const { maxAttempts, maxReviewRounds } = recorder.state.settings;
  const { counts, agent, phase } = taskOf(recorder.state, id);
  const caps = { attempt: maxAttempts, round: maxReviewRounds, conflict: MAX_CONFLICTS };
  if (phase !== 'active' || spends === 'nothing' || counts[spends] < caps[spends]) return;

  const tried = {
    attempt: `${agent ?? 'It'} failed in ${count(counts.attempt, 'attempt')}. The last ended (${feedback.reason.replace('_', ' ')}):`,
    round: `Review has sent it back ${count(counts.round, 'time')}. It last found:`,
    conflict: `The merge queue has sent it back ${count(counts.conflict, 'time')}. Last:`,
  }[spends];
  const evidence = evidenceBlock(feedback.text);
  giveUp(recorder, id, tried, { evidence, mayAccept: spends === 'round' });
}

function whereWorkIs({ work, workspace }: Task, { branch }: Route): string | undefined {
  const isWithheld = work?.unsafe && !work.shown && workspace;
  if (isWithheld) return `Its work is kept in ${workspace.path}.`;
  return work && `Its work is on ${code(branch)}.`;
}

export function giveUp(
  recorder: Recorder<WithTasks>,
  id: string,
  why: string,
  { evidence = '', mayAccept = false } = {},
): void {
  const task = taskOf(recorder.state, id);
  const route = routeOf(recorder.state, task);
  blockTask(recorder, id, shorten(oneLine(`${why} ${evidence.replace(/^`+$/gm, '')}`), 500));
  const accept = mayAccept ? ', "accept" to take the work as it is' : '';
  ask(recorder, {
    type: 'choice',
    task: id,
    choices: mayAccept ? ['retry', 'accept', 'cancel'] : ['retry', 'cancel'],
    purpose: { kind: 'stuck', task: id },
    text: paragraphs(
      `${id} (${oneLine(task.spec.title)}) is stuck. ${why}`,
      evidence,
      mayAccept && sinceApproval(task),
      route && whereWorkIs(task, route),
      `Answer "retry" (or "retry: your advice")${accept}, or "cancel".`,
    ),
  });
}

export function answerStuck(
  recorder: Recorder<WithTasks>,
  { task }: { task: string },
  answer: Answer,
) {
  const { by } = answer;
  if (answer.choice === 'cancel') return cancelTask(recorder, task);
  const { work, progress: before, agent: taker } = taskOf(recorder.state, task);
  if (work?.unsafe && before.handedIn && (answer.choice === 'accept' || !answer.detail)) {
    // The gate looks again, since what it waited for may have been done.
    const allowed = answer.choice === 'accept' ? (work.excusable ?? []) : [];
    recorder.emit('GateAnswered', { task, allowed, by });
    return recorder.emit('TaskStarted', { task, agent: taker });
  }
  if (answer.choice === 'accept') {
    if (taskOf(recorder.state, task).feedback.at(-1)?.reason === 'checks_failed')
      recorder.emit('ChecksExcused', { task, by });
    return recorder.emit('ReviewOverruled', { task, by });
  }
  if (answer.detail) sendBack(recorder, task, { reason: 'owner', text: answer.detail }, 'nothing');
  const { progress, agent, byHand, approvedDiff } = taskOf(recorder.state, task);
  // A person's merge is tried again as it was asked for, and no agent is set on their files.
  if (byHand && approvedDiff && !progress.handedIn) {
    recorder.emit('TaskStarted', { task, agent });
    return recorder.emit('HandInRequested', { task });
  }
  // Where only a check or the queue was in trouble, the work stands and no agent need run again.
  if (!progress.handedIn) return resetTask(recorder, task);
  recorder.emit('TaskStarted', { task, agent });
}

/** A person's "no" to a task's work. It goes back once they have said what to change. */
export function refuseWork(recorder: Recorder<WithTasks>, task: string, { detail }: Answer): void {
  if (detail) return sendBack(recorder, task, { reason: 'owner', text: detail }, 'nothing');
  const text = `What should change in ${task}?`;
  ask(recorder, { type: 'open', task, text, purpose: { kind: 'sign_off_reason', task } });
}
