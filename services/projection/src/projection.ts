import { randomBytes } from 'node:crypto';
import {
  ANY_HOST,
  offerAddress,
  type Running,
  serveHost,
  type ServiceContext,
} from '@bloom/event-log';
import { addressForServices, closeServer, hostForServices, listen } from '@bloom/http';
import { type Dialect, Kysely } from 'kysely';
import { adviserHandlers } from './advisers/requests.ts';
import { SCHEMA_VERSION } from './database/migrations.ts';
import type { Schema } from './database/schema.ts';
import { Follower } from './follower.ts';
import { Writer } from './models/writer.ts';
import { Past } from './reads/past.ts';
import { SharedReads } from './reads/shared-reads.ts';
import { readServer } from './reads/server.ts';

/** Resolves once it listens. The database opens meanwhile, and reads wait for it. */
export async function runProjection(
  context: ServiceContext,
  dialect: Dialect,
  rulesVersion: string,
): Promise<Running> {
  const { log, logger } = context;
  const db = new Kysely<Schema>({ dialect });
  const writer = new Writer(db, `${rulesVersion}/${SCHEMA_VERSION}`, logger);
  const follower = new Follower(log, writer, logger);
  const secret = randomBytes(32).toString('hex');
  const app = readServer(
    { db, log, follower, past: new Past(db), shared: new SharedReads() },
    secret,
    logger,
  );
  let offer: Running | undefined;
  let requests: Running | undefined;

  async function stop(): Promise<void> {
    await Promise.all([offer?.stop(), requests?.stop()]);
    // No grace: ingress repeats a read, and a client resumes a stream.
    await Promise.all([closeServer(app, 0), follower.stop()]);
    await db.destroy();
  }

  try {
    await listen(app, hostForServices(context), 0);
    const url = addressForServices(context, app);
    offer = await offerAddress(log, 'projection', () => ({
      url,
      secret,
      ready: follower.ready,
      version: writer.rules,
    }));
    requests = await serveHost(log, ANY_HOST, adviserHandlers(db, log));
    const obstacle = () => (follower.ready ? null : (follower.trouble ?? 'catching up'));
    return { stop, obstacle };
  } catch (error) {
    await stop();
    throw error;
  }
}
