import { type Running, type ServiceContext, together } from '@bloom/event-log';
import { tellChats } from './chats/index.ts';
import { postNotices } from './conversation.ts';

export async function start(context: ServiceContext): Promise<Running> {
  return together(await Promise.all([postNotices(context), tellChats(context)]));
}
