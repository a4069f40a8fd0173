import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connectLog } from '@bloom/event-log';
import { onTestFinished, vi } from 'vitest';
import { natsProgram, testLogger } from './nats.ts';
import { freePort } from './ports.ts';
import { scratchFolder } from './scratch.ts';

const NODES = ['n1', 'n2', 'n3'];

/** Three real `nats-server`s as one cluster on loopback, ended with the test. */
export async function startNatsCluster() {
  const nodes = new Map();
  for (const name of NODES) {
    const route = `nats://127.0.0.1:${await freePort()}`;
    nodes.set(name, { store: scratchFolder(), port: String(await freePort()), route });
  }
  const each = (pick) => [...nodes.values()].map(pick).join(',');
  const url = each(({ port }) => `nats://127.0.0.1:${port}`);

  async function start(name) {
    const node = nodes.get(name);
    const routes = each(({ route }) => route);
    const serving = ['-js', '-sd', node.store, '-n', name, '-a', '127.0.0.1', '-p', node.port];
    const joining = ['--cluster_name', 'bloom', '--cluster', node.route, '--routes', routes];
    const server = (node.server = spawn(natsProgram(), [...serving, ...joining]));
    let said = '';
    await new Promise<void>((resolve, reject) => {
      server.on('error', reject).on('exit', () => reject(new Error(said)));
      server.stderr.on('data', (text) => (said += text).includes('Server is ready') && resolve());
    });
  }

  async function kill(name) {
    const { server } = nodes.get(name);
    if (server?.kill('SIGKILL')) await once(server, 'exit');
  }

  onTestFinished(() => Promise.all(NODES.map(kill)));
  await Promise.all(NODES.map(start));

  /** A connection of its own, as each service has. */
  async function connect({ replicas = NODES.length } = {}) {
    const log = await connectLog({ url, replicas, name: 'test', logger: testLogger() });
    onTestFinished(() => log.close());
    return log;
  }

  /** Kills the server that leads a stream, and gives its name. */
  async function killLeader(log, stream) {
    const leader = await vi.waitUntil(
      async () => (await log.manager.streams.info(stream)).cluster.leader,
      { timeout: 120_000 },
    );
    await kill(leader);
    return leader;
  }

  return { url, nodes: NODES, connect, start, kill, killLeader };
}
