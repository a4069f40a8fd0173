import { randomUUID } from 'node:crypto';
import { RefusalError, token } from '@bloom/contracts';
import { type EventLog, ttlOf } from '@bloom/event-log';
import { z } from 'zod';
import { Records } from '../records.ts';

const MOST = 6;
const MINUTE_MS = 60_000;
const WINDOW_MINUTES = ttlOf('mcp-starts') / MINUTE_MS;

const Start = z.object({ request: z.string(), key: z.string(), at: z.number() });
const starts = new Records('mcp-starts', z.array(Start));

/**
 * Counts a workspace that an account's MCP clients or agents are about to start, and gives its command's key.
 * The same request gets the same key, and is counted once, whichever replica it reaches.
 */
export async function reserveStart(
  log: EventLog,
  account: string,
  wanted: string,
  now = Date.now(),
): Promise<{ key: string; repeated: boolean }> {
  const fresh = { request: token(wanted, 32), key: `mcp-${randomUUID()}`, at: now };
  const isSame = ({ request }: typeof fresh) => request === fresh.request;
  const minutesLeft = (at: number) => WINDOW_MINUTES - (now - at) / MINUTE_MS;

  const counted = await starts.update(log, token(account), (held) => {
    const recent = (held ?? []).filter(({ at }) => minutesLeft(at) > 0);
    if (recent.some(isSame)) return recent;
    if (recent.length < MOST) return [...recent, fresh];
    const wait = Math.ceil(minutesLeft(Math.min(...recent.map(({ at }) => at))));
    throw new RefusalError(
      'conflict',
      `MCP clients and agents may start ${MOST} workspaces in ${WINDOW_MINUTES} minutes. Try again in ${wait} min, or have the owner start it in the dashboard, which has no limit.`,
    );
  });
  const { key } = counted.find(isSame) ?? fresh;
  return { key, repeated: key !== fresh.key };
}

/** A start that was refused does not count. */
export async function releaseStart(log: EventLog, account: string, key: string): Promise<void> {
  await starts.update(log, token(account), (held) => held && held.filter((s) => s.key !== key));
}
