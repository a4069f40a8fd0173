import { ChannelName, type ChatUser } from '@bloom/contracts';
import { connect } from '../client/index.ts';
import { CliError, print, table, tell, UsageError } from '../terminal/index.ts';

const describe = ({ channel, user, name }: ChatUser) =>
  `${channel} ${user}${name ? ` (${name})` : ''}`;

export async function account({ github }: { github?: string | false }): Promise<void> {
  const client = await connect();
  const me = await (github === undefined
    ? client.call('getMe', {})
    : client.call('changeMe', { body: { githubLogin: github || null } }));
  const rows = [
    ['Account', me.operator ? `${me.id} (the operator)` : me.id],
    ['Name', me.name],
    ['Email', me.email],
    ['GitHub', me.githubLogin],
    ...me.chatUsers.map((who) => ['Chat', describe(who)]),
  ];
  print(me, table(rows.filter(([, value]) => value)));
}

export async function signOut(): Promise<void> {
  await (await connect()).call('signOut', { body: { everywhere: true } });
  print({ signedOut: true }, 'Every browser is signed out. Tokens work until they are revoked.');
}

export async function link(): Promise<void> {
  const made = await (await connect()).call('createLinkCode', {});
  print(made, made.code);
  tell(
    `Within ten minutes, send Bloom's bot "/link ${made.code}" (in Slack, "/bloom link ${made.code}").`,
  );
}

export async function unlink(named: string, id: string | undefined): Promise<void> {
  const channel = ChannelName.safeParse(named.toLowerCase()).data;
  if (!channel) throw new UsageError(`Name a channel: ${ChannelName.options.join(', ')}.`);
  const client = await connect();
  const { chatUsers } = await client.call('getMe', {});
  const going = chatUsers.filter((who) => who.channel === channel && who.user === (id ?? who.user));
  if (going.length === 0) {
    throw new CliError(
      `No such ${channel} user is linked. \`bloom account\` lists those that are.`,
    );
  }
  for (const { user } of going) await client.call('unlinkChatUser', { channel, user });
  print(going, going.map((who) => `Unlinked ${describe(who)}.`).join('\n'));
}
