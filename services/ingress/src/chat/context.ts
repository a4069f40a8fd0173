import { actorOf, type Caller } from '@bloom/access';
import type { About, OpenChannel, Outbox, Receipt, States } from '@bloom/chat';
import { aggregates, type ChatAddress, type Command } from '@bloom/contracts';
import { type ChatState, code } from '@bloom/domain';
import type { ServiceContext } from '@bloom/event-log';
import type { Projection } from '../projection.ts';
import { submit, submitEnvelope } from '../writes/submit.ts';
import type { Write } from '../writes/write.ts';

export interface ChatServices extends ServiceContext {
  projection: Projection;
  states: States;
  outbox: Outbox;
}

/** One act of one known person in one chat, and what handling it needs. */
export interface ChatContext extends ChatServices {
  channel: OpenChannel;
  address: ChatAddress;
  chat: ChatState;
  isPrivate: boolean;
  user: string;
  account: string;
  caller: Caller;
  /** The same each time this act is handled. */
  key: string;
  /** What the message that it answers was about. */
  repliedTo?: Receipt<'message'>;
}

/** Markdown for the chat. */
export interface Reply {
  text: string;
  project?: About;
}

/** Stops handling a message, with this Markdown as the reply. */
export class Objection extends Error {
  override readonly name = 'Objection';
}

/** A command as it is typed in this chat. */
export const typed = ({ channel }: Pick<ChatContext, 'channel'>, command: string) =>
  code(channel.prefix + command);

export const writeOf = <Body>(context: ChatContext, body: Body): Write<Body> => ({
  ...context,
  params: {} as Write<Body>['params'],
  body,
});

/** As the sender, so that the project's own rules judge their role. */
export const tellProject = (context: ChatContext, project: string, command: Command) =>
  submit(writeOf(context, undefined), command, project);

export async function tellChat(
  { log, key, address, caller }: Pick<ChatContext, 'log' | 'key' | 'address' | 'caller'>,
  command: Command,
): Promise<void> {
  const from = { key: `${key}:${command.type}`, actor: actorOf(caller) };
  await submitEnvelope(log, { ...from, aggregate: aggregates.chat(address), command });
}
