import { runClock } from './clock/clock.ts';
import type { ClockOptions } from './clock/round.ts';
import type { EventLog } from './connection.ts';
import { runPartitions } from './inbox/partitions.ts';
import { Aggregates, type Rules } from './log/aggregates.ts';
import { runRelay } from './log/relay.ts';
import { type StateListener, watchStates } from './log/watch-states.ts';
import { observeStreams } from './observing/gauges.ts';
import { raiseReplicas } from './replication.ts';
import { type Running, together } from './service.ts';

/**
 * Takes INBOX to LOG and LOG to JOBS under these rules and, given `clock`, ticks and probes. Any
 * number of replicas may run it.
 */
export async function orchestrate(
  log: EventLog,
  rules: Rules,
  clock?: ClockOptions,
  onState?: StateListener,
): Promise<Running> {
  const aggregates = new Aggregates(log, rules);
  const parts = await Promise.all([
    runPartitions(log, aggregates),
    runRelay(log, aggregates, clock?.intervalMs ?? 0),
  ]);
  const ticking = clock ? [await runClock(log, aggregates, clock)] : [];
  const watching = onState ? [watchStates(log, aggregates, onState)] : [];
  return together([...parts, ...ticking, ...watching, observeStreams(log), raiseReplicas(log)]);
}
