import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { processTable } from './table.ts';

/** Names one process for ever, which a pid alone does not. */
export const ProcessIdentity = z.object({ pid: z.int().positive(), startedAt: z.string() });
export type ProcessIdentity = z.infer<typeof ProcessIdentity>;

const KILL_DEADLINE_MS = 10_000;

/** Null if no living process has this pid. */
export function identify(pid: number): ProcessIdentity | null {
  const entry = processTable.findNow(pid);
  return entry && { pid, startedAt: entry.startedAt };
}

export const isRunning = ({ pid, startedAt }: ProcessIdentity) =>
  identify(pid)?.startedAt === startedAt;

/** Asks it to stop, kills it after `graceMs`, and resolves once it is gone. Its children stay. */
export function endProcess(identity: ProcessIdentity, graceMs = 5000): Promise<void> {
  const living = async () =>
    (await processTable.find(identity.pid))?.startedAt === identity.startedAt ? [identity] : [];
  return endAll(living, { graceMs });
}

/** Ends whatever `living` names, asking it again and again, since the dying may still fork. */
export async function endAll(
  living: () => Promise<ProcessIdentity[]>,
  { graceMs, spare }: { graceMs: number; /** Is only ever killed, never asked. */ spare?: number },
): Promise<void> {
  const asked = new Set([spare]);
  for (let waited = 0, pause = 2; ; waited += pause, pause = Math.min(pause * 2, 100)) {
    const pids = (await living()).map(({ pid }) => pid);
    if (pids.length === 0) return;
    if (waited > graceMs + KILL_DEADLINE_MS) {
      throw new Error(`Could not end these processes: ${pids.join(', ')}. End them by hand.`);
    }
    for (const pid of pids) {
      if (waited >= graceMs) signal(pid, 'SIGKILL');
      else if (!asked.has(pid)) signal(pid, 'SIGTERM');
      asked.add(pid);
    }
    await delay(pause);
  }
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    // Gone already; or not ours to end, which the deadline reports.
    if (!['ESRCH', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}
