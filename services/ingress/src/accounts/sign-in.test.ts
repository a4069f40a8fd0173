import { request } from 'node:http';
import { expect, it } from 'vitest';
import { eventsOf, useApi } from '../fixtures/api.ts';
import { startWithAccounts } from '../fixtures/people.ts';

const startApi = useApi();
const visit = (url, cookie = '') => fetch(url, { headers: { cookie }, redirect: 'manual' });
const landing = async (...visited) => (await visit(...visited)).headers.get('location');

it('signs in only whom the provider and the list vouch for, and guards the session', async () => {
  const { url, provider, as, through, get, post } = await startWithAccounts(startApi);
  expect((await get('/api/sign-in', { token: null })).provider).toBe(new URL(provider.url).host);

  const first = await provider.signIn(url, 'ada@example.test', { next: '/p/shop01?tab=plan' });
  expect(first.location).toBe('/p/shop01?tab=plan');
  expect(first.setCookie.find((cookie) => cookie.startsWith('bloom_session='))).toMatch(
    /Max-Age=2592000; Path=\/; HttpOnly; SameSite=Lax$/,
  );
  for (const next of [
    '//elsewhere.test',
    '/\\elsewhere.test',
    '/\t/elsewhere.test',
    'https://elsewhere.test',
  ]) {
    expect((await provider.signIn(url, 'ada@example.test', { next })).location).toBe('/');
  }
  for (const [email, change, error] of [
    ['mallory@elsewhere.test', {}, 'not_allowed'],
    ['una@example.test', {}, 'unverified'],
    ['ada@example.test', { nonce: 'another' }, 'failed'],
    ['ada@example.test', { state: 'another' }, 'failed'],
    ['ada@example.test', { code_challenge: 'another' }, 'failed'],
    ['ada@example.test', { client_id: 'another' }, 'failed'],
  ]) {
    const { id, location } = await provider.signIn(url, email, { change });
    expect({ id, location }, JSON.stringify(change)).toEqual({
      id: undefined,
      location: `/sign-in?error=${error}`,
    });
  }

  // The way back works once, and only in the browser that set out.
  const { asked, callback, cookie } = await provider.authorize(url, 'eve@example.test');
  expect(asked.searchParams.get('code_challenge_method')).toBe('S256');
  expect(await landing(callback)).toBe('/sign-in?error=expired');
  expect(await landing(callback, cookie)).toBe('/');
  expect(await landing(callback, cookie)).toBe('/sign-in?error=expired');

  const [ada, bob, olga] = [await as('ada'), await as('bob'), await as('olga')];
  expect(await ada.call('GET', '/api/me')).toMatchObject({
    id: first.id,
    name: 'Ada',
    operator: false,
  });
  expect(await olga.call('GET', '/api/me')).toMatchObject({ id: 'owner', operator: true });

  const rename = (headers) =>
    through({ token: null, headers: { cookie: ada.cookie, ...headers } }).call('PATCH', '/api/me', {
      githubLogin: ' @octocat',
    });
  const proof = { 'x-csrf-token': ada.csrfToken };
  expect((await rename({})).status).toBe(403);
  expect((await rename({ 'x-csrf-token': bob.csrfToken })).status).toBe(403);
  expect((await rename({ ...proof, origin: 'https://elsewhere.test' })).status).toBe(403);
  expect((await rename({ ...proof, origin: 'null' })).status).toBe(403);
  expect(await rename({ ...proof, origin: url })).toMatchObject({
    status: 200,
    githubLogin: 'octocat',
  });

  const stream = eventsOf(await ada.send('GET', '/api/events?from=now'));
  await Promise.all([
    expect(stream.next()).rejects.toThrow('terminated'),
    ada.call('POST', '/api/sign-out'),
  ]);
  const otherBrowser = through({ token: null, headers: { cookie: first.cookie } });
  expect((await ada.call('GET', '/api/me')).status).toBe(401);
  expect((await otherBrowser.call('GET', '/api/me')).status).toBe(200);
  await (await as('ada')).call('POST', '/api/sign-out', { everywhere: true });
  expect((await otherBrowser.call('GET', '/api/me')).status).toBe(401);
  expect((await bob.call('GET', '/api/me')).status).toBe(200);

  expect((await post('/api/sign-in-links', { next: '//elsewhere.test' })).code).toBe(400);
});

it('starts a sign-in at the public address, as only that gets the cookie back', async () => {
  const BLOOM_PUBLIC_URL = 'https://bloom.example.test';
  const { url, provider } = await startWithAccounts(startApi, { BLOOM_PUBLIC_URL });
  const begun = await visit(`${url}/auth/sign-in?next=/p/shop01`);
  const moved = new URL(begun.headers.get('location'));
  expect([moved.origin, begun.headers.getSetCookie()]).toEqual([BLOOM_PUBLIC_URL, []]);
  // Only once, since a proxy may pass every request on under another name.
  expect(await landing(url + moved.pathname + moved.search)).toContain(provider.url);
  const { location } = await provider.signIn(url, 'ada@example.test', { next: '/p/shop01' });
  expect(location).toBe('/p/shop01');
});

it('signs the owner in by a link, once, and answers only to its own names', async () => {
  const { url, get, post } = await startApi({
    BLOOM_PUBLIC_URL: 'https://bloom.example.test',
    BLOOM_ALLOWED_HOSTS: 'bloom-ingress',
  });
  expect((await get('/api/sign-in', { token: null })).provider).toBeNull();
  expect(await landing(`${url}/auth/sign-in`)).toBe('/sign-in?error=no_provider');

  const link = new URL((await post('/api/sign-in-links', { next: '/credentials' })).url);
  expect(link.origin).toBe('https://bloom.example.test');
  const here = url + link.pathname + link.search;
  const visits = await Promise.all([visit(here), visit(here)]);
  expect(visits.map(({ headers }) => headers.get('location')).sort()).toEqual([
    '/credentials',
    '/sign-in?error=expired',
  ]);
  const [cookie] = visits.flatMap(({ headers }) => headers.getSetCookie());
  expect(cookie).toMatch(/^__Host-bloom_session=.*HttpOnly; Secure/);
  const headers = { cookie: cookie.split(';')[0], origin: link.origin };
  expect(await get('/api/me', { token: null, headers })).toMatchObject({ id: 'owner' });

  const statusAs = (host, path = '/api/sign-in') =>
    new Promise((resolve) => {
      request(url + path, { headers: { host } }, (answer) =>
        resolve(answer.resume().statusCode),
      ).end();
    });
  for (const host of ['Bloom.example.test', 'bloom-ingress:7420', 'localhost:7420', '[::1]:7420']) {
    expect(await statusAs(host), host).toBe(200);
  }
  for (const host of [
    'rebound.test',
    '127.0.0.1.rebound.test',
    'bloom.example.test.rebound.test',
  ]) {
    expect(await statusAs(host), host).toBe(421);
  }
  expect(await statusAs('rebound.test', '/healthz')).toBe(200);

  const tries = [];
  for (let n = 0; n < 300; n++) tries.push((await visit(`${url}/auth/link?code=${n}`)).status);
  expect([tries[0], tries.at(-1)]).toEqual([302, 429]);
});
