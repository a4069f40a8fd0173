import {
  ALLOW_UNCONFINED,
  allowUnconfined,
  FORBID_UNCONFINED,
  forbidUnconfined,
  hasUnpackedBubblewrap,
  needsConsent,
  obtainBubblewrap,
  runsUnconfined,
  sandboxRequired,
  sandboxSupport,
  unconfinedSince,
  willUnpackBubblewrap,
} from '@bloom/sandbox';
import { type Environment, homeLayout, readEnvironment } from '@bloom/settings';
import { CliError, UsageError } from '../terminal/errors.ts';
import { print, tell, warn } from '../terminal/output.ts';
import { confirm } from '../terminal/prompts.ts';
import type { Finding } from './checks.ts';
import { obtaining } from './nats.ts';

const cacheOf = (env: Environment) => homeLayout(env.BLOOM_HOME).programs;

/** Bloom starts without it too: it runs the demo, and tells whoever starts an agent what to do. */
export async function obtainSandbox(env: Environment): Promise<void> {
  if (process.platform !== 'linux' || env.BLOOM_SANDBOX === 'off') return;
  if (env.BLOOM_SANDBOX === 'auto' && unconfinedSince(env.BLOOM_HOME)) return;
  if (hasUnpackedBubblewrap(cacheOf(env))) return;
  await obtainBubblewrap({ cache: cacheOf(env), ...obtaining() }).catch((error: Error) =>
    warn(error.message),
  );
}

export async function checkSandbox(env: Environment): Promise<Finding> {
  if (env.BLOOM_SANDBOX === 'off') {
    const detail = 'BLOOM_SANDBOX is off: agents can read and write whatever you can.';
    return { status: 'warning', detail };
  }
  const { problem, confiner } = await sandboxSupport({ cache: cacheOf(env) });
  const since = env.BLOOM_SANDBOX === 'auto' && unconfinedSince(env.BLOOM_HOME);
  if (problem === null) {
    const detail = `${confiner} confines agents, setup and verify.`;
    if (!since) return { status: 'ok', detail };
    const standing = `Should it stop working, they run unconfined, as you allowed. \`${FORBID_UNCONFINED}\` takes that back.`;
    return { status: 'warning', detail: `${detail} ${standing}` };
  }
  if (since) return { status: 'warning', detail: runsUnconfined(problem) };
  if (await willUnpackBubblewrap({ cache: cacheOf(env) })) {
    return { status: 'warning', detail: 'Bloom unpacks bubblewrap with apt when it next starts.' };
  }
  const refusal = env.BLOOM_SANDBOX === 'required' ? sandboxRequired : needsConsent;
  return { status: 'problem', detail: refusal(problem) };
}

/** False where the owner's word would lift none of the problems. Throws where they say no. */
export async function askToRunUnconfined(problems: string[]): Promise<boolean> {
  const refusal = problems.find((problem) => problem.includes(ALLOW_UNCONFINED));
  if (!refusal) return false;
  tell(`${refusal}\n`);
  if (!(await confirm('Run them unconfined on this machine, from now on?'))) {
    throw new CliError('Nothing was started.');
  }
  allowUnconfined(readEnvironment().BLOOM_HOME);
  return true;
}

/** The word is kept on the machine, so that no token, chat or agent can give it. */
function ownHome(command: string): Environment {
  const env = readEnvironment();
  if (!env.BLOOM_URL) return env;
  throw new UsageError(
    `BLOOM_URL is set. Run \`${command}\` without it, on the machine that runs the agents and with their BLOOM_HOME.`,
  );
}

export function allow(): void {
  const env = ownHome(ALLOW_UNCONFINED);
  allowUnconfined(env.BLOOM_HOME);
  if (env.BLOOM_SANDBOX === 'required') warn('It has no effect while BLOOM_SANDBOX is "required".');
  print(
    { unconfined: true },
    `Where there is no sandbox, your own projects now run unconfined. \`${FORBID_UNCONFINED}\` takes that back.`,
  );
}

export function forbid(): void {
  const env = ownHome(FORBID_UNCONFINED);
  forbidUnconfined(env.BLOOM_HOME);
  if (env.BLOOM_SANDBOX === 'off') warn('It has no effect while BLOOM_SANDBOX is "off".');
  print(
    { unconfined: false },
    'Where there is no sandbox, nothing more starts. What runs now goes on; `bloom down` ends it.',
  );
}
