import type { EventData, Feedback, ImportedWork } from '@bloom/contracts';
import { code, count, oneLine, paragraphs, shorten, some } from '../../kernel/wording.ts';
import { evidenceBlock } from '../bases/describe.ts';
import { weighDesign } from '../decisions/proposing.ts';
import { signOffDeliverable } from '../design/deliverables.ts';
import { ask } from '../questions/asking.ts';
import type { Reading } from '../questions/reading.ts';
import type { ProjectRecorder } from '../state.ts';
import { sinceApproval } from './approvals.ts';
import { describeEditedTests } from './edited-tests.ts';
import { blockTask, cancelTask, finishTask, resetTask } from './endings.ts';
import { isCarrier, type Route, routeOf } from './route.ts';
import { type Task, taskOf } from './state.ts';
import { hasChange, isDeliverable } from './steps.ts';

/** Conflicts are nobody's fault and spend no attempt, but they too must end. */
export const MAX_CONFLICTS = 10;

/** Gives the task another turn with this feedback or, at a cap, asks the owner. */
export function sendBack(
  recorder: ProjectRecorder,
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
  recorder: ProjectRecorder,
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

export function answerStuck(recorder: ProjectRecorder, task: string, answer: Reading, by: string) {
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

/** With several hosts the branch is in no checkout that a person has. */
const whereToRead = ({ repo }: Route, { base, head }: ImportedWork) =>
  repo.shared
    ? `open the task in the dashboard (${code('bloom open')}).`
    : `${code(`git diff ${base.slice(0, 10)} ${head.slice(0, 10)}`)} in ${repo.path}`;

/** The gate of `checkpoint: true`, of `merge: manual` and of the client's kinds, for code. */
export function askSignOff(recorder: ProjectRecorder, task: Task): void {
  const { spec, work, reviews, summary } = task;
  if (spec.doneBy === 'person' && !isCarrier(spec)) return askCheckpoint(recorder, task);
  const route = routeOf(recorder.state, task);
  const merging = route && work && hasChange(task);
  ask(recorder, {
    type: 'approval',
    task: spec.id,
    purpose: { kind: 'sign_off', task: spec.id },
    text: paragraphs(
      `${spec.id} (${oneLine(spec.title)}) is ready for you.`,
      reviews.at(-1)?.summary ?? summary,
      merging && `It changes ${some(work.files, 10)}. To read it: ${whereToRead(route, work)}`,
      merging && sinceApproval(task),
      describeEditedTests(task),
      `${merging ? `Merge it into ${route.targets.map(code).join(', then ')}` : 'Is it done'}? If not, say what to change.`,
    ),
  });
}

export function answerSignOff(
  recorder: ProjectRecorder,
  task: string,
  answer: Reading,
  by: string,
) {
  if (!['no', ''].includes(answer.choice)) {
    if (isDeliverable(taskOf(recorder.state, task)))
      signOffDeliverable(recorder, task, answer.choice, by);
    else recorder.emit('WorkSignedOff', { task, by });
    return weighDesign(recorder, taskOf(recorder.state, task), by);
  }
  if (answer.detail)
    return sendBack(recorder, task, { reason: 'owner', text: answer.detail }, 'nothing');
  const text = `What should change in ${task}?`;
  ask(recorder, { type: 'open', task, text, purpose: { kind: 'sign_off_reason', task } });
}

/** A task for a person alone. */
export function askCheckpoint(recorder: ProjectRecorder, { spec, phase }: Task): void {
  const task = spec.id;
  if (phase !== 'active') recorder.emit('TaskStarted', { task, agent: null });
  const criteria = spec.acceptanceCriteria.map((criterion) => `- ${criterion}`).join('\n');
  const text = paragraphs(spec.title, spec.instructions.trim(), criteria, 'Is this done?');
  ask(recorder, { type: 'yes_no', task, text, purpose: { kind: 'checkpoint', task } });
}

export function answerCheckpoint(recorder: ProjectRecorder, task: string, answer: Reading): void {
  if (answer.choice === 'yes') return finishTask(recorder, task, 'declared');
  const reason = answer.detail || 'The answer was no.';
  blockTask(recorder, task, `${reason} Run \`bloom done ${task}\` when it is done.`);
}
