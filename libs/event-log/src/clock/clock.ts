import { setMaxListeners } from 'node:events';
import type { EventLog } from '../connection.ts';
import { follow } from '../follow.ts';
import type { Aggregates } from '../log/aggregates.ts';
import { messageOf, persist } from '../persist.ts';
import type { Running } from '../service.ts';
import { BUCKET, Entry } from './entries.ts';
import { type ClockOptions, dueAt, runRound } from './round.ts';

const RETRY_MS = 5000;

/** Keeps one timer for each aggregate, set from its entry whenever that changes. It polls nothing. */
export async function runClock(
  log: EventLog,
  aggregates: Aggregates,
  options: ClockOptions,
): Promise<Running> {
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const trying = { logger: log.logger, signal, doing: 'keep the clock' };
  const timers = new Map<string, NodeJS.Timeout>();
  const rounds = new Set<Promise<void>>();

  function schedule(aggregate: string, entry: Entry, revision: number, at: number | null): void {
    clearTimeout(timers.get(aggregate));
    if (at === null || signal.aborted) return void timers.delete(aggregate);
    const timer = setTimeout(
      () => {
        // A timer can fire a moment before the wall clock agrees.
        const now = Math.max(Date.now(), Math.min(at, Date.now() + 1000));
        const round = runRound(log, aggregates, {
          ...options,
          aggregate,
          entry,
          revision,
          now,
          signal,
        })
          .catch((error: unknown) => {
            log.logger.warn({ reason: messageOf(error), aggregate }, 'Missed a check');
            // If the round was taken, its entry has come since, and set a timer of its own.
            if (timers.get(aggregate) !== timer) return;
            schedule(aggregate, entry, revision, Date.now() + RETRY_MS);
          })
          .finally(() => rounds.delete(round));
        rounds.add(round);
      },
      Math.max(0, at - Date.now()),
    );
    timers.set(aggregate, timer);
  }

  async function watch(): Promise<void> {
    const prefix = `$KV.${BUCKET}.`;
    for await (const message of follow(log, `KV_${BUCKET}`, `${prefix}>`, { after: 0, signal })) {
      const entry = Entry.parse(message.data.length > 0 ? message.json() : {});
      const at = dueAt(entry, Date.now(), options.intervalMs);
      schedule(message.subject.slice(prefix.length), entry, message.seq, at);
    }
  }

  await persist(trying, () => log.bucket(BUCKET));
  const watching = persist(trying, watch).catch((err: unknown) => {
    if (!signal.aborted) log.logger.error({ err }, 'The clock has stopped');
  });

  return {
    async stop() {
      stopping.abort();
      for (const timer of timers.values()) clearTimeout(timer);
      await Promise.all([watching, ...rounds]);
    },
  };
}
