import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { endProcess, identify, isRunning, ProcessIdentity } from '@bloom/sandbox';
import type { Logger } from 'pino';
import { z } from 'zod';
import type { NatsProgram } from './find.ts';
import { launch } from './launch.ts';
import { Room, untilHung } from './watch.ts';

export interface Supervised {
  /** With its credentials, which are new at each start. */
  url: string;
  stop(): Promise<void>;
}

export interface Watching {
  /** With less than this free on its disk, the server refuses writes. */
  reserveBytes?: number;
  /** How often it is asked whether it still works, and how long it has to answer. */
  answerMs?: number;
}

const Recorded = z.object({ process: ProcessIdentity, url: z.string().optional() });
type Recorded = z.infer<typeof Recorded>;

const ANY_PORT = -1;
const RECORD_BYTES = 512;
const STOP_MS = 15_000;
const recordIn = (folder: string) => join(folder, 'process.json');

function writePrivately(path: string, text: string): void {
  writeFileSync(`${path}.new`, text, { mode: 0o600, flush: true });
  renameSync(`${path}.new`, path);
}

/** In place, and of one length, so that it takes no new room. One small write is never half done. */
function writeRecord(folder: string, record: Recorded): void {
  const [path, text] = [recordIn(folder), JSON.stringify(record).padEnd(RECORD_BYTES)];
  if (existsSync(path)) writeFileSync(path, text, { flag: 'r+', flush: true });
  else writePrivately(path, text);
}

function readRecord(folder: string): Recorded | null {
  const path = recordIn(folder);
  return existsSync(path) ? Recorded.parse(JSON.parse(readFileSync(path, 'utf8'))) : null;
}

/** The URL of the server that runs in `folder`, if one does. */
export function runningNatsUrl(folder: string): string | null {
  const record = readRecord(folder);
  return record?.url && isRunning(record.process) ? record.url : null;
}

/** Ends a server that was left running in `folder`: two would both open its store, and ruin it. */
export async function endNatsServer(folder: string): Promise<void> {
  const record = readRecord(folder);
  if (record) await endProcess(record.process);
  rmSync(recordIn(folder), { force: true });
}

/**
 * Keeps a `nats-server` running on loopback, with its store in `folder`, for a caller who holds the
 * lock on it. A server that dies is started again on the same port, where its clients look for it.
 */
export async function superviseNatsServer(
  program: NatsProgram,
  folder: string,
  logger: Logger,
  { reserveBytes = 2 ** 20, answerMs = 5000 }: Watching = {},
): Promise<Supervised> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await endNatsServer(folder);

  // In a file, since anyone on the machine can read a command line.
  const password = randomBytes(24).toString('hex');
  const config = join(folder, 'server.conf');
  const access = `authorization { user: bloom, password: "${password}", timeout: 30 }`;
  // The limit is a variable, so that a start on a full disk need not write this again.
  const storage = 'jetstream {\nmax_file_store: $STORE_LIMIT\nsync_interval: always\n}';
  const room = new Room(folder, reserveBytes);
  const urlAt = (port: number) => `nats://bloom:${password}@127.0.0.1:${port}`;

  async function start(port: number) {
    const env = { STORE_LIMIT: room.takeLimit() };
    if (port === ANY_PORT) writePrivately(config, `${access}\n${storage}\n`);
    if (!room.open)
      logger.warn({ folder }, 'The disk is nearly full; writes are refused until there is room');
    return launch({
      program: program.path,
      args: ['-c', config, '--store_dir', folder, '--addr', '127.0.0.1', '--port', String(port)],
      env,
      logger,
      record(pid) {
        const identity = identify(pid);
        if (identity)
          writeRecord(folder, {
            process: identity,
            ...(port !== ANY_PORT && { url: urlAt(port) }),
          });
      },
    });
  }

  let server = await start(ANY_PORT);
  const { port } = server;
  try {
    const record = readRecord(folder);
    if (record) writeRecord(folder, { ...record, url: urlAt(port) });
  } catch (error) {
    await end(STOP_MS);
    throw error;
  }
  const stopping = new AbortController();
  const { signal } = stopping;
  const stopped = new Promise((resolve) => signal.addEventListener('abort', resolve));

  async function end(patienceMs: number): Promise<void> {
    server.kill('SIGTERM');
    const deadline = setTimeout(() => server.kill('SIGKILL'), patienceMs);
    await server.exited;
    clearTimeout(deadline);
  }

  /** Ends a server that must start afresh to work as it should. */
  async function untilEnded(): Promise<void> {
    const watched = new AbortController();
    const why = await Promise.race([
      Promise.race([server.exited, stopped]).then(() => undefined),
      room.untilChanged(watched.signal).then(() => 'The room on its disk has changed'),
      // One that refuses writes has only its own notes to write, and starts again once there is room.
      ...(room.open ? [server.outOfSpace.then(() => 'A write met a full disk')] : []),
      untilHung(urlAt(port), answerMs, watched.signal).then(() => 'It does not answer'),
    ])
      .catch((error: unknown) => `It cannot be watched: ${String(error)}`)
      .finally(() => watched.abort());
    if (!why) return;
    logger.warn({ why }, 'Ending nats-server');
    await end(answerMs);
  }

  async function keepRunning() {
    for (let failures = 0; ;) {
      await untilEnded();
      await delay(Math.min(50 * 2 ** failures, 5000), undefined, { signal }).catch(() => undefined);
      if (signal.aborted) return;
      logger.warn('nats-server ended; starting it again');
      try {
        server = await start(port);
        failures = 0;
      } catch (err) {
        logger.error({ err, failures: ++failures }, 'Could not start nats-server');
      }
    }
  }
  const supervision = keepRunning();

  return {
    url: urlAt(port),
    async stop() {
      stopping.abort();
      await supervision;
      await end(STOP_MS);
      rmSync(recordIn(folder), { force: true });
    },
  };
}
