import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { JobFailure, token } from '@bloom/contracts';
import { claudeCodeSignIn, type SignIn } from '@bloom/llm';
import type { Environment } from '@bloom/settings';
import { execa } from 'execa';
import { z } from 'zod';

export const NO_PAYER =
  'Claude Code is not signed in, and Bloom has no key for it. Run `claude auth login`, or set ' +
  'ANTHROPIC_API_KEY and restart Bloom from that shell with `bloom down` and `bloom up --detach`.';

/** Claude Code renews a token only this close to its end. */
const RENEWAL_WINDOW_MS = 5 * 60_000;
const NETWORK_VARIABLES = /^(PATH|USER|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS)$/i;

const Stored = z.object({
  claudeAiOauth: z.object({ accessToken: z.string().min(1), expiresAt: z.number().nullish() }),
});
type StoredSignIn = Exclude<SignIn, { kind: 'token' }>;

export interface Credentials {
  env: Record<string, string | undefined>;
  /** Whether a refusal means only that the token ran out or was replaced since the turn began. */
  lapsed(): Promise<boolean>;
}

async function findPayer(env: Environment): Promise<SignIn | { kind: 'key'; key: string } | null> {
  const key = env.BLOOM_LLM_API_KEY ?? env.ANTHROPIC_API_KEY;
  const byKey = key ? ({ kind: 'key', key } as const) : null;
  // Whoever chose the claude-code provider means their subscription to pay.
  if (byKey && env.BLOOM_LLM_PROVIDER !== 'claude-code') return byKey;
  return (await claudeCodeSignIn(env)) ?? byKey;
}

/** Who pays for Claude Code's work on this machine. */
export async function claudeCodePayer(env: Environment): Promise<'api-key' | 'sign-in' | null> {
  const payer = await findPayer(env);
  return payer && (payer.kind === 'key' ? 'api-key' : 'sign-in');
}

/**
 * Of a stored sign-in, an agent gets the short-lived access token alone. A refresh token works
 * once, so agents that held copies would sign each other, and the owner, out.
 */
export async function credentialsFor(env: Environment, binary: string): Promise<Credentials> {
  const payer = await findPayer(env);
  if (!payer) throw new JobFailure({ kind: 'credential', message: NO_PAYER });
  const never = () => Promise.resolve(false);
  if (payer.kind === 'key') {
    const url = env.BLOOM_LLM_BASE_URL ?? env.ANTHROPIC_BASE_URL;
    return { env: { ANTHROPIC_API_KEY: payer.key, ANTHROPIC_BASE_URL: url }, lapsed: never };
  }

  const using = (accessToken: string) => ({
    CLAUDE_CODE_OAUTH_TOKEN: accessToken,
    ANTHROPIC_BASE_URL: env.ANTHROPIC_BASE_URL,
  });
  if (payer.kind === 'token') return { env: using(payer.token), lapsed: never };

  const { accessToken } = await freshToken(payer, env, binary);
  async function lapsed(signIn: StoredSignIn) {
    const now = await readToken(signIn, env);
    return now.accessToken !== accessToken || now.expiresAt <= Date.now();
  }
  return { env: using(accessToken), lapsed: () => lapsed(payer) };
}

async function freshToken(signIn: StoredSignIn, env: Environment, binary: string) {
  const stored = await readToken(signIn, env);
  if (stored.expiresAt > Date.now() + RENEWAL_WINDOW_MS) return stored;
  await renew(env, binary);
  const renewed = await readToken(signIn, env);
  if (renewed.expiresAt > Date.now()) return renewed;
  const message =
    "Claude Code's sign-in has expired and could not be renewed. " +
    'If this machine is online, run `claude auth login`.';
  throw new JobFailure({ kind: 'environment', message });
}

/**
 * Claude Code renews its own sign-in, under its own lock, whenever it starts. This run is not the
 * agent's: it sees nothing of the workspace, and a cancelled turn must not cut it short.
 */
async function renew({ CLAUDE_CONFIG_DIR }: Environment, binary: string): Promise<void> {
  const inherited = Object.entries(process.env).filter(([name]) => NETWORK_VARIABLES.test(name));
  await execa(binary, ['auth', 'status'], {
    cwd: '/',
    extendEnv: false,
    env: {
      ...Object.fromEntries(inherited),
      HOME: homedir(),
      CLAUDE_CONFIG_DIR,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    },
    stdio: 'ignore',
    timeout: 60_000,
    reject: false,
  });
}

async function readToken(signIn: StoredSignIn, env: Environment) {
  try {
    const text = await (signIn.kind === 'file' ? readFile(signIn.path, 'utf8') : readKeychain(env));
    const { accessToken, expiresAt } = Stored.parse(JSON.parse(text)).claudeAiOauth;
    return { accessToken, expiresAt: expiresAt ?? Infinity };
  } catch {
    // No cause is kept: a parser's message can quote the secret.
    const message = "Claude Code's stored sign-in cannot be used. Run `claude auth login`.";
    throw new JobFailure({ kind: 'credential', message });
  }
}

async function readKeychain({ CLAUDE_CONFIG_DIR: folder }: Environment): Promise<string> {
  const service = `Claude Code-credentials${folder ? `-${token(folder, 8)}` : ''}`;
  const args = ['find-generic-password', '-w', '-s', service];
  return (await execa('/usr/bin/security', args, { timeout: 30_000 })).stdout;
}
