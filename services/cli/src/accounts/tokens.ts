import { connect } from '../client/index.ts';
import { print, table, tell } from '../terminal/index.ts';

export async function create(given: string | undefined, options: { readOnly?: boolean }) {
  const name = given ?? `token-${crypto.randomUUID().slice(0, 6)}`;
  const made = await (
    await connect()
  ).call('createToken', { body: { name, readOnly: options.readOnly } });
  tell(`Keep the token "${made.name}" now: it is not shown again.`);
  print(made, made.token);
}

export async function list(): Promise<void> {
  const tokens = await (await connect()).all('listTokens', {});
  const rows = tokens.map(({ name, readOnly, createdAt }) => [
    name,
    readOnly ? 'read' : 'read and write',
    createdAt.slice(0, 10),
  ]);
  const none = 'You have no tokens. `bloom token create` makes one.';
  print(tokens, rows.length ? table([['NAME', 'MAY', 'MADE'], ...rows]) : none);
}

export async function revoke(name: string): Promise<void> {
  await (await connect()).call('revokeToken', { name });
  print({ name, revoked: true }, `Revoked "${name}".`);
}
