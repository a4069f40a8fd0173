import { accountFor, endSession, SESSION_MS, startSession, Tickets } from '@bloom/access';
import { LocalPath, type SignInError } from '@bloom/contracts';
import { messageOf, type ServiceContext } from '@bloom/event-log';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { sessionCookie, signInCookie } from '../access/cookies.ts';
import { publicOrigin } from '../access/origins.ts';
import { Checks, type IdentityProvider } from './provider.ts';

const START = '/auth/sign-in';
const CALLBACK = '/auth/callback';
export const LINK = '/auth/link';

const pending = new Tickets('sign-ins', Checks.extend({ next: z.string() }));
export const signInLinks = new Tickets(
  'sign-in-links',
  z.object({ account: z.string(), next: z.string() }),
);

const Query = z.object({
  next: LocalPath.catch('/'),
  code: z.string().catch(''),
  moved: z.unknown().optional(),
});

type Step = (request: FastifyRequest, reply: FastifyReply) => Promise<string>;

const refused = (error: SignInError) => `/sign-in?error=${error}`;

/** The pages that a browser passes through to get a session. Each ends in a redirect. */
export function serveSignIn(
  app: FastifyInstance,
  context: ServiceContext,
  provider: IdentityProvider | null,
): void {
  const { env, log, logger } = context;

  async function signIn(request: FastifyRequest, reply: FastifyReply, account: string) {
    const earlier = sessionCookie.read(env, request);
    if (earlier) await endSession(log, earlier);
    sessionCookie.set(env, reply, await startSession(log, account), SESSION_MS);
    logger.info({ account }, 'Signed in');
  }

  const page = (path: string, step: Step) =>
    app.get(path, { config: { open: true }, schema: { hide: true } }, async (request, reply) => {
      const next = await step(request, reply).catch((error: unknown) => {
        // Its cause can hold the provider's tokens, so only these words are logged.
        const { error: said, error_description: detail } = error as Record<string, unknown>;
        logger.warn({ reason: messageOf(error), said, detail }, 'A sign-in failed');
        return refused('failed');
      });
      reply.headers({ 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' });
      return reply.redirect(next);
    });

  page(START, async (request, reply) => {
    if (!provider) return refused('no_provider');
    const origin = publicOrigin(env, request);
    const { next, moved } = Query.parse(request.query);
    // A cookie that is set under another name would not come back. Only once, as a proxy may hide the name.
    if (request.hostname !== new URL(origin).hostname && moved === undefined) {
      return `${origin}${START}?${new URLSearchParams({ next, moved: '1' }).toString()}`;
    }
    const { url, checks } = await provider.begin(origin + CALLBACK);
    const { ticket } = await pending.issue(log, { ...checks, next });
    signInCookie.set(env, reply, ticket, pending.lifeMs);
    return url;
  });

  page(CALLBACK, async (request, reply) => {
    if (!provider) return refused('no_provider');
    const begun = await pending.redeem(log, signInCookie.read(env, request) ?? '');
    signInCookie.clear(env, reply);
    if (!begun) return refused('expired');
    const identity = await provider.finish(new URL(request.url, publicOrigin(env, request)), begun);
    if (!identity) return refused('unverified');
    const account = await accountFor(context, identity);
    if (!account) {
      logger.info({ email: identity.email }, 'Refused a sign-in: BLOOM_ALLOWED_EMAILS omits it');
      return refused('not_allowed');
    }
    await signIn(request, reply, account.id);
    return begun.next;
  });

  page(LINK, async (request, reply) => {
    const link = await signInLinks.redeem(log, Query.parse(request.query).code);
    if (!link) return refused('expired');
    await signIn(request, reply, link.account);
    return link.next;
  });
}
