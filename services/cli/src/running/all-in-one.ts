import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { authenticate, issueOwnerToken } from '@bloom/access';
import { shortageBehind, SHORTAGES } from '@bloom/contracts';
import { type EventLog, fullBelowBytes } from '@bloom/event-log';
import { superviseNatsServer } from '@bloom/nats-server';
import { bridgeSocketOf, type Environment, homeLayout, SETTING_VARIABLES } from '@bloom/settings';
import { exchange, isPassing } from '../client/http.ts';
import { CliError } from '../terminal/errors.ts';
import { Lifetime } from './lifetime.ts';
import { createLogger } from './logging.ts';
import { obtainNats } from './nats.ts';
import { beObservable } from './observing.ts';
import { removeServerFile, type ServerFile, writeServerFile } from './server-file.ts';
import { SERVICE_NAMES } from './services.ts';

const READY_MS = 120_000;

/** Runs all six services in this process until it is asked to stop. The caller holds the lock. */
export async function runAllServices(given: Environment, onReady: (server: ServerFile) => void) {
  const home = given.BLOOM_HOME;
  const env = {
    ...given,
    BLOOM_BRIDGE_SOCKET: given.BLOOM_BRIDGE_SOCKET ?? bridgeSocketOf(home),
    // `bloom down` waits only so long.
    BLOOM_DRAIN_SECONDS: undefined,
  };
  removeServerFile(home);
  const program = env.BLOOM_NATS_URL ?? (await obtainNats(env));
  const { logger, hide } = createLogger(env);
  const lifetime = new Lifetime(logger);

  async function startNats(): Promise<string> {
    if (typeof program === 'string') return program;
    const folder = homeLayout(home).nats;
    const nats = await superviseNatsServer(program, folder, logger.child({ service: 'nats' }), {
      reserveBytes: fullBelowBytes(env),
    });
    lifetime.onStop(() => nats.stop());
    hide(new URL(nats.url).password);
    return nats.url;
  }

  return lifetime.run(async () => {
    await beObservable(lifetime, env, SERVICE_NAMES);
    const natsUrl = await startNats();
    let ingress: { log: EventLog; url: string } | undefined;
    for (const name of SERVICE_NAMES) {
      const { log, url } = await lifetime.startService(name, env, natsUrl);
      if (name === 'ingress' && url) ingress = { log, url };
    }
    if (!ingress) throw new Error('ingress did not say where it listens');

    const token = await ownerToken(ingress.log, env);
    hide(token);
    await untilReady(ingress.url, lifetime.signal);
    const variables = Object.fromEntries(
      Object.values(SETTING_VARIABLES).flatMap((name) =>
        process.env[name] ? [[name, process.env[name]]] : [],
      ),
    );
    const startedWith = env.BLOOM_STARTED_WITH;
    const server = { url: ingress.url, token, pid: process.pid, variables, startedWith };
    writeServerFile(home, server);
    lifetime.onStop(() => removeServerFile(home));
    logger.info({ url: server.url }, 'Bloom is up');
    onReady(server);
  });
}

/** The same token from one start to the next, so that whoever holds it outlasts a restart. */
async function ownerToken(log: EventLog, env: Environment): Promise<string> {
  const path = join(env.BLOOM_HOME, 'owner-token');
  const kept = existsSync(path) ? readFileSync(path, 'utf8').trim() : '';
  if (await authenticate(log, kept)) return kept;
  const token = await issueOwnerToken(log, env.BLOOM_HOST_ID).catch((cause: unknown) => {
    throw shortageBehind(cause) ? new Error(SHORTAGES.store, { cause }) : cause;
  });
  writeFileSync(path, `${token}\n`, { mode: 0o600 });
  return token;
}

async function untilReady(url: string, signal: AbortSignal): Promise<void> {
  for (const began = performance.now(); ; await delay(50, undefined, { signal })) {
    try {
      await (await exchange({ url }, { method: 'GET', path: '/readyz', signal })).text();
      return;
    } catch (error) {
      if (!isPassing(error)) throw error;
      if (performance.now() - began < READY_MS) continue;
      throw new CliError(`Bloom started, but did not become ready: ${error.message}`);
    }
  }
}
