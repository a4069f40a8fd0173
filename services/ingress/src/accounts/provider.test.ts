import { readEnvironment } from '@bloom/settings';
import { expect, it } from 'vitest';
import { startStrictProvider } from '../fixtures/strict-provider.ts';
import { IdentityProvider } from './provider.ts';

const email = 'ada@example.test';
const verified = { email, email_verified: true };

function signingIn(server, variables = {}) {
  const provider = IdentityProvider.of(readEnvironment({ ...server.env, ...variables }));
  return async () => {
    const { url, checks } = await provider.begin('https://bloom.example.test/auth/callback');
    return provider.finish(server.authorize(url), checks);
  };
}

it.each([
  ['client_secret_post', []],
  ['client_secret_basic', ['client_secret_post']],
])('signs in with a client that was registered for %s alone', async (method, refused) => {
  const server = await startStrictProvider({ method, claims: verified });
  const signIn = signingIn(server);
  expect([await signIn(), await signIn()]).toMatchObject([{ email }, { email }]);
  expect(server.refused).toEqual(refused);
});

it('names the variables when the provider refuses the secret either way', async () => {
  const server = await startStrictProvider({ claims: verified });
  const signIn = signingIn(server, { BLOOM_OIDC_CLIENT_SECRET: 'wrong' });
  await expect(signIn()).rejects.toThrow('BLOOM_OIDC_CLIENT_SECRET');
});

it.each([
  ['only the user info has the address', {}, verified],
  ['only the user info says so, as at Okta', { email }, verified],
  ['it says so in a string, as Cognito does', {}, { email, email_verified: 'true' }],
  ["Entra says that the address's domain is its tenant's", { email, xms_edov: true }, { email }],
])('takes an address as verified where %s', async (_, claims, userInfo) => {
  const signIn = signingIn(await startStrictProvider({ claims, userInfo }));
  expect(await signIn()).toMatchObject({ email, subject: 'ada' });
});

it.each([
  ['nothing says so', { email }, { email }],
  ['the token says no', { email, email_verified: false }, verified],
  ['a string says no', { email, email_verified: 'false' }, {}],
  ['Entra says no', { email, xms_edov: false }, { email }],
  ['the user info says so of no address', { email }, { email_verified: true }],
  ['there is none', { email: null }, { email: null }],
])('takes no address where %s', async (_, claims, userInfo) => {
  expect(await signingIn(await startStrictProvider({ claims, userInfo }))()).toBeNull();
});

it('gives the right issuer when the one that is set lacks its last slash', async () => {
  const server = await startStrictProvider({});
  const signIn = signingIn(server, { BLOOM_OIDC_ISSUER: server.issuer.slice(0, -1) });
  await expect(signIn()).rejects.toThrow(`set BLOOM_OIDC_ISSUER to ${server.issuer}`);
});
