import { once } from 'node:events';
import { createServer } from 'node:https';
import { startIdentityProvider, startServices } from '@bloom/testing';
import { Agent, fetch } from 'undici';
import { expect, it, onTestFinished } from 'vitest';
import { privateAuthority } from './fixtures/authority.ts';
import { forward } from './fixtures/proxy.ts';

/** Ends TLS as an Ingress does. `client` is the address that it reports of whoever calls. */
async function startIngress() {
  const authority = privateAuthority('IP:127.0.0.1');
  const ingress = { backend: '', client: '192.0.2.1' };
  const server = createServer(authority.tls, (request, response) => {
    const { host, 'x-forwarded-for': claimed } = request.headers;
    const headers = {
      host: 'bloom-ingress:7420',
      'x-forwarded-host': host,
      'x-forwarded-proto': 'https',
      'x-forwarded-for': [claimed, ingress.client].filter(Boolean).join(', '),
    };
    forward(request, response, new URL(ingress.backend).port, { headers });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  const url = `https://127.0.0.1:${server.address().port}`;
  const dispatcher = new Agent({ connect: { ca: authority.pem } });
  const call = (path, init = {}) =>
    fetch(new URL(path, url), { dispatcher, redirect: 'manual', ...init });
  return Object.assign(ingress, { url, call, authorityFile: authority.file });
}

const leftOf = (response) => Number(response.headers.get('x-ratelimit-remaining'));

it('serves people through a TLS Ingress, beginning with the first admin token', async () => {
  const [ingress, provider] = await Promise.all([startIngress(), startIdentityProvider()]);
  const bloom = await startServices({
    env: {
      ...provider.env,
      BLOOM_PUBLIC_URL: ingress.url,
      BLOOM_TRUSTED_PROXIES: '10.0.0.0/8, 127.0.0.1',
      BLOOM_LLM_PROVIDER: 'fake',
      BLOOM_ENGINEER: 'simulator',
      BLOOM_SANDBOX: 'auto',
    },
  });
  ingress.backend = bloom.server().url;
  const env = { BLOOM_URL: ingress.url, NODE_EXTRA_CA_CERTS: ingress.authorityFile };

  // The token that `serve` was given makes a token that can be revoked, and that one a session.
  const { token } = await bloom.json(['token', 'create', 'laptop'], { env });
  const admin = { env: { ...env, BLOOM_TOKEN: token } };
  const { url: link } = await bloom.json(['open'], admin);
  expect(new URL(link).origin).toBe(ingress.url);
  const [setCookie] = (await ingress.call(link)).headers.getSetCookie();
  expect(setCookie).toMatch(/^__Host-bloom_session=.*; HttpOnly; Secure/);
  const cookie = setCookie.split(';')[0];
  const me = await (await ingress.call('/api/me', { headers: { cookie } })).json();
  expect(me.operator).toBe(true);

  const start = (origin) =>
    ingress.call('/api/projects', {
      method: 'POST',
      headers: { cookie, origin, 'x-csrf-token': me.csrfToken, 'content-type': 'application/json' },
      body: JSON.stringify({ message: 'A shop for teapots' }),
    });
  expect((await start('https://elsewhere.test')).status).toBe(403);
  const { id } = await (await start(ingress.url)).json();

  // An event that comes after the stream has begun arrives while the stream is open.
  const stream = await ingress.call(`/api/projects/${id}/events`, { headers: { cookie } });
  expect(stream.headers.get('x-accel-buffering')).toBe('no');
  await bloom.ok(['pause', id], admin);
  let events = '';
  for await (const chunk of stream.body.pipeThrough(new TextDecoderStream())) {
    if ((events += chunk).includes('ProjectPaused')) break;
  }
  expect(events).toContain('ProjectPaused');

  const signIn = (headers = {}) => ingress.call('/auth/sign-in', { headers });
  const first = await signIn();
  const asked = new URL(first.headers.get('location'));
  expect(asked.searchParams.get('redirect_uri')).toBe(`${ingress.url}/auth/callback`);
  // Each client has an allowance of its own, and cannot get another by claiming an address.
  expect(leftOf(await signIn({ 'x-forwarded-for': '192.0.2.99' }))).toBe(leftOf(first) - 1);
  ingress.client = '192.0.2.2';
  expect(leftOf(await signIn())).toBe(leftOf(first));
});
