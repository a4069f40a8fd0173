import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connectLog } from '@bloom/event-log';
import { onTestFinished, vi } from 'vitest';
import { natsProgram, testLogger } from './nats.ts';
import { freePort } from './ports.ts';
import { scratchFolder } from './scratch.ts';

const NODES = ['n1', 'n2', 'n3'];

/**
 * From 2.10.23 to 2.10.29, nats-server has a race between two threads as it starts. A server that
 * loses it sends no Raft message until it is restarted, so it never joins. One thread avoids that.
 */
const ONE_THREAD = { GOMAXPROCS: '1' };

/** Said after "Server is ready". A server whose route port is taken exits between the two. */
const STARTED = 'Listening for route connections';

/**
 * Three real `nats-server`s as one cluster on loopback, ended with the test. Without
 * `program`, they may be as old as 2.10.
 */
export async function startNatsCluster(program?: string) {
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
    const env = { ...process.env, ...(!program && ONE_THREAD) };
    const server = spawn(program ?? natsProgram(), [...serving, ...joining], { env });
    Object.assign(node, { server, said: '' });
    await new Promise<void>((resolve, reject) => {
      server.on('error', reject).on('exit', () => reject(new Error(node.said)));
      server.stderr.on('data', (text) => (node.said += text).includes(STARTED) && resolve());
    });
  }

  async function kill(name) {
    const { server } = nodes.get(name);
    if (server?.kill('SIGKILL')) await once(server, 'exit');
  }

  onTestFinished(() => Promise.all(NODES.map(kill)));
  await Promise.all(NODES.map(start));

  /** A connection of its own, as each service has. */
  async function connect(options = {}) {
    const access = { url, replicas: NODES.length, ...options };
    // A service would wait for ever for a cluster that does not form.
    const signal = AbortSignal.timeout(120_000);
    const log = await connectLog({ ...access, name: 'test', logger: testLogger(), signal }).catch(
      (cause) => {
        const said = each((node) => `\n${node.said.slice(-2000)}`);
        throw new Error(`Could not connect to the cluster. Its servers said:${said}`, { cause });
      },
    );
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
