import { randomBytes } from 'node:crypto';
import { publishAddress, type Running, type ServiceContext } from '@bloom/event-log';
import { addressForServices, closeServer, hostForServices, listen } from '@bloom/http';
import { type Dialect, Kysely } from 'kysely';
import { SCHEMA_VERSION } from './database/migrations.ts';
import type { Schema } from './database/schema.ts';
import { Follower } from './follower.ts';
import { Writer } from './models/writer.ts';
import { Past } from './reads/past.ts';
import { readServer } from './reads/server.ts';

const REPUBLISH_MS = 2000;

/** Resolves once it listens. The database opens meanwhile, and reads wait for it. */
export async function runProjection(
  context: ServiceContext,
  dialect: Dialect,
  rulesVersion: string,
): Promise<Running> {
  const { env, log, logger } = context;
  const db = new Kysely<Schema>({ dialect });
  const writer = new Writer(db, `${rulesVersion}/${SCHEMA_VERSION}`, logger);
  const follower = new Follower(log, writer, logger);
  const secret = randomBytes(32).toString('hex');
  const app = readServer({ db, log, follower, past: new Past(db) }, secret, logger);
  let republishing: NodeJS.Timeout | undefined;

  async function stop(): Promise<void> {
    clearInterval(republishing);
    // No grace: ingress repeats a read, and a client resumes a stream.
    await Promise.all([closeServer(app, 0), follower.stop()]);
    await db.destroy();
  }

  try {
    await listen(app, hostForServices(context), 0);
    const address = { url: addressForServices(context, app), secret };
    const publish = () => publishAddress(log, 'projection', address);
    await publish();
    // The directory holds one address, so replicas keep offering theirs in case its owner dies.
    const offer = () => {
      if (!follower.ready || !log.connected) return;
      publish().catch((err: unknown) => logger.debug({ err }, 'Could not publish the address'));
    };
    if (env.BLOOM_DATABASE_URL) republishing = setInterval(offer, REPUBLISH_MS);
    const obstacle = () => (follower.ready ? null : (follower.trouble ?? 'catching up'));
    return { stop, obstacle };
  } catch (error) {
    await stop();
    throw error;
  }
}
