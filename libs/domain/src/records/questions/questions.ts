import {
  type Event,
  type EventData,
  type JobPurpose,
  type QuestionPurpose,
  type QuestionType,
  token,
} from '@bloom/contracts';
import { cancelJob, clearFailures, slotOf } from '../../kernel/jobs.ts';
import type { Asking } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { oneLine, paragraphs, shorten } from '../../kernel/wording.ts';
import type { ProjectFacts } from '../project/state.ts';

export type Question = EventData<'QuestionAsked'>;

export interface WithQuestions extends ProjectFacts {
  questions: {
    asked: number;
    open: Question[];
    /** By the kind of run: who said yes to its last question, until a node has acted on that. */
    approvedBy: Partial<Record<string, string>>;
  };
}

export function evolveQuestions({ questions }: WithQuestions, { type, data }: Event): void {
  if (type === 'QuestionAsked') {
    questions.asked++;
    questions.open.push(data);
  } else if (type === 'QuestionAnswered' || type === 'QuestionWithdrawn') {
    const asked = questions.open.find(({ question }) => question === data.question);
    if (asked && isConversational(asked)) {
      const isYes = 'answer' in data && ['yes', 'tasks', 'feature'].includes(data.answer);
      questions.approvedBy[asked.purpose.kind] = isYes ? data.by : undefined;
    }
    questions.open = questions.open.filter(({ question }) => question !== data.question);
  } else if (type === 'PrdApproved' || type === 'PlanApproved') {
    delete questions.approvedBy.lifecycle;
  } else if (type === 'RunStarted' && data.run) {
    delete questions.approvedBy[data.run];
  }
}

/** The Product Owner asks these, one at a time, so that a bare "yes" has one meaning. */
export const isConversational = ({ purpose }: { purpose: { kind: string } }) =>
  ['lifecycle', 'proposal', 'decision', 'draft', 'confirm'].includes(purpose.kind);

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

export const questionFor = (state: WithQuestions, purpose: QuestionPurpose) =>
  questionsOf(state, purpose.kind).find((open) => nameOf(open.purpose) === nameOf(purpose));

/** The open questions of one kind. */
export const questionsOf = ({ questions }: WithQuestions, kind: QuestionPurpose['kind']) =>
  questions.open.filter(({ purpose }) => purpose.kind === kind);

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

export function withdrawQuestion(recorder: Recorder<WithQuestions>, purpose: QuestionPurpose) {
  const question = questionFor(recorder.state, purpose)?.question;
  if (question) recorder.emit('QuestionWithdrawn', { question });
}

export const isPersonsOwn = ({ purpose }: Question) => purpose.kind === 'asked' && !purpose.byAgent;

/** The open question that keeps a task from moving, if there is one. */
export const questionHolding = (state: WithQuestions, task: string) =>
  state.questions.open.find((open) => open.task === task && !isPersonsOwn(open));

export const awaitingAnswer = ({ question, text }: Question) =>
  `Waiting for your answer to ${question}: ${shorten(oneLine(text), 160)}`;

/** The usual last resort for a job that keeps failing. */
export function askAboutFailure(
  recorder: Recorder<WithQuestions>,
  job: JobPurpose,
  why: string,
  choices = ['retry'],
): void {
  const text = `${why}\n\nAnswer ${choices.map((choice) => `"${choice}"`).join(' or ')}.`;
  const task = job.kind === 'task' ? job.task : undefined;
  askOnce(recorder, { type: 'choice', choices, text, task, purpose: { kind: 'trouble', job } });
}

/** Forgets a purpose's job, its failures and the question about them. It is asked for again if needed. */
export function startOver(recorder: Recorder<WithQuestions>, job: JobPurpose): void {
  cancelJob(recorder, job);
  clearFailures(recorder, job);
  withdrawQuestion(recorder, { kind: 'trouble', job });
}
