import { ForgedError, type OpenChannel, type Receive } from '@bloom/chat';
import { type EventLog, messageOf } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { ZodError } from 'zod';

const BODY_BYTES = 2 ** 20;

function problemOf({ title }: OpenChannel, error: unknown): HttpProblem {
  if (error instanceof ForgedError) {
    return new HttpProblem(401, `This request's signature or secret is not ${title}'s.`);
  }
  if (error instanceof SyntaxError || error instanceof ZodError) {
    return new HttpProblem(400, `This is not a body that ${title} sends.`);
  }
  // Not the error itself, which may hold a request with the bot's token.
  const cause = messageOf(error);
  return new HttpProblem(503, 'It could not be stored. Send it again.', { cause });
}

export async function serveWebhook(
  app: FastifyInstance,
  log: EventLog,
  channel: OpenChannel,
  receive: Receive,
): Promise<void> {
  async function answer({ headers, body }: FastifyRequest) {
    if (!log.connected) throw new HttpProblem(503, 'NATS is away. Send it again.');
    const request = { headers, body: Buffer.isBuffer(body) ? body : Buffer.alloc(0) };
    const reply = await channel.webhook(request, receive).catch((error: unknown) => {
      throw problemOf(channel, error);
    });
    return reply ?? '';
  }

  // In a scope of its own, as a signature is of the bytes, which other routes' parser discards.
  await app.register((scope, _, done) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', { parseAs: 'buffer' }, (_, bytes, parsed) =>
      parsed(null, bytes),
    );
    scope.post(`/webhooks/${channel.name}`, {
      config: { open: true },
      schema: { summary: `Take a verified delivery from ${channel.title}`, security: [] },
      bodyLimit: BODY_BYTES,
      handler: answer,
    });
    done();
  });
}
