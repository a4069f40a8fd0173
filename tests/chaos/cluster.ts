import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, openSync, closeSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fullBelowBytes } from '@bloom/event-log';
import { runningNatsUrl, superviseNatsServer } from '@bloom/nats-server';
import { isRunning } from '@bloom/sandbox';
import { homeLayout } from '@bloom/settings';
import { execa } from 'execa';
import { pino } from 'pino';
import { logStream } from '../../services/cli/src/running/log-stream.ts';
import { PROCESSES } from './scenario.ts';
import { until } from './until.ts';

/** In proportion to the small disk. */
const MIN_FREE_MB = 40;

/**
 * Bloom as separate processes, each started again when it dies, as systemd or Kubernetes would.
 * `nats-server` runs under Bloom's own supervisor, with the settings that users get.
 */
export async function startCluster({ disk, bloom, server, sandbox }) {
  const [home, user, logs] = ['home', 'user', 'logs'].map((name) => join(disk, name));
  for (const path of [home, user, logs]) mkdirSync(path);
  const store = homeLayout(home).nats;
  const logger = pino(
    {},
    logStream(openSync(join(logs, 'nats-server.log'), 'a'), () => {}),
  );
  let nats;
  const endpoint = { url: '', token: randomBytes(32).toString('hex') };
  const env = {
    PATH: process.env.PATH,
    HOME: user,
    GIT_CONFIG_NOSYSTEM: '1',
    BLOOM_HOME: home,
    BLOOM_PORT: '0',
    BLOOM_NATS_SERVER: server.path,
    BLOOM_MIN_FREE_MB: String(MIN_FREE_MB),
    BLOOM_TOKEN: endpoint.token,
    BLOOM_SANDBOX: sandbox,
  };
  const services = new Map();
  /** Services that ended with nobody asking. */
  const crashes = [];
  let stopping = false;

  function start(name: string) {
    const log = openSync(join(logs, `${name.replace(' ', '-')}.log`), 'a');
    const args = [bloom, 'serve', name.split(' ')[0], '--json'];
    const child = spawn(process.execPath, args, {
      cwd: user,
      env: { ...env, BLOOM_NATS_URL: nats.url },
      stdio: ['ignore', 'pipe', log],
    });
    closeSync(log);
    const service = { child, up: false, exited: once(child, 'exit') };
    services.set(name, service);
    child.stdout.once('data', (line) => {
      const { url, error } = JSON.parse(line);
      service.up = !error;
      if (name !== 'ingress' || error) return;
      endpoint.url = url;
      env.BLOOM_PORT = new URL(url).port;
    });
    child.on('exit', (code, signal) => {
      if (stopping) return;
      if (!child.killed) crashes.push(`${name} ended by itself (${signal ?? `exit ${code}`})`);
      start(name);
    });
  }

  const isUp = (name: string) =>
    name === 'nats-server' ? runningNatsUrl(store) !== null : services.get(name).up;

  /** Kills it with SIGKILL as soon as it is up, and resolves when it is dead. */
  async function kill(name: string, signal: AbortSignal) {
    await until(() => isUp(name), signal);
    if (name === 'nats-server') {
      const identity = JSON.parse(readFileSync(join(store, 'process.json'), 'utf8')).process;
      process.kill(identity.pid, 'SIGKILL');
      return until(() => !isRunning(identity), signal);
    }
    const { child, exited } = services.get(name);
    child.kill('SIGKILL');
    await exited;
  }

  async function startAll() {
    const reserveBytes = fullBelowBytes({ BLOOM_MIN_FREE_MB: MIN_FREE_MB });
    nats = await superviseNatsServer(server, store, logger, { reserveBytes });
    stopping = false;
    for (const name of PROCESSES.filter((name) => name !== 'nats-server')) start(name);
  }

  async function endAll(how: NodeJS.Signals) {
    stopping = true;
    for (const { child } of services.values()) child.kill(how);
    await Promise.all([...services.values()].map(({ exited }) => exited));
    await nats.stop();
  }

  await startAll();
  return {
    home,
    endpoint,
    crashes,
    /** It has a new port and password after each `startAll`. */
    natsUrl: () => nats.url,
    allUp: (signal: AbortSignal) => until(() => PROCESSES.every(isUp), signal),
    /** Runs `bloom`, as the operator of a Bloom that is down. */
    command: (...args: string[]) =>
      execa(process.execPath, [bloom, ...args], { cwd: user, env, extendEnv: false }),
    kill,
    startAll,
    killAll: () => endAll('SIGKILL'),
    stop: () => endAll('SIGTERM'),
  };
}
