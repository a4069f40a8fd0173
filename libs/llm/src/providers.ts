import { JobFailure, type ModelChoice, type Provider } from '@bloom/contracts';
import type { Environment } from '@bloom/settings';
import { claudeCodePayer } from './claude-code/payer.ts';
import { withDeadline } from './deadline.ts';
import type { Model } from './model.ts';
import { gatewayOf } from './openclaw/gateway.ts';
import { tracedModel } from './traced.ts';
import { textOnly, withRefusalsRead } from './unsupported.ts';

/** The fake model is the Product Owner's own, as it answers from a job's input and not from a prompt. */
type RealProvider = Exclude<Provider, 'fake'>;

type Opener = (model: string) => Promise<Model>;

interface Entry {
  /** Null where this machine lacks what the provider needs. Loads no SDK and calls no model. */
  find(env: Environment): Opener | null | Promise<Opener | null>;
  missing: string;
  takesOnlyText?: boolean;
}

const RESTART = 'then restart Bloom from that shell with `bloom down` and `bloom up --detach`';
const SIGN_IN = 'sign in to Claude Code (`claude auth login`)';
const OPENAI_URL = 'https://api.openai.com/v1';

export const NO_GATEWAY = `Bloom has no token for the OpenClaw gateway. Set OPENCLAW_GATEWAY_TOKEN, ${RESTART}.`;

const providers: Record<RealProvider, Entry> = {
  anthropic: {
    missing: `Bloom has no Anthropic API key. Set ANTHROPIC_API_KEY, ${RESTART}.`,
    find(env) {
      const apiKey = env.BLOOM_LLM_API_KEY ?? env.ANTHROPIC_API_KEY;
      if (!apiKey) return null;
      const baseURL = env.BLOOM_LLM_BASE_URL ?? env.ANTHROPIC_BASE_URL;
      return async (model) => {
        const { anthropicModel } = await import('./anthropic/model.ts');
        return anthropicModel({ model, apiKey, baseURL });
      };
    },
  },
  'claude-code': {
    missing: `Claude Code is not signed in. Set ANTHROPIC_API_KEY, ${RESTART}. Or ${SIGN_IN}.`,
    async find(env) {
      const payer = await claudeCodePayer(env, 'claude-code');
      if (!payer) return null;
      return async (model) => {
        const { claudeCodeModel } = await import('./claude-code/model.ts');
        return claudeCodeModel({ model, env, payer });
      };
    },
  },
  'openai-compatible': {
    missing: `Bloom has no OpenAI-compatible server. Set OPENAI_BASE_URL for your own, or OPENAI_API_KEY for OpenAI's, ${RESTART}.`,
    find({ OPENAI_API_KEY: apiKey, OPENAI_BASE_URL: url }) {
      if (!apiKey && !url) return null;
      return async (model) => {
        const { openAiCompatibleModel } = await import('./openai-compatible/model.ts');
        return openAiCompatibleModel({ model, apiKey, baseURL: url ?? OPENAI_URL });
      };
    },
  },
  openclaw: {
    missing: NO_GATEWAY,
    takesOnlyText: true,
    find(env) {
      const gateway = gatewayOf(env);
      if (!gateway) return null;
      return async (model) => (await import('./openclaw/model.ts')).openClawModel(gateway, model);
    },
  },
};

/** What `auto` tries, in order. The others are only ever taken by name. */
const AUTO: RealProvider[] = ['anthropic', 'claude-code'];

const NONE = [
  'Bloom has no model to think with. Do one of these:',
  `  - set ANTHROPIC_API_KEY, ${RESTART}`,
  `  - ${SIGN_IN}`,
  '  - set BLOOM_LLM_PROVIDER to openai-compatible or openclaw, as docs/models.md describes',
  '  - set BLOOM_LLM_PROVIDER=fake and BLOOM_ENGINEER=simulator to try Bloom with scripts',
].join('\n');

/** The provider to use on this machine or, where there is none, how to set one up. */
export async function resolveProvider(
  wanted: Provider | 'auto',
  env: Environment,
): Promise<{ provider: Provider | null; problem: string | null }> {
  if (wanted === 'fake') return { provider: wanted, problem: null };
  for (const provider of wanted === 'auto' ? AUTO : [wanted]) {
    if (await providers[provider].find(env)) return { provider, problem: null };
  }
  return { provider: null, problem: wanted === 'auto' ? NONE : providers[wanted].missing };
}

export async function openModel(
  choice: ModelChoice & { provider: RealProvider },
  env: Environment,
): Promise<Model> {
  const provider = providers[choice.provider];
  const open = await provider.find(env);
  if (!open) throw new JobFailure({ kind: 'credential', message: provider.missing });
  const model = tracedModel(choice, withRefusalsRead(withDeadline(await open(choice.model))));
  return provider.takesOnlyText ? textOnly(model) : model;
}
