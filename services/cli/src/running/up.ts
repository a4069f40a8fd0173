import { type Environment, unknownVariables } from '@bloom/settings';
import { CliError, EXIT, exitCodeOf, UsageError } from '../terminal/errors.ts';
import { print, warn } from '../terminal/output.ts';
import { type Report, startInBackground } from './background.ts';
import { takeLock } from './home-lock.ts';
import { logFile } from './log-file.ts';
import { obtainSandbox } from './sandbox.ts';
import type { ServerFile } from './server-file.ts';
import { startUpSettings } from './start-up-settings.ts';

interface UpOptions {
  detach?: boolean;
  port?: string;
  reportToParent?: boolean;
}

export async function up({ detach, port, reportToParent }: UpOptions): Promise<void> {
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) <= 65_535)) {
    throw new UsageError(`--port takes a number from 0 to 65535, and "${port}" is not one.`);
  }
  const variables = { ...process.env, ...(port && { BLOOM_PORT: port }) };
  const env = startUpSettings(variables);
  unknownVariables(variables).forEach(warn);

  if (reportToParent) return inBackground(env);
  if (detach) {
    const { url, pid, started } = await startInBackground(env, variables);
    const text = started
      ? `Bloom is up at ${url}. It logs to ${logFile(env.BLOOM_HOME)}; \`bloom down\` stops it.`
      : `Bloom is already up at ${url}. To change its settings, run \`bloom down\` first.`;
    return print({ url, pid, started }, text);
  }

  await obtainSandbox(env);
  const holder = await run(env, ({ url, pid }) => {
    print({ url, pid, started: true }, `Bloom is up at ${url}. Ctrl-C stops it.`);
  });
  const where = `in ${env.BLOOM_HOME} (pid ${holder.pid})`;
  throw new CliError(`Bloom is already running ${where}. \`bloom down\` stops it.`);
}

/** Returns only if another process holds the lock, and then names it. */
async function run(env: Environment, onReady: (server: ServerFile) => void) {
  const holder = takeLock(env.BLOOM_HOME);
  if (holder) return holder;
  const { runAllServices } = await import('./all-in-one.ts');
  return runAllServices(env, onReady);
}

async function inBackground(env: Environment): Promise<never> {
  // The parent may have gone; Bloom carries on without it.
  const send = (report: Report) => new Promise((sent) => process.send?.(report, sent));
  try {
    await run(env, (server) => void send({ outcome: 'ready', server }));
    await send({ outcome: 'locked' });
  } catch (error) {
    const { message } = error as Error;
    await send({ outcome: 'failed', message, exitCode: exitCodeOf(error) });
  }
  process.exit(EXIT.failed);
}
