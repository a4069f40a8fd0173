import { type Dialect, PostgresDialect } from 'kysely';
import type { Logger } from 'pino';

export function postgresDialect(url: string, logger: Logger): Dialect {
  return new PostgresDialect({
    async pool() {
      const { default: pg } = await import('pg');
      const pool = new pg.Pool({
        connectionString: url,
        application_name: 'bloom-projection',
        connectionTimeoutMillis: 10_000,
        keepAlive: true,
        // The system's own delay is two hours, for which a server that vanished would be waited on.
        keepAliveInitialDelayMillis: 10_000,
        // A frozen replica must not keep the checkpoint from the others.
        idle_in_transaction_session_timeout: 60_000,
      });
      // Unheard, either error would end the process. The next query reports it.
      const lost = (err: Error) => logger.debug({ err }, 'Lost a database connection');
      return pool.on('error', lost).on('connect', (client) => client.on('error', lost));
    },
  });
}
