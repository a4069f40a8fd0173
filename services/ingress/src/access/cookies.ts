import type { Environment } from '@bloom/settings';
import type { FastifyReply, FastifyRequest } from 'fastify';

/** A cookie that no script reads. Over https its prefix keeps a sibling domain from planting one. */
function cookie(bareName: string) {
  const isSecure = (env: Environment) => /^https:/i.test(env.BLOOM_PUBLIC_URL ?? '');
  const name = (env: Environment) => (isSecure(env) ? `__Host-${bareName}` : bareName);
  const options = (env: Environment) =>
    ({ httpOnly: true, sameSite: 'lax', path: '/', secure: isSecure(env) }) as const;
  return {
    read: (env: Environment, request: FastifyRequest) => request.cookies[name(env)],
    set(env: Environment, reply: FastifyReply, value: string, lifeMs: number): void {
      reply.setCookie(name(env), value, { ...options(env), maxAge: lifeMs / 1000 });
    },
    clear(env: Environment, reply: FastifyReply): void {
      reply.clearCookie(name(env), options(env));
    },
  };
}

export const sessionCookie = cookie('bloom_session');
/** Ties the provider's answer to the browser that asked for it. */
export const signInCookie = cookie('bloom_sign_in');
