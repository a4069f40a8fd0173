import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { aggregates } from '@bloom/contracts';
import { readEnvironment } from '@bloom/settings';
import { scratchFolder, startNats } from '@bloom/testing';
import { expect, it } from 'vitest';
import { listCredentials, removeCredential, rotateKey, setCredential } from './store.ts';
import { gitHubTokenOf, modelKeyOf, variablesOf } from './supply.ts';

const ADA = { account: 'ada' };
const SHOP = { account: 'ada', project: 'shop01' };

async function openVault(variables = {}) {
  const [log, home] = [await (await startNats()).connect(), scratchFolder()];
  const withEnv = (more) => ({ log, env: readEnvironment({ BLOOM_HOME: home, ...more }) });
  return { log, keyFile: join(home, 'secret-key'), vault: withEnv(variables), withEnv };
}

it("lays a project's store over its account's, and keeps each use apart", async () => {
  const { vault, log } = await openVault();
  await expect(gitHubTokenOf(vault, SHOP)).rejects.toThrow('bloom credential set GITHUB_TOKEN');
  expect(await gitHubTokenOf(vault, { account: 'owner' })).toBeUndefined();

  const names = ['GITHUB_TOKEN', 'ANTHROPIC_API_KEY', 'NPM_TOKEN', 'PEM'];
  await Promise.all(names.map((name) => setCredential(vault, ADA, name, `ada-${name}`)));
  await setCredential(vault, SHOP, 'PEM', 'línea 1\nline 2');
  await setCredential(vault, SHOP, 'GITHUB_TOKEN', 'shop-token');

  expect(await variablesOf(vault, SHOP)).toEqual({
    NPM_TOKEN: 'ada-NPM_TOKEN',
    PEM: 'línea 1\nline 2',
  });
  expect(await modelKeyOf(vault, SHOP)).toBe('ada-ANTHROPIC_API_KEY');
  expect(await gitHubTokenOf(vault, SHOP)).toBe('shop-token');
  expect(await variablesOf(vault, { account: 'bob' })).toEqual({});

  await removeCredential(log, SHOP, 'GITHUB_TOKEN');
  await expect(removeCredential(log, SHOP, 'NPM_TOKEN')).rejects.toThrow("project's store has no");
  expect(
    (await listCredentials(log, SHOP)).map(({ name, scope, use }) => `${name} ${scope} ${use}`),
  ).toEqual([
    'ANTHROPIC_API_KEY account model',
    'GITHUB_TOKEN account github',
    'NPM_TOKEN account agents',
    'PEM project agents',
  ]);

  const bucket = await log.bucket('credentials');
  await bucket.put(aggregates.account('bob'), (await bucket.get(aggregates.account('ada'))).value);
  await expect(modelKeyOf(vault, { account: 'bob' })).rejects.toThrow('cannot be decrypted');

  for (const [name, value, words] of [
    ['LD_PRELOAD', 'x', 'cannot be stored'],
    ['ANTHROPIC_BASE_URL', 'x', 'cannot be stored'],
    ['GH_TOKEN', 'x', 'as GITHUB_TOKEN'],
    ['__proto__', 'x', 'capitals'],
    ['GITHUB_TOKEN', 'GITHUB_TOKEN="abc"', 'alone'],
    ['BIG', 'é'.repeat(4097), '8192 bytes'],
    ['WIDE', 'a\0b\0', 'UTF-8'],
  ]) {
    await expect(setCredential(vault, ADA, name, value)).rejects.toThrow(words);
  }

  const fill = (n) => setCredential(vault, { account: 'full' }, `V${n}`, 'x'.repeat(8192));
  for (let n = 0; n < 50; n++) await fill(n);
  await expect(fill(50)).rejects.toThrow('holds 50');
});

it('rotates a key file, and moves from it to BLOOM_SECRET_KEY, losing nothing', async () => {
  const { vault, keyFile, withEnv } = await openVault();
  await setCredential(vault, ADA, 'A', 'first');
  const old = readFileSync(keyFile, 'utf8');
  expect(statSync(keyFile).mode & 0o777).toBe(0o600);

  const [rotated] = await Promise.all([
    rotateKey(vault),
    setCredential(vault, SHOP, 'B', 'second'),
  ]);
  expect(rotated).toEqual({ credentials: 1, unreadable: 0, keptIn: 'file' });
  const made = readFileSync(keyFile, 'utf8');
  expect(made).toMatch(/^[0-9a-f]{64}\n$/);
  await expect(variablesOf(withEnv({ BLOOM_SECRET_KEY: old }), SHOP)).rejects.toThrow(
    'BLOOM_SECRET_KEY',
  );

  const next = 'n'.repeat(40);
  expect(await rotateKey(withEnv({ BLOOM_SECRET_KEY: next }))).toMatchObject({ unreadable: 2 });
  const both = withEnv({ BLOOM_SECRET_KEY: `${next}, ${made}` });
  expect(await rotateKey(both)).toEqual({ credentials: 2, unreadable: 0, keptIn: 'variable' });
  expect(await variablesOf(withEnv({ BLOOM_SECRET_KEY: next }), SHOP)).toEqual({
    A: 'first',
    B: 'second',
  });
});

it('makes no key where the services may be on several machines', async () => {
  const { vault } = await openVault({ BLOOM_NATS_URL: 'nats://127.0.0.1:1' });
  await expect(setCredential(vault, ADA, 'A', 'value')).rejects.toThrow('no BLOOM_SECRET_KEY');
});
