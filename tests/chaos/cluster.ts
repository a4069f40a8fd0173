import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, openSync, closeSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runningNatsUrl, superviseNatsServer } from '@bloom/nats-server';
import { isRunning } from '@bloom/sandbox';
import { pino } from 'pino';
import { PROCESSES } from './scenario.ts';
import { until } from './until.ts';

/**
 * Bloom as separate processes, each started again when it dies, as systemd or Kubernetes would.
 * `nats-server` runs under Bloom's own supervisor, with the settings that users get.
 */
export async function startCluster({ folder, bloom, server, sandbox }) {
  const [home, user, logs, store] = ['home', 'user', 'logs', 'nats'].map((n) => join(folder, n));
  for (const path of [home, user, logs]) mkdirSync(path);
  const logger = pino(pino.destination({ dest: join(logs, 'nats-server.log'), sync: true }));
  const nats = await superviseNatsServer(server, store, logger);
  const endpoint = { url: '', token: randomBytes(32).toString('hex') };
  const env = {
    PATH: process.env.PATH,
    HOME: user,
    GIT_CONFIG_NOSYSTEM: '1',
    BLOOM_HOME: home,
    BLOOM_PORT: '0',
    BLOOM_NATS_URL: nats.url,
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
    const child = spawn(process.execPath, args, { cwd: user, env, stdio: ['ignore', 'pipe', log] });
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

  async function stop() {
    stopping = true;
    for (const { child } of services.values()) child.kill('SIGTERM');
    await Promise.all([...services.values()].map(({ exited }) => exited));
    await nats.stop();
  }

  for (const name of PROCESSES.filter((name) => name !== 'nats-server')) start(name);
  const allUp = (signal: AbortSignal) => until(() => PROCESSES.every(isUp), signal);
  return { natsUrl: nats.url, endpoint, crashes, allUp, kill, stop };
}
