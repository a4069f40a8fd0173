import { keysOf } from '../keys.ts';
import { BUCKET, readChecks } from '../clock/entries.ts';
import type { EventLog } from '../connection.ts';
import { messageOf, persist } from '../persist.ts';
import type { Running } from '../service.ts';
import type { Aggregates } from './aggregates.ts';
import { followLog, logEnd } from './commits.ts';

export type StateListener = (aggregate: string, state: unknown) => void;

/** Gives `listener` the state of each aggregate whose clock runs, and of any other at each commit. */
export function watchStates(
  log: EventLog,
  aggregates: Aggregates,
  listener: StateListener,
): Running {
  const stopping = new AbortController();
  const { signal } = stopping;
  const trying = { logger: log.logger, signal, doing: 'watch the states' };

  async function tell(aggregate: string, position: number): Promise<void> {
    const read = async () => {
      const folded = await aggregates.get(aggregate);
      await folded.catchUp(position);
      listener(aggregate, folded.state);
    };
    await persist(trying, read).catch((error: unknown) => {
      signal.throwIfAborted();
      log.logger.warn({ reason: messageOf(error), aggregate }, 'Could not read a state');
    });
  }

  async function watch(): Promise<void> {
    const { position: after } = await logEnd(log);
    for (const aggregate of await keysOf(log, BUCKET)) {
      if (signal.aborted) return;
      if ((await readChecks(log, aggregate)).nextCheck) await tell(aggregate, after);
    }
    for await (const { aggregate, position } of followLog(log, { after, signal }))
      await tell(aggregate, position);
  }

  const watching = persist(trying, watch).catch((err: unknown) => {
    if (!signal.aborted) log.logger.error({ err }, 'Stopped watching the states');
  });
  return {
    async stop() {
      stopping.abort();
      await watching;
    },
  };
}
