import { type EventData, type Feedback, HANDS_ON } from '@bloom/contracts';
import { evidenceBlock } from '../../kernel/excerpt.ts';
import { cancelJob, clearFailures, jobFor } from '../../kernel/jobs.ts';
import type { Answer } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { code, count, oneLine, paragraphs, shorten } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { ask, isPersonsOwn, withdrawQuestions } from '../../records/questions/questions.ts';
import { changeOf } from '../delivery/state.ts';
import { sinceApproval } from './approvals.ts';
import { describeCaveats } from './caveats.ts';
import { type Route, routeOf } from './route.ts';
import { dependentsOf, isOver, type Task, taskOf, type WithTasks } from './state.ts';

/** Whether the head of its pull request may be moving by Bloom's own push. */
export function isPushing(state: WithTasks, task: string): boolean {
  const running = jobFor(state, { kind: 'task', task })?.type;
  return running === 'PublishWork' || running === 'UpdatePull';
}

/** Ends what is running or waiting for a task. Its workspace and its branch stay as they are. */
export function interrupt(recorder: Recorder<WithTasks>, task: string): void {
  const { state } = recorder;
  const purpose = { kind: 'task', task } as const;
  // An import only keeps work safe, and what is pushed to GitHub must be known, so they go on.
  const isImporting = jobFor(state, purpose)?.type === 'ImportWork';
  if (!isImporting && !isPushing(state, task)) cancelJob(recorder, purpose);
  clearFailures(recorder, purpose);
  withdrawQuestions(recorder, (open) => open.task === task && !isPersonsOwn(open));
  const offered = changeOf(state, task);
  if (offered && !offered.recalled) recorder.emit('ChangeRecalled', { change: offered.change.id });
}

export function blockTask(recorder: Recorder<WithTasks>, task: string, reason: string): void {
  interrupt(recorder, task);
  recorder.emit('TaskBlocked', { task, reason });
}

export function resetTask(recorder: Recorder<WithTasks>, task: string): void {
  interrupt(recorder, task);
  recorder.emit('TaskReset', { task });
}

export function cancelTask(
  recorder: Recorder<WithTasks>,
  task: string,
  how: { retired?: true } = {},
): void {
  interrupt(recorder, task);
  recorder.emit('TaskCancelled', { task, ...how });
  const { spec, feedback, workspace } = taskOf(recorder.state, task);
  if (spec.kind !== HANDS_ON || !workspace || !feedback.some(({ reason }) => reason === 'conflict'))
    return;
  // Undoing it here would also undo whatever the person has resolved or edited since.
  const text = `${workspace.branch} is as it was. If its files still hold the merge that conflicted, finish that, or run \`git merge --abort\` in ${workspace.path}.`;
  notify(recorder, 'warning', text, { kind: 'task', task });
}

export function finishTask(
  recorder: Recorder<WithTasks>,
  id: string,
  how: EventData<'TaskDone'>['how'],
): void {
  interrupt(recorder, id);
  recorder.emit('TaskDone', { task: id, how });
  const { spec, reverts, caveats } = taskOf(recorder.state, id);
  if (how.startsWith('merged'))
    notify(recorder, 'progress', `Merged ${id}: ${oneLine(spec.title)}`, {
      kind: 'task',
      task: id,
    });
  // A project with a lifecycle tells of them all in its last message.
  if (caveats.length > 0 && !recorder.state.runs.lifecycle)
    notify(recorder, 'milestone', describeCaveats(caveats.map((text) => ({ task: id, text }))), {
      kind: 'task',
      task: id,
    });
  if (!reverts?.task) return;

  const text = `Its change was undone by ${id}.`;
  recorder.emit('NoteAdded', { task: reverts.task, text, author: 'bloom' });
  for (const task of dependentsOf(recorder.state, reverts.task)) {
    if (isOver(task)) continue;
    const reason = `It depends on ${reverts.task}, which was reverted. Reset it to go on regardless.`;
    blockTask(recorder, task.spec.id, reason);
  }
}

/** Conflicts are nobody's fault and spend no attempt, but they too must end. */
export const MAX_CONFLICTS = 10;

/** Gives the task another turn with this feedback or, at a cap, asks the owner. */
export function sendBack(
  recorder: Recorder<WithTasks>,
  id: string,
  feedback: Feedback,
  spends: EventData<'WorkSentBack'>['spends'],
  more: Pick<EventData<'WorkSentBack'>, 'mergeIn' | 'timedOut' | 'duringTurn'> = {},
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

function whereWorkIs({ work, workspace, pull }: Task, { branch }: Route): string | undefined {
  if (pull?.author) return `Its work is in ${pull.url}.`;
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

/** A person's "no" to a task's work. It goes back once they have said what to change. */
export function refuseWork(recorder: Recorder<WithTasks>, task: string, { detail }: Answer): void {
  if (detail) return sendBack(recorder, task, { reason: 'owner', text: detail }, 'nothing');
  const text = `What should change in ${task}?`;
  ask(recorder, { type: 'open', task, text, purpose: { kind: 'sign_off_reason', task } });
}
