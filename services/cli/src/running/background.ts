import { spawn } from 'node:child_process';
import { closeSync, realpathSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { type Environment, SETTING_VARIABLES } from '@bloom/settings';
import { CliError } from '../terminal/errors.ts';
import { lockHolder } from './home-lock.ts';
import { logFile, openLogFile } from './log-file.ts';
import { obtainNats } from './nats.ts';
import { obtainSandbox } from './sandbox.ts';
import { findServer, type ServerFile } from './server-file.ts';

/** What a background `up` tells the command that started it. */
export type Report =
  | { outcome: 'ready'; server: ServerFile }
  | { outcome: 'locked' }
  | { outcome: 'failed'; message: string; exitCode: number };

/** `started` is false where another command's Bloom got there first. */
export type Started = ServerFile & { started: boolean };

const START_MS = 180_000;

/** Of those that stand in for a setting, only the time zone is the machine's. */
const PER_PROJECT: string[] = Object.values(SETTING_VARIABLES).filter(
  (name) => name !== 'BLOOM_TIMEZONE',
);

/**
 * Starts Bloom for a command that needs it. That shell's choices hold for the dashboard, the chats
 * and MCP, which have no shell. They do not for later commands, which each bring their own.
 */
export function startOnDemand(env: Environment): Promise<Started> {
  const all = Object.entries(process.env) as [string, string][];
  const choices = all.filter(([name, value]) => PER_PROJECT.includes(name) && value);
  return startInBackground(env, {
    ...Object.fromEntries(all.filter(([name]) => !PER_PROJECT.includes(name))),
    BLOOM_STARTED_WITH: new URLSearchParams(choices).toString(),
    // The key and the address stay, so the server must still know whose they are.
    BLOOM_LLM_ENDPOINT_OF: env.BLOOM_LLM_ENDPOINT_OF ?? env.BLOOM_LLM_PROVIDER,
  });
}

/** Resolves when a Bloom is ready in `BLOOM_HOME`, whoever started it. */
export async function startInBackground(
  env: Environment,
  variables: NodeJS.ProcessEnv,
): Promise<Started> {
  const home = env.BLOOM_HOME;
  for (const began = performance.now(); ; await delay(50)) {
    const server = findServer(home);
    if (server) return { ...server, started: false };

    // A holder with no server.json is on its way up, or on its way down.
    const holder = lockHolder(home);
    if (holder && performance.now() - began > START_MS) {
      const remedy = `See ${logFile(home)}; \`bloom down\` ends it.`;
      throw new CliError(`Bloom (pid ${holder.pid}) is running, but is not ready. ${remedy}`);
    }
    if (holder) continue;

    const report = await spawnUp(env, variables);
    if (report.outcome === 'ready') return { ...report.server, started: true };
    if (report.outcome === 'failed') throw new CliError(report.message, report.exitCode);
  }
}

async function spawnUp(env: Environment, variables: NodeJS.ProcessEnv): Promise<Report> {
  const home = env.BLOOM_HOME;
  // Here, where there is a person to tell and to ask.
  const nats = env.BLOOM_NATS_URL ? null : await obtainNats(env);
  await obtainSandbox(env);
  const log = openLogFile(home);
  const bloom = realpathSync(process.argv[1] ?? '');
  const child = spawn(process.execPath, [bloom, 'up', '--report-to-parent'], {
    // Not the caller's folder, which may be removed while Bloom runs.
    cwd: home,
    env: { ...variables, BLOOM_HOME: home, BLOOM_NATS_SERVER: nats ? realpathSync(nats.path) : '' },
    detached: true,
    stdio: ['ignore', log, log, 'ipc'],
  });
  closeSync(log);

  const failed = (message: string): Report => ({ outcome: 'failed', message, exitCode: 1 });
  let deadline: NodeJS.Timeout | undefined;
  try {
    return await new Promise<Report>((resolve, reject) => {
      child.once('error', reject).once('message', (report) => resolve(report as Report));
      child.once('disconnect', () =>
        resolve(failed(`Bloom ended as it started. See ${logFile(home)}.`)),
      );
      deadline = setTimeout(() => {
        child.kill();
        resolve(failed(`Bloom did not start in time. See ${logFile(home)}.`));
      }, START_MS);
    });
  } finally {
    clearTimeout(deadline);
    if (child.connected) child.disconnect();
    child.unref();
  }
}
