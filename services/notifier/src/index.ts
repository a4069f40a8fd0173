import type { Running, ServiceContext } from '@bloom/event-log';
import { conversation } from './conversation.ts';
import { runNotifier } from './notifier.ts';

export async function start(context: ServiceContext): Promise<Running> {
  return runNotifier(context, [conversation]);
}
