// Which question a message answers: by its plain words, or else by how the Product Owner read it.
import { type CommandData, type JobResult, takesAmount } from '@bloom/contracts';
import { oneLine } from '../../kernel/wording.ts';
import {
  endsInQuestion,
  plainAnswer,
  type PlainAnswer,
  readAmount,
  saysOnly,
} from '../../records/questions/plain-answers.ts';
import { isConversational, type Question } from '../../records/questions/questions.ts';
import type { Work } from '../../work/history/state.ts';

/** These grant something, or cannot be undone, so no model's reading of a message answers them. */
const needsPlainAnswer = ({ type, purpose }: Question) =>
  type === 'permission' || ['confirm', 'adoption', 'base_command'].includes(purpose.kind);

/** Whoever asked with `bloom ask` gave the exact choices that they want back. */
export const mayBeRead = (question: Question) =>
  !needsPlainAnswer(question) && question.purpose.kind !== 'asked';

/** A tool may answer only the Product Owner, or a client could ask for a merge and then approve it. */
export const answerable = ({ questions }: Work, { byTool }: { byTool?: boolean }) =>
  questions.open.filter((open) => open.type !== 'todo' && (!byTool || isConversational(open)));

/** The one question that a message plainly answers, where it names none. */
export function plainlyAnswered(state: Work, message: CommandData<'Say'>): Question | undefined {
  const { text } = message;
  const { unheard, justAsked, askedBack } = state.conversation;
  // An earlier message may yet change what there is to approve.
  if (unheard.length > 0 || endsInQuestion(text)) return;
  const open = answerable(state, message);
  const isJustAsked = ({ question }: Question) => justAsked.includes(question);

  const meant = open.filter((question) => {
    if (question.type === 'open')
      return takesAmount(question.purpose.kind) && readAmount(text) !== null;
    const choice = plainAnswer(question, text)?.choice;
    if (choice === undefined || (needsPlainAnswer(question) && !isConversational(question)))
      return false;
    if (choice !== 'yes' && choice !== 'no') return true;
    if (isJustAsked(question)) return true;
    if (!isConversational(question)) return false;
    // The talk has moved on, so "ok" may be meant for something else, and after a question so may "yes".
    if (askedBack) return saysOnly('approval', question, text);
    return choice === 'no' || saysOnly('yes', question, text);
  });
  if (meant.length > 0) return meant.length === 1 ? meant[0] : undefined;

  // Any words answer the Product Owner's request for them.
  const [only, other] = open.filter(
    (question) =>
      question.type === 'open' &&
      (isConversational(question) ||
        (question.purpose.kind === 'sign_off_reason' && isJustAsked(question))),
  );
  return other ? undefined : only;
}

/** The answer that the Product Owner read in a message, if the message's own words bear that out. */
export function answerRead(
  question: Question,
  text: string,
  read: JobResult<'Converse'>,
): PlainAnswer | undefined {
  const { intent, choice = '', quote = '', hasAdvice } = read;
  if (needsPlainAnswer(question) || takesAmount(question.purpose.kind)) return;
  if (intent === 'change' && question.type === 'approval') return { choice: 'no', detail: text };
  if (question.type === 'open') return { choice: '', detail: text };
  if (intent !== 'answer' || !quote.trim() || !oneLine(text).includes(oneLine(quote))) return;
  // A command, or a grant, is taken only as it was typed.
  if (!question.choices.includes(choice) || /^(apply|change )/.test(choice)) return;
  const agrees = !['no', 'retry'].includes(choice);
  if (agrees && (endsInQuestion(text) || (hasAdvice && question.type === 'approval'))) return;
  return { choice, detail: hasAdvice ? text : '' };
}
