import { choiceWithAdvice, type EventData, type Topic } from '@bloom/contracts';
import {
  bullets,
  code,
  findTask,
  isConversational,
  paragraphs,
  type ProjectState,
} from '@bloom/domain';
import type { Environment } from '@bloom/settings';
import { fitOnButtons } from './buttons.ts';
import type { OpenChannel } from './channels.ts';
import { linksTo } from './links.ts';
import { literal } from './text/spans.ts';

export type Asked = Pick<EventData<'QuestionAsked'>, 'question' | 'type' | 'text' | 'choices'> & {
  purpose: { kind: string };
  document?: string | null;
  task?: string | null;
  workspace?: string | null;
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

function topicOf({ task, workspace }: Asked): Topic | undefined {
  if (task) return { kind: 'task', task };
  return workspace ? { kind: 'workspace', workspace } : undefined;
}

/** What goes with a question: its links and, where a study is to be chosen, the studies. */
export function extrasFor(env: Environment, project: ProjectState, asked: Asked) {
  const task = asked.purpose.kind === 'sign_off' ? findTask(project, asked.task ?? '') : undefined;
  return { links: linksTo(env, project, topicOf(asked)), studies: task?.design?.studies };
}

/** A question as Markdown, with the document to approve apart. Clarifying questions are just read. */
export function wordsFor(asked: Asked, manners: Manners, links = '') {
  const document = (asked.type === 'approval' && asked.document) || undefined;
  const text = paragraphs(
    !document && asked.document,
    asked.text,
    !fitOnButtons(asked.choices) && bullets(asked.choices.map(literal)),
  );
  return { text, document, ending: paragraphs(links, howToAnswer(asked, manners)) };
}
