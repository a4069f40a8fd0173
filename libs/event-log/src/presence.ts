import type { ServiceName } from './buckets.ts';
import type { EventLog } from './connection.ts';
import { follow } from './follow.ts';
import { messageOf, persist } from './persist.ts';
import type { Running } from './service.ts';
import { Silences } from './silences.ts';

const BEAT_MS = 3000;
const PREFIX = '$KV.hosts.';

/** Says, every few seconds, that this service of a host is there. Call it before taking any job. */
export async function announcePresence(
  log: EventLog,
  host: string,
  service: ServiceName,
): Promise<Running> {
  const beat = async () => (await log.bucket('hosts')).put(`${host}.${service}`, '{}');
  await persist({ logger: log.logger, doing: 'announce this host' }, beat);
  const beating = setInterval(() => {
    if (!log.connected) return;
    beat().catch((error: unknown) =>
      log.logger.warn({ reason: messageOf(error) }, 'Missed a beat'),
    );
  }, BEAT_MS);
  return { stop: () => Promise.resolve(clearInterval(beating)) };
}

export interface Presence extends Running {
  /** The hosts on which either service has been silent for too long. */
  lost(): string[];
}

export async function watchPresence(log: EventLog, lostAfterMs: number): Promise<Presence> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const trying = { logger: log.logger, signal, doing: 'watch the hosts' };
  const silences = new Silences();

  await persist(trying, () => log.bucket('hosts'));
  const watching = persist(trying, async () => {
    for await (const { subject } of follow(log, 'KV_hosts', `${PREFIX}>`, { after: 0, signal })) {
      silences.hear(subject.slice(PREFIX.length), performance.now());
    }
  }).catch((err: unknown) => {
    if (!signal.aborted) log.logger.error({ err }, 'No longer watching the hosts');
  });

  return {
    lost: () => [
      ...new Set(silences.longerThan(lostAfterMs).map((key) => key.replace(/\..*/, ''))),
    ],
    async stop() {
      stopping.abort();
      await watching;
    },
  };
}
