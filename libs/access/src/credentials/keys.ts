import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { RefusalError } from '@bloom/contracts';
import { type Environment, homeLayout } from '@bloom/settings';
import { newSecret } from '../secrets.ts';

export type KeySource = Pick<Environment, 'BLOOM_HOME' | 'BLOOM_SECRET_KEY' | 'BLOOM_NATS_URL'>;

/** The first encrypts, and any decrypts. Read at each use, so that a rotation needs no restart. */
export function readKeys(env: KeySource): string[] {
  const file = homeLayout(env.BLOOM_HOME).secretKey;
  const text = env.BLOOM_SECRET_KEY ?? (existsSync(file) ? readFileSync(file, 'utf8') : '');
  return text.match(/[^\s,]+/g) ?? [];
}

export function writeKeys(env: KeySource, keys: string[]): void {
  const file = homeLayout(env.BLOOM_HOME).secretKey;
  mkdirSync(env.BLOOM_HOME, { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.new`, `${keys.join('\n')}\n`, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}

/** Puts a new key first in the key file. */
export function addKey(env: KeySource): string {
  // The other services may be on other machines, and this disk may not outlast the store.
  if (env.BLOOM_NATS_URL) {
    const remedy =
      'Give ingress, agent-runner and git-worker the same one: `openssl rand -hex 32`.';
    throw new RefusalError('conflict', `This Bloom has no BLOOM_SECRET_KEY. ${remedy}`);
  }
  const key = newSecret();
  writeKeys(env, [key, ...readKeys(env)]);
  return key;
}
