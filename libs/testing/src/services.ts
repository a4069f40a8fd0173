import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFailed } from 'vitest';
import { bloomHome } from './bloom.ts';
import { startNats } from './nats.ts';
import { ownerAt } from './owner.ts';

export const SERVICES = [
  'orchestrator',
  'projection',
  'ingress',
  'notifier',
  'git-worker',
  'agent-runner',
];

/**
 * Bloom as it is deployed: a `nats-server`, and six `bloom serve` processes. It is a `bloomHome`
 * whose commands go to that ingress, and it ends with the test.
 *
 * `databaseUrl` is a PostgreSQL's; without it projection keeps PGlite. `nats` is a `startNats()` to
 * use. `kill(name)` ends a service, and `start(name)` brings it back; ingress keeps its port.
 */
export async function startServices({ env = {}, databaseUrl = '', nats = undefined } = {}) {
  const broker = nats ?? (await startNats());
  const token = randomBytes(32).toString('hex');
  const bloom = bloomHome({ env: { BLOOM_TOKEN: token, ...env } });
  const serving = { BLOOM_NATS_URL: broker.url, BLOOM_DATABASE_URL: databaseUrl, BLOOM_URL: '' };
  const processes = {};
  let log = '';
  onTestFailed(() => console.error(`The services' log:\n${log.slice(-6000)}`));

  async function start(name) {
    const child = bloom.run(['serve', name, '--json'], { env: serving, buffer: false });
    processes[name] = child;
    child.stderr.on('data', (text) => (log += text));
    const [line = '{}'] = await Promise.race([
      once(createInterface({ input: child.stdout }), 'line'),
      child.then(() => []),
    ]);
    const { service, url } = JSON.parse(line);
    if (service !== name) throw new Error(`${name} did not start: ${line}`);
    if (name !== 'ingress') return;
    bloom.env.BLOOM_URL = url;
    serving.BLOOM_PORT = new URL(url).port;
  }

  /** Gives the process's result. */
  function kill(name, signal = 'SIGKILL') {
    processes[name].kill(signal);
    return processes[name];
  }

  await Promise.all(SERVICES.map(start));
  const url = bloom.env.BLOOM_URL;
  await expect.poll(async () => (await fetch(`${url}/readyz`)).status).toBe(200);
  return {
    ...bloom,
    nats: broker,
    start,
    kill,
    ...ownerAt(() => ({ url, token })),
    logs: () => log,
  };
}
