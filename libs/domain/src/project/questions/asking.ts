import {
  type Actor,
  type CommandData,
  type EventData,
  type QuestionPurpose,
  type QuestionType,
  token,
} from '@bloom/contracts';
import { refuse, type Verdict } from '../../kernel/refusals.ts';
import { paragraphs } from '../../kernel/wording.ts';
import type { ProjectRecorder, ProjectState } from '../state.ts';
import { findTask, noSuchTask } from '../tasks/state.ts';
import { seatOf } from '../workspaces/occupancy.ts';
import type { Question } from './state.ts';

const MAX_OPEN_PER_TASK = 20;

const fixedChoices: Partial<Record<QuestionType, string[]>> = {
  yes_no: ['yes', 'no'],
  approval: ['yes', 'no'],
  permission: ['allow', 'deny'],
};

type Asking = Pick<EventData<'QuestionAsked'>, 'type' | 'text' | 'purpose'> &
  Partial<EventData<'QuestionAsked'>>;

export const isConversational = ({ purpose }: { purpose: { kind: string } }) =>
  ['lifecycle', 'proposal', 'decision', 'confirm'].includes(purpose.kind);

/** The question that a plain message answers. They are asked one at a time, so "yes" has one meaning. */
export const conversationQuestion = ({ questions }: ProjectState) =>
  questions.open.findLast(isConversational);

/** Puts a question in the queue and in the conversation. */
export function ask(recorder: ProjectRecorder, asking: Asking): void {
  const { id, questions } = recorder.state;
  const next = `q-${token(`${id} ${questions.asked} ${recorder.stamp}`, 8)}`;
  const { question = next, askedBy = 'bloom' } = asking;
  const choices = asking.choices?.length ? asking.choices : (fixedChoices[asking.type] ?? []);
  recorder.emit('QuestionAsked', { ...asking, question, choices, askedBy });
  recorder.emit('MessagePosted', {
    author: isConversational(asking) ? 'product-owner' : 'bloom',
    text: paragraphs(asking.document, asking.text),
    question,
  });
}

/** Sorted, because a purpose read back from the log has its fields in the schema's order. */
const nameOf = (purpose: QuestionPurpose) =>
  JSON.stringify(purpose, [
    'kind',
    'task',
    'repo',
    'branch',
    'provider',
    'job',
    'item',
    'draft',
    'workspace',
  ]);

export const isAsking = (state: ProjectState, purpose: QuestionPurpose) =>
  state.questions.open.some((open) => nameOf(open.purpose) === nameOf(purpose));

export function askOnce(recorder: ProjectRecorder, asking: Asking): void {
  if (!isAsking(recorder.state, asking.purpose)) ask(recorder, asking);
}

export function withdrawQuestions(recorder: ProjectRecorder, moot: (open: Question) => boolean) {
  for (const { question } of recorder.state.questions.open.filter(moot)) {
    recorder.emit('QuestionWithdrawn', { question });
  }
}

export const isPersonsOwn = ({ purpose }: Question) => purpose.kind === 'asked' && !purpose.byAgent;

/** The open question that keeps a task from moving, if there is one. */
export const questionHolding = (state: ProjectState, task: string) =>
  state.questions.open.find((open) => open.task === task && !isPersonsOwn(open));

/** `bloom ask`, from an agent or a person. */
export function askForSomeone(
  recorder: ProjectRecorder,
  { agent, wait, onYes, onNo, ...asked }: CommandData<'Ask'>,
  actor: Actor,
): Verdict {
  const { state } = recorder;
  const byAgent = actor.kind === 'agent';
  const seat = byAgent ? seatOf(state, actor.job) : {};
  const task = seat.session ? undefined : byAgent ? actor.task : asked.task;
  if (task !== undefined && !findTask(state, task)) return noSuchTask(task);
  if (asked.type === 'choice' && asked.choices.length < 2) {
    return refuse('invalid', 'A choice needs at least two --choices.');
  }
  if (asked.type !== 'choice' && asked.choices.length > 0) {
    return refuse('invalid', '--choices goes with --type choice.');
  }
  if ((onYes ?? onNo) && (asked.type !== 'yes_no' || task === undefined)) {
    return refuse('invalid', '--on-yes and --on-no need --type yes_no and a --task.');
  }
  if (state.questions.open.filter((open) => open.task === task).length >= MAX_OPEN_PER_TASK) {
    return refuse('conflict', `${MAX_OPEN_PER_TASK} questions are open already. Wait for answers.`);
  }
  // Whoever answers must see what their answer will do.
  const outcomes = [
    onYes && `Yes sets ${task} to ${onYes}.`,
    onNo && `No sets ${task} to ${onNo}.`,
  ];
  const listener = byAgent && wait ? actor.job : undefined;
  ask(recorder, {
    ...asked,
    text: paragraphs(asked.text, outcomes.filter(Boolean).join(' ')),
    task,
    ...(seat.session && seat),
    askedBy: byAgent ? actor.id : agent,
    purpose: { kind: 'asked', byAgent, listener, onYes, onNo },
  });
}
