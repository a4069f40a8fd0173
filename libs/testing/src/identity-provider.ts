import { onTestFinished } from 'vitest';
import { freePort } from './ports.ts';

const USERS = [
  ...['Ada', 'Bob', 'Eve', 'Olga'].map((name) => ({
    name,
    email: `${name.toLowerCase()}@example.test`,
  })),
  { name: 'Mallory', email: 'mallory@elsewhere.test' },
  { name: 'Una', email: 'una@example.test', email_verified: false },
];

const cookiesOf = (response) =>
  response.headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .filter((cookie) => !cookie.endsWith('='))
    .join('; ');

/**
 * A stand-in for Google's sign-in, from `emulate`, which ends with the test. Give Bloom its `env`.
 * It admits ada@, bob@ and eve@example.test, and olga@example.test as the operator. It refuses
 * mallory@elsewhere.test, and una@example.test, whose address is not verified. In a browser, click
 * the button that holds the address. `outside(url)` gives the address by which Bloom is to know it.
 */
export async function startIdentityProvider({ outside = (url) => url } = {}) {
  const { createEmulator } = await import('emulate');
  // The emulator writes its port into its issuer, so it cannot be left to pick one.
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const issuer = outside(url);
  const seed = { google: { users: USERS } };
  const emulator = await createEmulator({ service: 'google', port, baseUrl: issuer, seed });
  onTestFinished(() => emulator.close());

  /** Goes as far as Bloom's callback, without calling it. `change` alters what the provider is asked. */
  async function authorize(bloom, email, { next = '/', change = {} } = {}) {
    const start = `${bloom}/auth/sign-in?${new URLSearchParams({ next })}`;
    let begun = await fetch(start, { redirect: 'manual' });
    // Bloom first sends a browser to its public address, which here is the same server.
    const moved = new URL(begun.headers.get('location'), bloom);
    if (moved.pathname === '/auth/sign-in') {
      begun = await fetch(bloom + moved.pathname + moved.search, { redirect: 'manual' });
    }
    const asked = new URL(begun.headers.get('location'), bloom);
    if (asked.origin !== issuer) throw new Error(`Bloom sent the browser to ${asked}`);
    const form = { ...Object.fromEntries(asked.searchParams), email, ...change };
    const chosen = await fetch(`${url}/o/oauth2/v2/auth/callback`, {
      method: 'POST',
      body: new URLSearchParams(form),
      redirect: 'manual',
    });
    const { pathname, search } = new URL(chosen.headers.get('location'));
    return { asked, callback: bloom + pathname + search, cookie: cookiesOf(begun) };
  }

  /** Signs in as a browser would. Where Bloom refuses, `location` says why and there is no `id`. */
  async function signIn(bloom, email, options = {}) {
    const { callback, cookie: begun } = await authorize(bloom, email, options);
    const back = await fetch(callback, { headers: { cookie: begun }, redirect: 'manual' });
    const cookie = cookiesOf(back);
    const { id, csrfToken } = await (
      await fetch(`${bloom}/api/me`, { headers: { cookie } })
    ).json();
    const [location, setCookie] = [back.headers.get('location'), back.headers.getSetCookie()];
    return { id, cookie, csrfToken, location, setCookie };
  }

  const env = {
    BLOOM_OIDC_ISSUER: issuer,
    BLOOM_OIDC_CLIENT_ID: 'bloom',
    BLOOM_OIDC_CLIENT_SECRET: 'a-client-secret-for-tests',
    BLOOM_ALLOWED_EMAILS: '@example.test',
    BLOOM_OPERATOR_EMAIL: 'olga@example.test',
  };
  return { url, env, authorize, signIn };
}
