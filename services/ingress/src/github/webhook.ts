import { aggregates, GITHUB_WEBHOOK_PATH, token, WEBHOOK_EVENTS } from '@bloom/contracts';
import { send, type ServiceContext } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { Webhooks } from '@octokit/webhooks';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';

/** GitHub sends no larger payload. */
const PAYLOAD_BYTES = 25 * 2 ** 20;
const FORM = 'application/x-www-form-urlencoded';

const Delivery = z.object({
  'x-github-delivery': z.string().min(1).max(200),
  'x-github-event': z.string().min(1).max(200),
});

/** Nothing more is taken from a payload: what happened is read from GitHub afterwards. */
const Payload = z.object({ repository: z.object({ full_name: z.string() }).nullish() });

const unsigned = () =>
  new HttpProblem(
    401,
    "X-Hub-Signature-256 is missing or wrong. The webhook's secret must be BLOOM_GITHUB_WEBHOOK_SECRET.",
  );

function signatureOf({ headers }: FastifyRequest): string {
  const signature = headers['x-hub-signature-256'];
  if (typeof signature !== 'string' || signature === '') throw unsigned();
  return signature;
}

function repoIn(body: string, mediaType: string | undefined): string | undefined {
  const json = mediaType === FORM ? new URLSearchParams(body).get('payload') : body;
  try {
    return Payload.parse(JSON.parse(json ?? '')).repository?.full_name;
  } catch {
    throw new HttpProblem(400, "Send GitHub's JSON, as the body or as a form's `payload`.");
  }
}

/** `POST /webhooks/github`: verifies the body as it came, stores the delivery, and then answers. */
export async function receiveGitHubWebhooks(app: FastifyInstance, { env, log }: ServiceContext) {
  const secret = env.BLOOM_GITHUB_WEBHOOK_SECRET?.trim();
  const webhooks = secret ? new Webhooks({ secret }) : undefined;

  async function receive(request: FastifyRequest) {
    const { body, headers, mediaType } = request;
    if (typeof body !== 'string' || body === '') throw unsigned();
    if (!(await webhooks?.verify(body, signatureOf(request)))) throw unsigned();

    const { data } = Delivery.safeParse(headers);
    if (!data) throw new HttpProblem(400, 'Send X-GitHub-Delivery and X-GitHub-Event.');
    const { 'x-github-delivery': delivery, 'x-github-event': event } = data;
    const repo = WEBHOOK_EVENTS.includes(event) ? repoIn(body, mediaType) : undefined;
    if (repo === undefined) return { stored: false };

    const lost = 'The delivery could not be stored. The next poll finds what it told of.';
    // GitHub waits ten seconds, so there is no waiting for NATS to return.
    if (!log.connected) throw new HttpProblem(503, lost);
    await send(log, {
      key: `github-${token(delivery, 32)}`,
      aggregate: aggregates.binding(repo),
      actor: { kind: 'service', id: 'github' },
      command: { type: 'ReceiveWebhook', data: { delivery, event } },
    }).catch((cause: unknown) => {
      throw new HttpProblem(503, lost, { cause });
    });
    return { stored: true };
  }

  // In a scope of its own, as the signature is of the bytes, which other routes' parser discards.
  await app.register((scope, _, done) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser(
      ['application/json', FORM],
      { parseAs: 'string' },
      (_, text, parsed) => parsed(null, text),
    );
    scope.post(GITHUB_WEBHOOK_PATH, {
      config: { open: true, rateLimit: false },
      schema: { summary: 'Take a signed delivery from GitHub', security: [] },
      // A form spends up to three bytes on each of the payload's.
      bodyLimit: 3 * PAYLOAD_BYTES,
      // What can be refused from its headers is refused before its body is read.
      onRequest(request, _, next) {
        if (!webhooks) {
          const remedy = 'Set BLOOM_GITHUB_WEBHOOK_SECRET, and restart Bloom.';
          throw new HttpProblem(403, `This Bloom has no secret to verify webhooks by. ${remedy}`);
        }
        signatureOf(request);
        const length = Number(request.headers['content-length']);
        if (request.mediaType !== FORM && length > PAYLOAD_BYTES) {
          throw new HttpProblem(413, 'A payload may have at most 25 MiB.');
        }
        next();
      },
      handler: receive,
    });
    done();
  });
}
