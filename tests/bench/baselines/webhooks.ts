import { createHmac, timingSafeEqual } from 'node:crypto';
import Fastify from 'fastify';

export const sign = (secret: string, body: string) =>
  `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;

/** Verifies, publishes, and answers. */
export async function bareWebhooks({ streams }) {
  const app = Fastify();
  app.addContentTypeParser('application/json', { parseAs: 'string' }, (_, body, done) =>
    done(null, body),
  );
  app.post('/webhooks/github', async ({ body, headers }, reply) => {
    const expected = Buffer.from(sign(process.env.BLOOM_GITHUB_WEBHOOK_SECRET, body));
    if (!timingSafeEqual(expected, Buffer.from(headers['x-hub-signature-256']))) {
      return reply.code(401).send();
    }
    await streams.publish('in.0.hooks', body, { msgID: headers['x-github-delivery'] });
    return { stored: true };
  });
  return { url: await app.listen({ host: '127.0.0.1', port: 0 }) };
}
