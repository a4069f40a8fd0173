import {
  aborted,
  Mailbox,
  openChannels,
  Outbox,
  withRetries,
  States,
  whileLeading,
} from '@bloom/chat';
import { type Running, type ServiceContext, together } from '@bloom/event-log';
import type { FastifyInstance } from 'fastify';
import type { Projection } from '../projection.ts';
import { handle } from './handle.ts';
import { receiver, Stored } from './receive.ts';
import { serveWebhook } from './webhooks.ts';

/** Takes what people send from chat services: verifies it, stores it, answers, and then acts on it. */
export async function serveChats(
  app: FastifyInstance,
  context: ServiceContext,
  projection: Projection,
): Promise<void> {
  const { env, log, logger } = context;
  const channels = await openChannels(env, logger);
  if (channels.size === 0) return;
  const mailbox = new Mailbox(log, 'chat-inbox', Stored);
  const services = { ...context, projection, states: new States(log), outbox: new Outbox(log) };
  const lines = [...channels.values()].map((channel) => ({
    channel,
    receive: receiver(services, channel, mailbox),
  }));
  for (const { channel, receive } of lines) await serveWebhook(app, log, channel, receive);

  const listen = ({ channel, receive }: (typeof lines)[number]) =>
    whileLeading(log, `${channel.name}-listener`, async (signal) => {
      // Even a refusal is tried again, since the operator may mend its cause at the service.
      const troubleOf = (error: unknown) => {
        const trouble = channel.troubleOf(error);
        return trouble?.kind === 'wait' ? trouble : undefined;
      };
      const trying = { logger, signal, doing: `listen to ${channel.title}`, troubleOf };
      await withRetries(trying, () => channel.listen(receive, signal));
      await aborted(signal);
    });

  const act = () =>
    whileLeading(log, 'chat-inbox', (signal) =>
      mailbox.drain(async ({ value }) => {
        const channel = channels.get(value.channel);
        if (channel) await handle(services, channel, value, signal);
        return 1;
      }, signal),
    );

  let running: Running | undefined;
  app.addHook('onListen', (done) => {
    running = together([act(), ...lines.map(listen)]);
    done();
  });
  app.addHook('onClose', async () => running?.stop());
}
