import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Logger } from 'pino';

export interface Launched {
  port: number;
  /** Resolves when the server has gone, for whatever reason. */
  exited: Promise<void>;
  /** Resolves if it says that a write met a full disk. */
  outOfSpace: Promise<void>;
  kill(signal: NodeJS.Signals): void;
}

export interface Launch {
  program: string;
  args: string[];
  env: Record<string, string>;
  logger: Logger;
  /** Called before the server runs, so that no crash can leave one that nobody knows of. */
  record: (pid: number) => void;
}

const LEVELS: Record<string, 'warn' | 'error'> = { WRN: 'warn', ERR: 'error', FTL: 'error' };
/** Always said, and of no concern where the password lies in a private file. */
const EXPECTED = /Plaintext passwords/;
const OUT_OF_SPACE = /no space left on device|disk quota exceeded|JetStream out of .*resources/i;

/**
 * The shell waits for a line, then becomes the server under the same pid. It leaves a subshell that
 * ends the server when the pipe closes, which it does however Bloom ends: nobody would watch an orphan.
 */
const STARTER = `read go || exit
exec 3<&0 </dev/null
(read end <&3; kill 0) &
exec "$@" 3<&-`;

/** Runs one `nats-server`, and resolves when it takes connections. */
export async function launch({ program, args, env, logger, record }: Launch): Promise<Launched> {
  // A group of its own spares it the terminal's Ctrl-C, so the services can still stop in good order.
  const child = spawn('/bin/sh', ['-c', STARTER, 'sh', program, ...args], {
    detached: true,
    env,
    stdio: ['pipe', 'ignore', 'pipe'],
  });
  const kill = (signal: NodeJS.Signals) => void child.kill(signal);
  const exited = new Promise<void>((resolve) => child.once('close', () => resolve()));

  let noSpace = () => {};
  const outOfSpace = new Promise<void>((resolve) => (noSpace = resolve));
  const ready = new Promise<number>((resolve, reject) => {
    let port = 0;
    let lastWords = 'it said nothing';
    createInterface({ input: child.stderr }).on('line', (line) => {
      const [, level = '', text = line] = /\[([A-Z]{3})\] (.*)/.exec(line) ?? [];
      logger[(!EXPECTED.test(text) && LEVELS[level]) || 'debug'](text);
      if (level !== 'INF') lastWords = text;
      port = Number(/client connections on [\d.]+:(\d+)/.exec(text)?.[1] ?? port);
      if (OUT_OF_SPACE.test(text)) noSpace();
      if (text === 'Server is ready') resolve(port);
    });
    child.on('error', reject).stdin.on('error', reject);
    void exited.then(() => reject(new Error(`nats-server did not start: ${lastWords}`)));
  });

  try {
    if (child.pid !== undefined) record(child.pid);
    child.stdin.write('\n');
    return { port: await ready, exited, outOfSpace, kill };
  } catch (error) {
    kill('SIGKILL');
    await ready.catch(() => undefined);
    throw error;
  }
}
