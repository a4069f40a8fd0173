import { readEnvironment } from '@bloom/settings';
import { startNats } from '@bloom/testing';
import { afterEach, expect, it, vi } from 'vitest';
import { accountFor, invite, isAdmitted } from './accounts.ts';
import { addressFrom, admits, GOOGLE } from './allow-list.ts';
import {
  accountOfChatUser,
  chatUsersOf,
  issueLinkCode,
  redeemLinkCode,
  unlinkChatUser,
} from './chat-links.ts';

const ISSUER = 'https://id.example.test';
const listing = (BLOOM_ALLOWED_EMAILS, more = {}) =>
  readEnvironment({ BLOOM_OIDC_ISSUER: ISSUER, BLOOM_ALLOWED_EMAILS, ...more });
const person = (subject, email) => ({
  issuer: ISSUER,
  subject,
  name: null,
  ...addressFrom(ISSUER, { email }),
});

afterEach(() => vi.useRealTimers());

it.each([
  ['', 'ada@acme.test', false],
  ['ada@acme.test', 'Ada@Acme.test', true],
  [' Bob@acme.test ,\nADA@acme.test;', 'ada@acme.test', true],
  ['ada@acme.test', 'bob@acme.test', false],
  ['@acme.test', 'bob@acme.test', true],
  ['*@acme.test', 'bob@acme.test', true],
  ['acme.test', 'bob@acme.test', true],
  ['acme.test', 'bob@not-acme.test', false],
  ['acme.test', 'bob@sub.acme.test', false],
  ['acme.test', '"bob@acme.test"@other.test', false],
])('with the list %j, whether %s is admitted is %s', (list, email, admitted) => {
  expect(admits(listing(list), addressFrom(ISSUER, { email }))).toBe(admitted);
});

it("takes a Google account's domain from `hd`, and not from its address", () => {
  const admitted = (claims) => admits(listing('acme.test'), addressFrom(GOOGLE, claims));
  expect(admitted({ email: 'ada@acme.test', hd: 'acme.test' })).toBe(true);
  expect(admitted({ email: 'left-years-ago@acme.test' })).toBe(false);
});

it('requires the sandbox once accounts are on, and names a setting that is wrong', () => {
  expect(readEnvironment({}).BLOOM_SANDBOX).toBe('auto');
  expect(listing('').BLOOM_SANDBOX).toBe('required');
  expect(listing('', { BLOOM_SANDBOX: 'off' }).BLOOM_SANDBOX).toBe('off');
  for (const [variables, words] of [
    [{ BLOOM_ALLOWED_EMAILS: '*' }, '@example.com'],
    [{ BLOOM_ALLOWED_EMAILS: 'Ada <ada@acme.test>' }, '@example.com'],
    [{ BLOOM_OIDC_ISSUER: 'http://id.example.test' }, 'Use https'],
    [{ BLOOM_OIDC_ISSUER: 'id.example.test' }, 'BLOOM_OIDC_ISSUER'],
    [{ BLOOM_OIDC_CLIENT_ID: 'bloom' }, 'BLOOM_OIDC_ISSUER'],
    [{ BLOOM_SECRET_KEY: `${'k'.repeat(32)},short` }, '32 characters'],
  ]) {
    expect(() => readEnvironment(variables)).toThrow(words);
  }
});

it('keeps an account with its subject, whatever becomes of its address', async () => {
  const log = await (await startNats()).connect();
  const directory = { log, env: listing('acme.test', { BLOOM_OPERATOR_EMAIL: 'olga@home.test' }) };
  const signIn = async (...who) => (await accountFor(directory, person(...who)))?.id;

  const invited = await invite(directory, 'ada@acme.test');
  expect(await signIn('1', 'ada@acme.test')).toBe(invited.id);
  expect(await signIn('1', 'lovelace@acme.test')).toBe(invited.id);
  const namesake = await signIn('2', 'ada@acme.test');
  expect(namesake).toMatch(/^ada-/);
  expect(namesake).not.toBe(invited.id);
  expect((await invite(directory, 'ada@acme.test')).id).toBe(namesake);

  expect(await signIn('3', 'olga@home.test')).toBe('owner');
  expect(await signIn('4', 'owner@acme.test')).toMatch(/^owner-/);
  expect(await signIn('5', 'mallory@other.test')).toBeUndefined();
  await expect(invite(directory, 'mallory@other.test')).rejects.toThrow('BLOOM_ALLOWED_EMAILS');

  expect(await isAdmitted(directory, invited.id)).toBe(true);
  expect(await isAdmitted({ log, env: listing('bob@acme.test') }, invited.id)).toBe(false);
  expect(await isAdmitted({ log, env: readEnvironment({}) }, 'owner')).toBe(true);
});

it('links one chat user with a code, once, in time, and stops a guesser', async () => {
  const log = await (await startNats()).connect();
  const directory = { log, env: listing('acme.test') };
  const { id: ada } = await accountFor(directory, person('1', 'ada@acme.test'));
  const [one, two, guesser] = ['1', '2', '3'].map((user) => ({ channel: 'telegram', user }));
  const codeFor = async (account) => (await issueLinkCode(log, account)).code;
  const redeem = (who, code) => redeemLinkCode(directory, who, code);

  const code = await codeFor(ada);
  const race = await Promise.all([one, two].map((who) => redeem(who, code)));
  expect(race.map((result) => result.account ?? result.refused).sort()).toEqual([ada, 'wrong']);
  const winner = race[0].account ? one : two;
  expect(await redeem(winner, ` ${code.toLowerCase().replace('-', ' ')}\n`)).toEqual({
    account: ada,
  });
  expect(await accountOfChatUser(directory, winner)).toBe(ada);
  expect(await accountOfChatUser(directory, { ...winner, channel: 'discord' })).toBeNull();
  expect(await accountOfChatUser({ log, env: listing('') }, winner)).toBeNull();

  await redeem(winner, await codeFor('owner'));
  expect([await chatUsersOf(log, ada), await chatUsersOf(log, 'owner')]).toEqual([[], [winner]]);
  expect([await unlinkChatUser(log, winner), await unlinkChatUser(log, winner)]).toEqual([
    true,
    false,
  ]);
  expect(await accountOfChatUser(directory, winner)).toBeNull();

  const wanted = await codeFor(ada);
  const guesses = await Promise.all(
    [...'ABCDEFGH'].map((letter) => redeem(guesser, letter.repeat(10))),
  );
  expect(guesses.filter(({ refused }) => refused === 'wrong')).toHaveLength(5);
  expect((await redeem(guesser, wanted)).refused).toBe('too_many');

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 10 * 60_000 + 1 });
  expect((await redeem(one, wanted)).refused).toBe('wrong');
});
