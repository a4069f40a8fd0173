import { openChannels, Outbox, whileLeading } from '@bloom/chat';
import { persist, type Running, type ServiceContext, together } from '@bloom/event-log';
import { Courier } from './deliver.ts';
import { Dispatcher } from './dispatch.ts';

/** The log's news goes to each chat's outbox, and from there to its service. */
export async function tellChats(context: ServiceContext): Promise<Running> {
  const { env, log, logger } = context;
  const channels = await openChannels(env, logger);
  if (channels.size === 0) return together([]);
  const dispatcher = new Dispatcher(context, channels);
  await persist({ logger, doing: 'find where the news begins' }, () => dispatcher.cursor());

  const deliver = (signal: AbortSignal) =>
    new Outbox(log).mailbox.drain(async (first, waiting) => {
      const { to } = first.value;
      const channel = channels.get(to.channel);
      if (!channel) throw new Error(`The notifier has no token for ${to.channel}`);
      return new Courier(context, channel, to, signal).take(first, waiting);
    }, signal);

  return together([
    whileLeading(log, 'chat-dispatcher', (signal) => dispatcher.run(signal)),
    whileLeading(log, 'chat-outbox', deliver),
  ]);
}
