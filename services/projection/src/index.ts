import { rules } from '@bloom/domain';
import type { Running, ServiceContext } from '@bloom/event-log';
import { homeLayout } from '@bloom/settings';
import { pgliteDialect } from './database/pglite.ts';
import { postgresDialect } from './database/postgres.ts';
import { runProjection } from './projection.ts';

export async function start(context: ServiceContext): Promise<Running> {
  const { env, logger } = context;
  const dialect = env.BLOOM_DATABASE_URL
    ? postgresDialect(env.BLOOM_DATABASE_URL, logger)
    : pgliteDialect({
        folder: homeLayout(env.BLOOM_HOME).database,
        worker: new URL('./pglite-worker.js', import.meta.url),
        logger,
      });
  return runProjection(context, dialect, rules.version);
}
