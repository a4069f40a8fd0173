import { setMaxListeners } from 'node:events';
import type { EventLog } from '../connection.ts';
import { follow } from '../follow.ts';
import type { Aggregates } from '../log/aggregates.ts';
import { messageOf, persist } from '../persist.ts';
import type { Running } from '../service.ts';
import { BUCKET, Entry, swap, SWEEP, Sweep } from './entries.ts';
import { Sweeper } from './resting.ts';
import { type ClockOptions, dueAt, isDue, runRound } from './round.ts';

const RETRY_MS = 5000;

/**
 * Keeps one timer for each aggregate, and one for all that rest. Each is set from its entry whenever
 * that changes. It polls nothing.
 */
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

  const resting = new Set<string>();
  const sweeper = new Sweeper(log, aggregates);
  let sweep = { ...Sweep.parse({}), revision: 0 };

  function schedule(name: string, at: number | null, run: (now: number) => Promise<void>): void {
    clearTimeout(timers.get(name));
    if (at === null || signal.aborted) return void timers.delete(name);
    const timer = setTimeout(
      () => {
        // A timer can fire a moment before the wall clock agrees.
        const round = run(Math.max(Date.now(), Math.min(at, Date.now() + 1000)))
          .catch((error: unknown) => {
            log.logger.warn({ reason: messageOf(error), aggregate: name }, 'Missed a check');
            // If the round was taken, its entry has come since, and set a timer of its own.
            if (timers.get(name) === timer) schedule(name, Date.now() + RETRY_MS, run);
          })
          .finally(() => rounds.delete(round));
        rounds.add(round);
      },
      Math.max(0, at - Date.now()),
    );
    timers.set(name, timer);
  }

  function scheduleSweep(): void {
    const { next, revision } = sweep;
    const at = isDue(next, Date.now(), options.intervalMs) ? Date.now() : next;
    schedule(SWEEP, resting.size > 0 ? at : null, async (now) => {
      if (await swap(log, SWEEP, { last: now, next: now + options.intervalMs }, revision))
        await sweeper.sweep([...resting], options.tick(), signal);
    });
  }

  function hear(name: string, stored: unknown, revision: number): void {
    if (name === SWEEP) return void (sweep = { ...Sweep.parse(stored), revision });
    const entry = Entry.parse(stored);
    schedule(name, dueAt(entry, Date.now(), options.intervalMs), (now) =>
      runRound(log, aggregates, { ...options, aggregate: name, entry, revision, now, signal }),
    );
    if (entry.resting) resting.add(name);
    else resting.delete(name);
  }

  async function watch(): Promise<void> {
    const prefix = `$KV.${BUCKET}.`;
    for await (const message of follow(log, `KV_${BUCKET}`, `${prefix}>`, { after: 0, signal })) {
      const stored = message.data.length > 0 ? message.json() : {};
      hear(message.subject.slice(prefix.length), stored, message.seq);
      // A sweep that is overdue at a start must know of all that rest.
      if (message.info.pending === 0) scheduleSweep();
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
