import { type QuestionPurpose, type QuestionType, token } from '@bloom/contracts';
import { slotOf } from '../../kernel/jobs.ts';
import type { Asking } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { oneLine, paragraphs, shorten } from '../../kernel/wording.ts';
import { isConversational, type Question, type WithQuestions } from './state.ts';

const fixedChoices: Partial<Record<QuestionType, string[]>> = {
  yes_no: ['yes', 'no'],
  approval: ['yes', 'no'],
  permission: ['allow', 'deny'],
};

export const conversationQuestion = ({ questions }: WithQuestions) =>
  questions.open.findLast(isConversational);

/** Puts a question in the queue and in the conversation. */
export function ask(recorder: Recorder<WithQuestions>, asking: Asking): void {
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

/** A purpose read back from the log has its fields in the schema's order, so they are sorted. */
const nameOf = (purpose: QuestionPurpose) =>
  slotOf({ ...purpose, ...(purpose.kind === 'trouble' && { job: slotOf(purpose.job) }) });

export function questionFor({ questions }: WithQuestions, purpose: QuestionPurpose) {
  const isSame = (other: QuestionPurpose) =>
    other.kind === purpose.kind && nameOf(other) === nameOf(purpose);
  return questions.open.find((open) => isSame(open.purpose));
}

export function askOnce(recorder: Recorder<WithQuestions>, asking: Asking): void {
  if (!questionFor(recorder.state, asking.purpose)) ask(recorder, asking);
}

export function withdrawQuestions(
  recorder: Recorder<WithQuestions>,
  moot: (open: Question) => boolean,
) {
  for (const { question } of recorder.state.questions.open.filter(moot)) {
    recorder.emit('QuestionWithdrawn', { question });
  }
}

export function withdrawQuestion(
  recorder: Recorder<WithQuestions>,
  purpose: QuestionPurpose,
): void {
  const question = questionFor(recorder.state, purpose)?.question;
  if (question) recorder.emit('QuestionWithdrawn', { question });
}

export const isPersonsOwn = ({ purpose }: Question) => purpose.kind === 'asked' && !purpose.byAgent;

/** The open question that keeps a task from moving, if there is one. */
export const questionHolding = (state: WithQuestions, task: string) =>
  state.questions.open.find((open) => open.task === task && !isPersonsOwn(open));

export const awaitingAnswer = ({ question, text }: Question) =>
  `Waiting for your answer to ${question}: ${shorten(oneLine(text), 160)}`;
