import type { Environment } from '@bloom/settings';
import { observe, serveOperations, startTelemetry } from '@bloom/telemetry';
import { CliError, EXIT } from '../terminal/errors.ts';
import type { Lifetime } from './lifetime.ts';
import type { ServiceName } from './services.ts';

declare const BLOOM_VERSION: string;

/**
 * Starts telemetry and the operations port, and gives the port if there is one. It comes before
 * the services, so that a process which waits for NATS is seen to be alive, and it stops last.
 */
export async function beObservable(
  lifetime: Lifetime,
  env: Environment,
  names: readonly ServiceName[],
): Promise<number | undefined> {
  const { logger, readiness } = lifetime;
  const name = names.length === 1 ? `bloom-${names[0]}` : 'bloom';
  const telemetry = await startTelemetry(env, { name, version: BLOOM_VERSION }, logger);
  lifetime.onStop(() => telemetry.stop());
  observe((report) => {
    for (const service of names) {
      report('bloom.ready', readiness.obstacleOf(service) ? 0 : 1, { 'bloom.service': service });
    }
  });

  const { BLOOM_OPERATIONS_PORT: port, BLOOM_OPERATIONS_HOST: host = env.BLOOM_HOST } = env;
  if (port === undefined) return undefined;
  const obstacles = () =>
    names.flatMap((service) => {
      const obstacle = readiness.obstacleOf(service);
      return obstacle ? [`${service}: ${obstacle}`] : [];
    });
  const server = await serveOperations({ host, port, logger, obstacles }).catch((cause: Error) => {
    const remedy =
      'Give each process its own BLOOM_OPERATIONS_PORT, and check BLOOM_OPERATIONS_HOST.';
    const message = `The operations port cannot be opened (${cause.message}). ${remedy}`;
    throw new CliError(message, EXIT.failed, { cause });
  });
  lifetime.onStop(() => server.stop());
  logger.info({ operationsPort: server.port }, 'Answering probes and scrapes');
  return server.port;
}
