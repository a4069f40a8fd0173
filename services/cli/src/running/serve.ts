import { drainMsOf } from '@bloom/event-log';
import { readEnvironment } from '@bloom/settings';
import { UsageError } from '../terminal/errors.ts';
import { print } from '../terminal/output.ts';
import { Lifetime } from './lifetime.ts';
import { createLogger } from './logging.ts';
import { beObservable } from './observing.ts';
import type { ServiceName } from './services.ts';

export async function serve(service: ServiceName): Promise<void> {
  const env = readEnvironment();
  const natsUrl = env.BLOOM_NATS_URL;
  if (!natsUrl) {
    throw new UsageError(
      'Set BLOOM_NATS_URL to the NATS server that the services share. ' +
        'To run all of Bloom on this machine, use `bloom up`.',
    );
  }
  const { logger } = createLogger(env);
  const lifetime = new Lifetime(logger, drainMsOf(env, 0));
  await lifetime.run(async () => {
    const operationsPort = await beObservable(lifetime, env, [service]);
    const { url } = await lifetime.startService(service, env, natsUrl);
    logger.info({ service, url }, 'Started');
    print({ service, url, pid: process.pid, operationsPort }, '');
  });
}
