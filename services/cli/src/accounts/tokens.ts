import { MAX_TOKEN_DAYS } from '@bloom/contracts';
import { connect } from '../client/index.ts';
import { print, table, tell, UsageError } from '../terminal/index.ts';

function readDays(typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  const days = Number(/^(\d+) ?(d|days?)?$/i.exec(typed.trim())?.[1]);
  if (days >= 1 && days <= MAX_TOKEN_DAYS) return days;
  throw new UsageError(
    `--expires takes a number of days from 1 to ${MAX_TOKEN_DAYS}, not "${typed}".`,
  );
}

export async function create(
  given: string | undefined,
  options: { readOnly?: boolean; expires?: string },
) {
  const expiresInDays = readDays(options.expires);
  const name = given ?? `token-${crypto.randomUUID().slice(0, 6)}`;
  const made = await (
    await connect()
  ).call('createToken', { body: { name, readOnly: options.readOnly, expiresInDays } });
  tell(`Keep the token "${made.name}" now: it is not shown again.`);
  print(made, made.token);
}

export async function list(): Promise<void> {
  const tokens = await (await connect()).all('listTokens', {});
  const rows = tokens.map(({ name, readOnly, createdAt, lastUsedAt, expiresAt }) => [
    name,
    readOnly ? 'read' : 'read and write',
    createdAt.slice(0, 10),
    lastUsedAt?.slice(0, 10) ?? '-',
    expiresAt?.slice(0, 10) ?? 'never',
  ]);
  const none = 'You have no tokens. `bloom token create` makes one.';
  print(
    tokens,
    rows.length ? table([['NAME', 'MAY', 'MADE', 'LAST USED', 'EXPIRES'], ...rows]) : none,
  );
}

export async function revoke(name: string): Promise<void> {
  await (await connect()).call('revokeToken', { name });
  print({ name, revoked: true }, `Revoked "${name}".`);
}
