import { setTimeout as delay } from 'node:timers/promises';
import type { Environment } from '@bloom/settings';
import type { Logger } from 'pino';
import { exportOf, pushIntervalMs } from './destinations.ts';
import type { Metrics } from './sdk/metrics.ts';
import type { Identity } from './sdk/resource.ts';

/** A collector that is down holds up a stop for no longer. */
const FLUSH_MS = 2000;

let openMetrics: (() => Promise<Metrics>) | undefined;

/** Sets up this process's telemetry. The SDK is loaded only for what is asked for. */
export async function startTelemetry(env: Environment, identity: Identity, logger: Logger) {
  const [tracing, pushing] = [exportOf(env, 'TRACES'), exportOf(env, 'METRICS')];
  for (const { problem } of [tracing, pushing]) if (problem) logger.warn(problem);
  if (tracing.on || pushing.on) (await import('./sdk/failures.ts')).logFailedExports(logger);
  const traces = tracing.on ? (await import('./sdk/traces.ts')).openTraces(identity) : undefined;

  let metrics: Promise<Metrics> | undefined;
  const everyMs = pushing.on ? pushIntervalMs(env) : undefined;
  openMetrics = () =>
    (metrics ??= import('./sdk/metrics.ts').then((sdk) =>
      sdk.openMetrics(identity, logger, everyMs),
    ));
  if (pushing.on || env.BLOOM_OPERATIONS_PORT !== undefined) await openMetrics();

  return {
    async stop() {
      const flushed = Promise.allSettled([traces?.stop(), metrics?.then((open) => open.stop())]);
      await Promise.race([flushed, delay(FLUSH_MS, null, { ref: false })]);
    },
  };
}

/** This process's metrics, as Prometheus reads them. If nothing else began the counting, this does. */
export const scrape = async () => (await openMetrics?.())?.scrape() ?? '';
