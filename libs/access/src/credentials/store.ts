import { aggregates, type CredentialView, RefusalError } from '@bloom/contracts';
import { type EventLog, keyedLock } from '@bloom/event-log';
import { z } from 'zod';
import { Records } from '../records.ts';
import { seal, Sealed, unseal } from './cipher.ts';
import { addKey, type KeySource, readKeys, writeKeys } from './keys.ts';
import { problemWithName, useOf } from './names.ts';

// Together they keep a store within one NATS message.
const MAX_CREDENTIALS = 50;
const MAX_VALUE_BYTES = 8192;

const Store = z.record(z.string(), Sealed.extend({ updatedAt: z.string() }));
type Store = z.infer<typeof Store>;

/** By the name of the aggregate that each belongs to, so that a project's is purged with it. */
const stores = new Records('credentials', Store);

export interface Vault {
  env: KeySource;
  log: EventLog;
}

/** An account's store or, with `project`, that project's. */
export interface Holder {
  account: string;
  project?: string;
}

const keyOf = ({ account, project }: Holder) =>
  project === undefined ? aggregates.account(account) : aggregates.project(project);
const placeOf = (store: string, name: string) => `${store} ${name}`;

const viewOf = ({ project }: Holder, name: string, updatedAt: string): CredentialView => ({
  name,
  scope: project === undefined ? 'account' : 'project',
  use: useOf(name),
  updatedAt,
});

/** Nothing may be sealed with a key that a rotation is about to drop. */
const withLock = keyedLock();

export async function setCredential(
  { env, log }: Vault,
  holder: Holder,
  name: string,
  value: string,
): Promise<CredentialView> {
  const problem = problemWithName(name);
  if (problem) throw new RefusalError('invalid', problem);
  if (Buffer.byteLength(value) > MAX_VALUE_BYTES || /[\0\ufffd]/.test(value)) {
    throw new RefusalError('invalid', `A value is UTF-8 text of at most ${MAX_VALUE_BYTES} bytes.`);
  }
  if (useOf(name) !== 'agents' && !/^[\w.-]+$/.test(value)) {
    throw new RefusalError('invalid', `Give ${name} alone, with no name, quotes or spaces.`);
  }
  const [key, updatedAt] = [keyOf(holder), new Date().toISOString()];
  await withLock(env.BLOOM_HOME, async () => {
    const sealed = seal(readKeys(env)[0] ?? addKey(env), placeOf(key, name), value);
    await stores.update(log, key, (held) => {
      const store = { ...held, [name]: { ...sealed, updatedAt } };
      if (Object.keys(store).length <= MAX_CREDENTIALS) return store;
      throw new RefusalError(
        'conflict',
        `A store holds ${MAX_CREDENTIALS} credentials. Remove one.`,
      );
    });
  });
  return viewOf(holder, name, updatedAt);
}

export async function removeCredential(log: EventLog, holder: Holder, name: string): Promise<void> {
  await stores.update(log, keyOf(holder), (held) => {
    const kept = Object.entries(held ?? {}).filter(([other]) => other !== name);
    if (held && Object.hasOwn(held, name)) return kept.length ? Object.fromEntries(kept) : null;
    const whose = holder.project === undefined ? 'account' : 'project';
    throw new RefusalError(
      'not_found',
      `The ${whose}'s store has no credential of that name. \`bloom credential list\` names them.`,
    );
  });
}

/** What is in force: the account's credentials, and over them the project's. */
async function inForce(log: EventLog, holder: Holder) {
  const holders = [{ account: holder.account }, ...(holder.project === undefined ? [] : [holder])];
  const found = new Map<string, { holder: Holder; sealed: Store[string] }>();
  for (const each of holders) {
    const store = (await stores.get(log, keyOf(each))) ?? {};
    for (const [name, sealed] of Object.entries(store)) found.set(name, { holder: each, sealed });
  }
  return [...found].map(([name, entry]) => ({ name, ...entry }));
}

export async function listCredentials(log: EventLog, holder: Holder): Promise<CredentialView[]> {
  return (await inForce(log, holder))
    .map((entry) => viewOf(entry.holder, entry.name, entry.sealed.updatedAt))
    .sort((one, other) => one.name.localeCompare(other.name));
}

/** The values in force that have this use. One that no key opens is null. */
export async function readCredentials(
  { env, log }: Vault,
  holder: Holder,
  use: CredentialView['use'],
): Promise<[string, string | null][]> {
  // A rotation may add a key, or drop one, while the store is read.
  const before = readKeys(env);
  const wanted = (await inForce(log, holder)).filter(({ name }) => useOf(name) === use);
  const keys = [...before, ...readKeys(env)];
  return wanted.map(({ name, holder, sealed }) => [
    name,
    unseal(keys, placeOf(keyOf(holder), name), sealed),
  ]);
}

const SOLE = 'value';
const opened = (keys: string[], key: string, store: Store | null) =>
  (store?.[SOLE] && unseal(keys, placeOf(key, SOLE), store[SOLE])) ?? undefined;

/** A secret of Bloom's own, in a store to itself, so that a rotation takes it along. */
export async function readSealed({ env, log }: Vault, key: string): Promise<string | undefined> {
  const before = readKeys(env);
  const store = await stores.get(log, key);
  return opened([...before, ...readKeys(env)], key, store);
}

/** `change` is given nothing where there is no value, or none that a key opens. */
export async function replaceSealed(
  { env, log }: Vault,
  key: string,
  change: (old?: string) => string,
): Promise<string> {
  let value = '';
  await withLock(env.BLOOM_HOME, () =>
    stores.update(log, key, (held) => {
      const old = opened(readKeys(env), key, held);
      value = change(old);
      if (value === old) return held;
      const sealed = seal(readKeys(env)[0] ?? addKey(env), placeOf(key, SOLE), value);
      return { [SOLE]: { ...sealed, updatedAt: new Date().toISOString() } };
    }),
  );
  return value;
}

/**
 * Seals everything again with the first key, which for a key file is a new one. The older keys
 * stay in the file until the end, so a crash on the way loses nothing.
 */
export function rotateKey({ env, log }: Vault) {
  return withLock(env.BLOOM_HOME, async () => {
    const keptIn = env.BLOOM_SECRET_KEY ? ('variable' as const) : ('file' as const);
    const newest = (keptIn === 'variable' && readKeys(env)[0]) || addKey(env);
    const keys = readKeys(env);
    const counts = { credentials: 0, unreadable: 0 };
    for (const key of (await stores.startingWith(log, '')).keys()) {
      const store = await stores.update(log, key, (held) => held && resealed(held, key));
      for (const [name, sealed] of Object.entries(store ?? {})) {
        const opens = unseal([newest], placeOf(key, name), sealed) !== null;
        counts[opens ? 'credentials' : 'unreadable']++;
      }
    }
    if (keptIn === 'file') writeKeys(env, [newest]);
    return { ...counts, keptIn };

    function resealed(store: Store, key: string): Store {
      const entries = Object.entries(store).map(([name, old]): [string, Store[string]] => {
        const value = unseal(keys, placeOf(key, name), old);
        return [
          name,
          value === null ? old : { ...old, ...seal(newest, placeOf(key, name), value) },
        ];
      });
      return Object.fromEntries(entries);
    }
  });
}
