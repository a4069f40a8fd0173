import { drainMsOf } from '@bloom/event-log';
import { unknownVariables } from '@bloom/settings';
import { print } from '../terminal/output.ts';
import { Lifetime } from './lifetime.ts';
import { createLogger } from './logging.ts';
import { beObservable } from './observing.ts';
import type { ServiceName } from './services.ts';
import { startUpSettings } from './start-up-settings.ts';

export async function serve(service: ServiceName): Promise<void> {
  const env = startUpSettings(process.env, service);
  const natsUrl = env.BLOOM_NATS_URL ?? '';
  const { logger } = createLogger(env);
  for (const warning of unknownVariables(process.env)) logger.warn(warning);
  const lifetime = new Lifetime(logger, drainMsOf(env, 0));
  await lifetime.run(async () => {
    const operationsPort = await beObservable(lifetime, env, [service]);
    const { url } = await lifetime.startService(service, env, natsUrl);
    logger.info({ service, url }, 'Started');
    print({ service, url, pid: process.pid, operationsPort }, '');
  });
}
