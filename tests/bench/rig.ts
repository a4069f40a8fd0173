import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { connectLog, followLog, logEnd } from '@bloom/event-log';
import { superviseNatsServer } from '@bloom/nats-server';
import { pino } from 'pino';
import { makeFolder, removeFolder } from '../../libs/testing/src/scratch.ts';
import { Client } from '../../services/cli/src/client/client.ts';
import { until } from '../chaos/until.ts';

const HUNG_MS = 15 * 60_000;

export const logger = pino({ level: 'silent' });

/** The same in the source and in its bundle, which lie equally deep. */
export const inRepo = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** A folder and the processes of one measurement. All of it goes afterwards, but a failure's logs. */
export async function withRig<T>(bench, measure: (rig: Rig) => Promise<T>): Promise<T> {
  const rig = new Rig(bench);
  let result;
  try {
    const givenUp = once(rig.signal, 'abort').then(() => Promise.reject(rig.signal.reason));
    result = await Promise.race([measure(rig), givenUp]);
  } catch (cause) {
    throw new Error(`A measurement failed. Its logs are in ${rig.folder}`, { cause });
  } finally {
    await rig.close();
  }
  removeFolder(rig.folder);
  return result;
}

class Rig {
  readonly folder = makeFolder();
  readonly env: Record<string, string>;
  readonly signal: AbortSignal;
  #endings = [];

  constructor(readonly bench) {
    this.signal = AbortSignal.any([bench.signal, AbortSignal.timeout(HUNG_MS)]);
    this.env = {
      PATH: process.env.PATH,
      HOME: this.made('user'),
      GIT_CONFIG_NOSYSTEM: '1',
      BLOOM_HOME: this.made('home'),
      BLOOM_PORT: '0',
      BLOOM_NATS_SERVER: bench.server.path,
      BLOOM_TOKEN: randomBytes(32).toString('hex'),
      BLOOM_SANDBOX: 'required',
    };
  }

  made(name: string): string {
    const path = join(this.folder, name);
    mkdirSync(path, { recursive: true });
    return path;
  }

  /** Gives a way to end it sooner. */
  atEnd(end: () => unknown) {
    let ending;
    const endOnce = () => (ending ??= Promise.resolve(end()));
    this.#endings.unshift(endOnce);
    return endOnce;
  }

  async close(): Promise<void> {
    for (const end of this.#endings) await end();
  }

  /** With the settings that users get, which sync every write. */
  async nats() {
    const server = await superviseNatsServer(this.bench.server, this.made('nats'), logger);
    this.atEnd(() => server.stop());
    this.env.BLOOM_NATS_URL = server.url;
    return this.connect(server.url);
  }

  async connect(url: string) {
    const log = await connectLog({ url, name: 'bench', logger, signal: this.signal });
    this.atEnd(() => log.close());
    return log;
  }

  /** Starts a Node program, and gives the JSON of its first line. */
  async start(name: string, args: string[], env = {}) {
    const errors = openSync(join(this.folder, `${name}.log`), 'a');
    const profiling = this.bench.profile
      ? ['--cpu-prof', `--cpu-prof-dir=${join(this.bench.profile, name)}`]
      : [];
    const child = spawn(process.execPath, [...profiling, ...args], {
      cwd: this.env.HOME,
      env: { ...this.env, ...env },
      stdio: ['ignore', 'pipe', errors],
    });
    closeSync(errors);
    const exited = once(child, 'exit');
    const stop = this.atEnd(() => child.kill('SIGTERM') && exited);
    const [line] = await Promise.race([
      once(createInterface({ input: child.stdout }), 'line', { signal: this.signal }),
      exited.then(() => []),
    ]);
    const said = line && JSON.parse(line);
    if (!said || said.error) throw new Error(`${name} did not start: ${line}`);
    return { ...said, pid: child.pid, stop };
  }

  serve = (service: string, env = {}) =>
    this.start(service, [this.bench.bloom, 'serve', service, '--json'], env);

  /** One of `child.ts`'s programs. */
  child = (name: string, env = {}) =>
    this.start(name, [inRepo('.build/bench/child.js'), name], env);

  async clientOf(url: string) {
    await until(async () => (await fetch(`${url}/readyz`)).ok, this.signal);
    return new Client(() => ({ url, token: this.env.BLOOM_TOKEN }), true);
  }

  /** `bloom up`, once its read models answer. */
  async up(env = {}) {
    const running = await this.start('up', [this.bench.bloom, 'up', '--json'], env);
    return { ...running, client: await this.clientOf(running.url) };
  }

  /** Starts a paused project of these tasks, with `argv` for its agent and no review. */
  async plan(client, { tasks, argv, repo = undefined, maxAgents = 8, commands = {} }) {
    const name = randomBytes(4).toString('hex');
    const { id } = await client.call('startProject', {
      body: {
        name,
        planFile: join(this.made(name), 'tasks.yaml'),
        provider: 'fake',
        repos: repo ? [{ name: 'shop', path: repo, verify: 'true', ...commands }] : [],
        settings: {
          agents: { script: { kind: 'command', argv } },
          defaultAgent: 'script',
          review: 'none',
          maxAgents,
        },
      },
    });
    const specs = tasks.map((task) => ({ title: task.id, repo: repo && 'shop', ...task }));
    if (specs.length > 0) await client.call('editPlan', { id, body: { tasks: specs } });
    return id;
  }

  /** The milliseconds from `begin` until `count` events of `type` are in the log. */
  async timeUntil(log, { type, count, conflicts = false }, begin: () => unknown): Promise<number> {
    const after = (await logEnd(log)).position;
    const began = performance.now();
    const counting = async () => {
      let seen = 0;
      for await (const { events } of followLog(log, { after, signal: this.signal })) {
        for (const event of events) {
          const isExpected = conflicts && event.data.feedback?.reason === 'conflict';
          if (['JobFailed', 'WorkSentBack', 'TaskBlocked'].includes(event.type) && !isExpected) {
            throw new Error(`The work went wrong: ${JSON.stringify(event)}`);
          }
          if (event.type === type && ++seen === count) return performance.now() - began;
        }
      }
      throw this.signal.reason;
    };
    return (await Promise.all([counting(), begin()]))[0];
  }
}

/** A process with its descendants, from Linux's `/proc`. Pages that they share count once. */
export function usageOf(pid: number) {
  // A descendant that ends meanwhile moves its time to its parent, so the whole is read again.
  for (let tries = 1; ; tries++) {
    try {
      return readUsage(pid);
    } catch (error) {
      if (tries === 1000) throw error;
    }
  }
}

function readUsage(pid: number): { megabytes: number; cpuMs: number } {
  const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
  // Its own time, and that of the children which have ended.
  const ticks = read('stat').split(') ')[1].split(' ').slice(11, 15).map(Number);
  const own = {
    megabytes: Number(/^Pss:\s+(\d+)/m.exec(read('smaps_rollup'))?.[1] ?? 0) / 1024,
    cpuMs: ticks.reduce((sum, each) => sum + each) * 10,
  };
  return readdirSync(`/proc/${pid}/task`)
    .flatMap((thread) => read(`task/${thread}/children`).split(' ').filter(Boolean))
    .map((child) => readUsage(Number(child)))
    .reduce((a, b) => ({ megabytes: a.megabytes + b.megabytes, cpuMs: a.cpuMs + b.cpuMs }), own);
}
