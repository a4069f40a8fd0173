import type { Caller } from '@bloom/access';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Projection } from './projection.ts';

/** Each is the same page, which routes in the browser and holds no data. */
const PAGES = ['/', '/sign-in', '/account', '/credentials', '/p/*'];

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  // A workspace's pictures and films come through the API, and are shown from memory.
  "img-src 'self' blob:",
  'media-src blob:',
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // No string can become HTML or a script, whatever a library tries.
  "require-trusted-types-for 'script'",
  'trusted-types layout',
].join('; ');

const HEADERS = {
  'content-security-policy': POLICY,
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  vary: 'accept-encoding',
};

/** No account has this id, so it may read nothing. */
const VISITOR: Caller = { kind: 'person', id: 'visitor' };

/** The dashboard's files are open to anyone, and come from projection. */
export function serveDashboard(app: FastifyInstance, projection: Projection): void {
  const options = { config: { open: true }, schema: { hide: true } };

  function send(file: string, request: FastifyRequest, reply: FastifyReply) {
    for (const [name, value] of Object.entries(HEADERS)) reply.raw.setHeader(name, value);
    // Every name but the page's holds a hash of the content.
    const lasting = file !== 'index.html';
    const path = `/static/${encodeURIComponent(file)}`;
    return projection.passOn(VISITOR, request, reply, { path, lasting });
  }

  for (const page of PAGES) app.get(page, options, (...asked) => send('index.html', ...asked));
  app.get<{ Params: { file: string } }>('/static/:file', options, (request, reply) =>
    send(request.params.file, request, reply),
  );
}
