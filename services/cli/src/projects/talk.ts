import { createInterface } from 'node:readline';
import { type MessageView, standsStill } from '@bloom/contracts';
import { ApiError, connect, findProject } from '../client/index.ts';
import { describeMessage } from '../progress/conversation.ts';
import { atTerminal, isJson, print, prompt, tell } from '../terminal/index.ts';
import { Conversation } from './conversation.ts';
import { projectStanding, tellIfSimulated } from './describe.ts';

/** How much of the past a chat opens with. */
const RECAP = 4;
const DELETED = 'The project is deleted.';

async function openConversation(name: string | undefined): Promise<Conversation> {
  const client = await connect();
  const project = await findProject(client, { project: name });
  tellIfSimulated(project);
  return new Conversation(client, project.id);
}

const fromOthers = (messages: MessageView[]) => messages.filter(({ author }) => author !== 'owner');

const isAskedInConversation = ({ author, question }: MessageView) =>
  author === 'product-owner' && question !== null;

/** The conversation answers only the Product Owner's questions; the rest go by their id. */
function describe(message: MessageView): string {
  const byId = message.question && message.author === 'bloom';
  return describeMessage(message) + (byId ? `\n  bloom answer ${message.question} "<text>"` : '');
}

export async function say(name: string, words: string[]): Promise<void> {
  const conversation = await openConversation(name);
  await conversation.read();
  const project = await conversation.say(words.join(' '));
  if (!project) return print({ project, replies: [] }, DELETED);
  const replies = fromOthers(await conversation.read());
  print({ project, replies }, replies.map(describe).join('\n\n') || projectStanding(project));
  if (replies.length > 0 && standsStill(project) && project.waitingFor) tell(project.waitingFor);
}

export async function chat(name: string | undefined): Promise<void> {
  const conversation = await openConversation(name);
  const shown: MessageView[] = [];
  const show = (messages: MessageView[]) => {
    shown.push(...messages);
    for (const message of messages) {
      if (isJson()) tell(describe(message));
      else print(message, `${describe(message)}\n`);
    }
  };

  // Were a draft still being written, a "yes" would be taken for a remark on it.
  await conversation.settle();
  show((await conversation.read()).slice(-RECAP));
  if (atTerminal()) tell('Ctrl-D or /quit leaves. The project goes on.');

  for await (const line of atTerminal() ? typed() : createInterface({ input: process.stdin })) {
    const text = line.trim();
    if (text === '/quit') break;
    try {
      const missed = fromOthers(await conversation.read());
      show(missed);
      if (text === '') continue;
      if (atTerminal() && missed.some(isAskedInConversation)) {
        tell(
          'That was asked while you typed, so your message was not sent. Send it again to answer.',
        );
        continue;
      }
      const project = await conversation.say(text);
      if (!project) {
        tell(DELETED);
        break;
      }
      const replies = fromOthers(await conversation.read());
      show(replies);
      if (replies.length === 0) tell(projectStanding(project));
    } catch (error) {
      // A script's later lines count on this one, while a person can just try again.
      if (!(error instanceof ApiError && atTerminal())) throw error;
      tell(error.message);
    }
  }
  print(shown, '');
}

async function* typed(): AsyncGenerator<string> {
  for (let line = await prompt('You:'); line !== null; line = await prompt('You:')) yield line;
}
