import type { Environment } from '@bloom/settings';
import { execa } from 'execa';
import { z } from 'zod';
import { claudeBinary } from './binary.ts';

/** Who pays for Claude Code's model calls. */
export type Payer =
  | { kind: 'key'; variable: 'ANTHROPIC_API_KEY' | 'ANTHROPIC_AUTH_TOKEN'; key: string }
  | { kind: 'bedrock' | 'vertex' | 'oauth-token' }
  /** Claude Code keeps these itself. Bloom knows only that it has one. */
  | { kind: 'subscription' | 'console-key' | 'console-profile' };

const NETWORK = /^(PATH|HOME|USER|TMPDIR|LANG|TZ|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS)$/i;
const MODEL_NAMES = /^ANTHROPIC_(DEFAULT_\w+|SMALL_FAST)_MODEL$/;
const CLOUD = {
  bedrock: /^(AWS_\w+|ANTHROPIC_BEDROCK_\w+|CLAUDE_CODE_SKIP_BEDROCK_AUTH)$/,
  vertex:
    /^(ANTHROPIC_VERTEX_\w+|CLOUD_ML_REGION|VERTEX_REGION_\w+|GOOGLE_APPLICATION_CREDENTIALS|GOOGLE_CLOUD_\w+|GCLOUD_PROJECT|CLOUDSDK_CONFIG|CLAUDE_CODE_SKIP_VERTEX_AUTH)$/,
};

const inherited = (...shapes: RegExp[]) =>
  Object.fromEntries(
    Object.entries(process.env).filter(([name, it]) => it && shapes.some((s) => s.test(name))),
  );

/** Whoever chose the `claude-code` provider means the server's key to pay only if nothing else can. */
export async function claudeCodePayer(
  env: Environment,
  provider = env.BLOOM_LLM_ENDPOINT_OF ?? env.BLOOM_LLM_PROVIDER,
): Promise<Payer | null> {
  const key = env.BLOOM_LLM_API_KEY ?? env.ANTHROPIC_API_KEY;
  const byKey: Payer | null = key ? { kind: 'key', variable: 'ANTHROPIC_API_KEY', key } : null;
  if (byKey && (env.isOwnersKey || provider !== 'claude-code')) return byKey;
  if (env.CLAUDE_CODE_USE_BEDROCK) return { kind: 'bedrock' };
  if (env.CLAUDE_CODE_USE_VERTEX) return { kind: 'vertex' };
  if (env.ANTHROPIC_AUTH_TOKEN) {
    return { kind: 'key', variable: 'ANTHROPIC_AUTH_TOKEN', key: env.ANTHROPIC_AUTH_TOKEN };
  }
  if (env.CLAUDE_CODE_OAUTH_TOKEN) return { kind: 'oauth-token' };
  return (await askSignIn(env)) ?? byKey;
}

/** The variables that have Claude Code use this payer, and no other. */
export function payerVariables(payer: Payer, env: Environment): NodeJS.ProcessEnv {
  const { ANTHROPIC_BASE_URL, CLAUDE_CODE_OAUTH_TOKEN } = env;
  switch (payer.kind) {
    case 'key':
      return {
        [payer.variable]: payer.key,
        ANTHROPIC_BASE_URL: env.BLOOM_LLM_BASE_URL ?? ANTHROPIC_BASE_URL,
      };
    case 'bedrock':
      return { ...inherited(CLOUD.bedrock, MODEL_NAMES), CLAUDE_CODE_USE_BEDROCK: '1' };
    case 'vertex':
      return { ...inherited(CLOUD.vertex, MODEL_NAMES), CLAUDE_CODE_USE_VERTEX: '1' };
    case 'oauth-token':
      return { CLAUDE_CODE_OAUTH_TOKEN, ANTHROPIC_BASE_URL };
    default:
      return { ANTHROPIC_BASE_URL };
  }
}

/** What Claude Code needs to find the owner's sign-in and the network. No secret of Bloom's is among them. */
export const ownersVariables = (env: Environment): NodeJS.ProcessEnv => ({
  ...inherited(NETWORK, /^(XDG_CONFIG_HOME|ANTHROPIC_CONFIG_DIR|ANTHROPIC_PROFILE)$/),
  CLAUDE_CONFIG_DIR: env.CLAUDE_CONFIG_DIR,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
});

const Status = z.object({ loggedIn: z.boolean(), authMethod: z.string() });

async function askSignIn(env: Environment): Promise<Payer | null> {
  const binary = claudeBinary();
  if (!binary) return null;
  // With no settings, as Bloom always runs it: an `apiKeyHelper` there would not pay.
  const { stdout, shortMessage } = await execa(binary, ['--setting-sources=', 'auth', 'status'], {
    ...{ cwd: '/', extendEnv: false, env: ownersVariables(env) },
    ...{ stdin: 'ignore', timeout: 60_000, reject: false },
  });
  const status = statusIn(stdout);
  if (!status) throw new Error(`Claude Code did not say if it is signed in. ${shortMessage ?? ''}`);
  if (!status.loggedIn) return null;
  if (status.authMethod === 'api_key') return { kind: 'console-key' };
  return { kind: status.authMethod === 'claude.ai' ? 'subscription' : 'console-profile' };
}

function statusIn(output: string) {
  try {
    return Status.parse(JSON.parse(output));
  } catch {
    return null;
  }
}
