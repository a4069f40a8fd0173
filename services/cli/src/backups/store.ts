import { connectLog, type EventLog, messageOf } from '@bloom/event-log';
import { runningNatsUrl, superviseNatsServer } from '@bloom/nats-server';
import { type Environment, homeLayout, natsAccess, natsHosts } from '@bloom/settings';
import { pino } from 'pino';
import { takeLock } from '../running/home-lock.ts';
import { obtainNats } from '../running/nats.ts';
import { CliError, UsageError } from '../terminal/errors.ts';

const CONNECT_MS = 15_000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

const logger = pino({ level: 'silent' });

/** The way to Bloom's NATS server, which need not be running. No service is started. */
export interface Store {
  connect: () => Promise<EventLog>;
  /** Aborts when the command is interrupted. */
  signal: AbortSignal;
}

/** Otherwise the Bloom on this machine would be taken for the one that the caller means. */
export function requireDirectAccess(env: Environment): void {
  if (!env.BLOOM_URL || env.BLOOM_NATS_URL) return;
  throw new UsageError(
    'Backups go straight to NATS, not through BLOOM_URL. Set BLOOM_NATS_URL to reach a ' +
      'deployment, or unset BLOOM_URL for the Bloom on this machine.',
  );
}

/** `isLocked`: the caller holds the lock on `BLOOM_HOME`. */
export async function withStore<T>(
  env: Environment,
  { isLocked }: { isLocked: boolean },
  work: (store: Store) => Promise<T>,
): Promise<T> {
  const stops: (() => Promise<void>)[] = [];
  const interrupted = new AbortController();
  const interrupt = () => interrupted.abort(new CliError('Interrupted.'));
  const { signal } = interrupted;
  let url = env.BLOOM_NATS_URL;

  async function localUrl(): Promise<string> {
    const folder = homeLayout(env.BLOOM_HOME).nats;
    if (!isLocked && takeLock(env.BLOOM_HOME)) {
      const running = runningNatsUrl(folder);
      if (running) return running;
      throw new CliError('Bloom is starting or stopping, or uses BLOOM_NATS_URL. Try again.');
    }
    const server = await superviseNatsServer(await obtainNats(env), folder, logger);
    stops.push(() => server.stop());
    return server.url;
  }

  async function connect(): Promise<EventLog> {
    const log = await connectSoon(env, (url ??= await localUrl()));
    stops.push(() => log.close());
    return log;
  }

  for (const name of SIGNALS) process.once(name, interrupt);
  try {
    return await work({ connect, signal });
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    for (const stop of stops.reverse()) await stop();
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}

/** A service waits for NATS for ever, and says why only in its log. */
async function connectSoon(env: Environment, url: string): Promise<EventLog> {
  let reason: string | undefined;
  const write = (line: string) => (reason = (JSON.parse(line) as { reason?: string }).reason);
  const signal = AbortSignal.timeout(CONNECT_MS);
  const options = { name: 'backup', logger: pino({ level: 'warn' }, { write }), signal };
  try {
    return await connectLog({ ...natsAccess(env, url), ...options });
  } catch (error) {
    throw new CliError(
      `Could not use NATS at ${natsHosts(url)}: ${reason ?? messageOf(error)}. ` +
        'Check that it is up, and the BLOOM_NATS_ settings.',
    );
  }
}
