import type { QuestionView } from '@bloom/contracts';
import { ApiError, type Client } from '../client/index.ts';
import { tell } from '../terminal/output.ts';
import { prompt } from '../terminal/prompts.ts';
import { answerHint, describeQuestion, repliesTo } from './conversation.ts';

/**
 * Asks at the terminal until a reply is accepted, or `closed` says that none is needed any more.
 * False if the person pressed Ctrl-D, and so wants to be asked nothing.
 */
export async function askInline(client: Client, question: QuestionView, closed: AbortSignal) {
  tell(`\n${describeQuestion(question)}`);
  for (;;) {
    const text = await prompt(`(${repliesTo(question)}) >`, closed);
    if (text === null) return closed.aborted;
    if (text === '') continue;
    try {
      await client.call('answer', { id: question.project, question: question.id, body: { text } });
      return true;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      tell(error.message);
    }
  }
}

export const howToAnswer = (question: QuestionView) =>
  `${describeQuestion(question)}\n  ${answerHint(question)}`;
