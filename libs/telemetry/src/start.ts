import type { Environment } from '@bloom/settings';
import type { Logger } from 'pino';
import type { Metrics } from './sdk/metrics.ts';
import type { Identity } from './sdk/resource.ts';

let openMetrics: (() => Promise<Metrics>) | undefined;

/** Sets up this process's telemetry. The SDK is loaded only for what is configured. */
export async function startTelemetry(env: Environment, identity: Identity, logger: Logger) {
  let metrics: Promise<Metrics> | undefined;
  openMetrics = () =>
    (metrics ??= import('./sdk/metrics.ts').then((sdk) => sdk.openMetrics(identity, logger)));
  if (env.BLOOM_OPERATIONS_PORT !== undefined) await openMetrics();
  return { stop: async () => (await metrics)?.stop() };
}

/** This process's metrics, as Prometheus reads them. */
export const scrape = async () => (await openMetrics?.())?.scrape() ?? '';
