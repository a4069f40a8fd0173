import { type Running, type ServiceContext, together } from '@bloom/event-log';
import { tellChats } from './chats/index.ts';
import { postOlderNotices } from './older-notices.ts';

export async function start(context: ServiceContext): Promise<Running> {
  return together(await Promise.all([postOlderNotices(context), tellChats(context)]));
}
