import { choiceWithAdvice, type EventData } from '@bloom/contracts';
import { bullets, code, isConversational, paragraphs } from '@bloom/domain';
import { fitOnButtons } from './buttons.ts';
import type { OpenChannel } from './channels.ts';
import { literal } from './text/spans.ts';

export type Asked = Pick<EventData<'QuestionAsked'>, 'question' | 'type' | 'text' | 'choices'> & {
  purpose: { kind: string };
  document?: string | null;
};

/** How one answers in words in a chat. */
export type Manners = Pick<OpenChannel, 'prefix' | 'threads'>;

/** A plain message goes to the conversation, and so does a reply in a thread, which is to no one message. */
function howToAnswer(asked: Asked, { prefix, threads }: Manners): string {
  const { question, type, choices, purpose } = asked;
  if (type === 'todo') return '_This needs no answer. Bloom goes on once it is done._';
  const id = code(question);
  const needsWords = type === 'open' || !fitOnButtons(choices);
  const takesWords =
    (type === 'approval' && !isConversational(asked)) || choiceWithAdvice(purpose.kind);
  if (!needsWords && !takesWords) return id;
  const to = needsWords ? 'To answer' : 'To answer in words';
  if (!threads) return `_${to}, reply to this message._ ${id}`;
  if (isConversational(asked)) return `_${to}, reply in this thread._ ${id}`;
  return `_${to}, send_ ${code(`${prefix}answer ${question} YOUR ANSWER`)}`;
}

/** A question as Markdown, and the document to attach. Clarifying questions are just read. */
export function wordsFor(asked: Asked, manners: Manners) {
  const document = (asked.type === 'approval' && asked.document) || undefined;
  const text = paragraphs(
    !document && asked.document,
    asked.text,
    !fitOnButtons(asked.choices) && bullets(asked.choices.map(literal)),
    howToAnswer(asked, manners),
  );
  return { text, document };
}
