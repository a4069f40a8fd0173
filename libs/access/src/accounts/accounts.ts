import { randomUUID } from 'node:crypto';
import { ChatUser, LOCAL_OWNER, Profile, RefusalError, slug, token } from '@bloom/contracts';
import type { EventLog } from '@bloom/event-log';
import { z } from 'zod';
import { Records } from '../records.ts';
import { type Address, admits, type AllowList, domainOf } from './allow-list.ts';

const Account = Profile.extend({
  id: z.string(),
  domain: z.string().nullable(),
  /** Who signs in as it. Null for an account that was invited, and has not yet signed in. */
  subject: z.string().nullable(),
  /** Those that were linked to it. The links themselves say which still are. */
  chatUsers: z.array(ChatUser),
});
export type Account = z.infer<typeof Account>;

export interface Directory {
  env: AllowList;
  log: EventLog;
}

/** What a provider has vouched for. */
export interface Identity extends Address {
  issuer: string;
  subject: string;
  name: string | null;
}

// In KV and not in the log, since an address must be removable.
const accounts = new Records('accounts', Account);
/** From a provider's subject, or an address, to an account's id. */
const index = new Records('account-index', z.string());
const byEmail = (email: string) => `email.${token(email, 32)}`;

const blank = (id: string): Account => ({
  id,
  email: null,
  name: null,
  githubLogin: null,
  domain: null,
  subject: null,
  chatUsers: [],
});

/** Readable, as the log and the conversation name people by it. */
const newId = (email: string) =>
  `${slug(email.split('@', 1).join(), 20)}-${token(randomUUID(), 8)}`;

/** The operator's exists from the start. */
export async function findAccount(log: EventLog, id: string): Promise<Account | null> {
  return (await accounts.get(log, token(id))) ?? (id === LOCAL_OWNER ? blank(id) : null);
}

/** What to call an account before other people. */
export async function nameOfAccount(log: EventLog, id: string): Promise<string> {
  const found = await findAccount(log, id);
  return found?.name ?? found?.email ?? id;
}

export const changeAccount = (
  log: EventLog,
  id: string,
  change: (account: Account) => Partial<Account>,
): Promise<Account> =>
  accounts.update(log, token(id), (stored) => {
    const account = stored ?? blank(id);
    return { ...account, ...change(account) };
  });

/** Asked at every use, so that taking someone off the list ends their sessions, tokens and chats. */
export async function isAdmitted({ env, log }: Directory, id: string): Promise<boolean> {
  if (id === LOCAL_OWNER) return true;
  const account = await findAccount(log, id);
  return account?.email ? admits(env, { email: account.email, domain: account.domain }) : false;
}

export async function findAccountByEmail({ env, log }: Directory, email: string) {
  const id =
    email === env.BLOOM_OPERATOR_EMAIL ? LOCAL_OWNER : await index.get(log, byEmail(email));
  return id === null ? null : findAccount(log, id);
}

/** The account of an address. If it has none, one is kept for its first sign-in. */
export async function invite(directory: Directory, email: string): Promise<Account> {
  const { env, log } = directory;
  const known = await findAccountByEmail(directory, email);
  if (known) return known;
  if (!admits(env, { email, domain: domainOf(email) })) {
    const remedy = env.BLOOM_OIDC_ISSUER
      ? 'Its operator can add the address to BLOOM_ALLOWED_EMAILS.'
      : 'It has one owner until BLOOM_OIDC_ISSUER is set.';
    throw new RefusalError('invalid', `${email} cannot sign in to this Bloom. ${remedy}`);
  }
  const id = await index.update(log, byEmail(email), (taken) => taken ?? newId(email));
  return changeAccount(log, id, () => ({ email }));
}

/**
 * Null for someone whom the list does not admit. An account follows its subject and not its
 * address, which may change, or pass to another person.
 */
export async function accountFor(directory: Directory, who: Identity): Promise<Account | null> {
  const { env, log } = directory;
  if (!admits(env, who)) return null;
  const { email, domain, name } = who;
  const subject = token(`${who.issuer} ${who.subject}`, 32);
  if (email === env.BLOOM_OPERATOR_EMAIL) {
    return changeAccount(log, LOCAL_OWNER, () => ({ email, name }));
  }
  const invited = await findAccountByEmail(directory, email);
  const fresh = invited && invited.subject === null ? invited.id : newId(email);
  const id = await index.update(log, `subject.${subject}`, (taken) => taken ?? fresh);
  const account = await changeAccount(log, id, () => ({ email, domain, name, subject }));
  await index.put(log, byEmail(email), id);
  return account;
}
