import { channelSetups } from '@bloom/chat';
import type { Environment } from '@bloom/settings';
import type { Finding } from '../running/checks.ts';

/** `bloom doctor` on the chat services. It asks them nothing: a refused token shows in the log. */
export function checkChat(env: Environment): Finding {
  const setups = channelSetups(env);
  const faults = setups.flatMap(({ fault }) => fault || []);
  if (faults.length > 0) return { status: 'warning', detail: faults.join('\n') };
  const ways = setups.flatMap(({ way }) => way ?? []);
  return { status: 'ok', detail: ways.length > 0 ? `${ways.join(', ')}.` : 'None is set up.' };
}
