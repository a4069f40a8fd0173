import { type CredentialView, JobFailure, LOCAL_OWNER } from '@bloom/contracts';
import { ownerOf } from '../ownership.ts';
import { GITHUB_TOKEN, MODEL_KEY } from './names.ts';
import { type Holder, readCredentials, type Vault } from './store.ts';

/** A project's id or, where the project may not exist yet, who asks. */
export type Whose = string | Holder;

async function holderOf({ log }: Vault, whose: Whose): Promise<Holder | null> {
  if (typeof whose !== 'string') return whose;
  const account = await ownerOf(log, whose);
  return account === null ? null : { account, project: whose };
}

async function values(vault: Vault, holder: Holder | null, use: CredentialView['use']) {
  const opened: Record<string, string> = {};
  for (const [name, value] of holder ? await readCredentials(vault, holder, use) : []) {
    // Going on without it would spend the server's credential in place of the owner's.
    if (value === null) {
      const remedy = `Give every service the BLOOM_SECRET_KEY that it was stored with, or store it again: \`bloom credential set ${name}\`.`;
      throw new JobFailure({ kind: 'setup', message: `${name} cannot be decrypted. ${remedy}` });
    }
    opened[name] = value;
  }
  return opened;
}

/** Undefined leaves it to the server's own credential, which is the operator's alone. */
export async function gitHubTokenOf(vault: Vault, whose: Whose): Promise<string | undefined> {
  const holder = await holderOf(vault, whose);
  const stored = (await values(vault, holder, 'github'))[GITHUB_TOKEN];
  if (stored || !holder || holder.account === LOCAL_OWNER) return stored;
  const message = `The project's owner has no GitHub token here. Store one: \`bloom credential set ${GITHUB_TOKEN}\`.`;
  throw new JobFailure({ kind: 'setup', message });
}

/** Undefined leaves it to the server's own key or sign-in. */
export async function modelKeyOf(vault: Vault, whose: Whose): Promise<string | undefined> {
  return (await values(vault, await holderOf(vault, whose), 'model'))[MODEL_KEY];
}

/** The variables for a project's agents, setup and verify. */
export async function variablesOf(vault: Vault, whose: Whose): Promise<Record<string, string>> {
  return values(vault, await holderOf(vault, whose), 'agents');
}

/** Everything that is stored for a project, by name, so that it can be kept out of what is written. */
export async function credentialsOf(vault: Vault, whose: Whose): Promise<Record<string, string>> {
  const holder = await holderOf(vault, whose);
  const own = ['github', 'model'] as const;
  const lists = holder
    ? await Promise.all(own.map((use) => readCredentials(vault, holder, use)))
    : [];
  // One of these that no key opens stops only the work that needs it.
  const opened = lists.flat().filter((entry): entry is [string, string] => entry[1] !== null);
  return { ...(await values(vault, holder, 'agents')), ...Object.fromEntries(opened) };
}
