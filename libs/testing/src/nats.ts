import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connectLog } from '@bloom/event-log';
import { pino } from 'pino';
import { inject, onTestFinished } from 'vitest';
import { scratchFolder } from './scratch.ts';

export const testLogger = () => pino({ level: process.env.BLOOM_LOG_LEVEL ?? 'silent' });

/** The `nats-server` that Bloom would use here, fetched before the run if there was none. */
export const natsProgram = () => inject('natsServer');

/** A real `nats-server` on a free loopback port, ended with the test. */
export async function startNats({ program = natsProgram(), args = [] } = {}) {
  const store = scratchFolder();
  let port = '-1';
  let server;

  async function start() {
    server = spawn(program, ['-js', '-sd', store, '-a', '127.0.0.1', '-p', port, ...args]);
    let said = '';
    await new Promise<void>((resolve, reject) => {
      server.on('error', reject).on('exit', () => reject(new Error(said)));
      server.stderr.on('data', (text) => (said += text).includes('Server is ready') && resolve());
    });
    port = /client connections on [\d.]+:(\d+)/.exec(said)[1];
  }

  async function kill(signal = 'SIGKILL') {
    if (server.kill(signal)) await once(server, 'exit');
  }

  await start();
  onTestFinished(() => kill());
  const url = `nats://127.0.0.1:${port}`;

  /** A connection of its own, as each service has. */
  async function connect() {
    const log = await connectLog({ url, name: 'test', logger: testLogger() });
    onTestFinished(() => log.close());
    return log;
  }

  return { url, connect, kill, start };
}
