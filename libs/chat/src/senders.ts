import { accountOfChatUser } from '@bloom/access';
import { LOCAL_OWNER } from '@bloom/contracts';
import type { ServiceContext } from '@bloom/event-log';
import type { OpenChannel } from './channels.ts';

/** The account that a chat user acts as: the linked one, or the operator's if allow-listed. */
export async function accountOfSender(
  context: ServiceContext,
  { name: channel, allowedUsers }: OpenChannel,
  user: string,
): Promise<string | null> {
  const linked = await accountOfChatUser(context, { channel, user });
  return linked ?? (allowedUsers.includes(user) ? LOCAL_OWNER : null);
}
