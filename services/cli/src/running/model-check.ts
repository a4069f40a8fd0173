import {
  DEFAULT_MODELS,
  modelFor,
  ModelRole,
  NO_MODEL_NAME,
  type Provider,
} from '@bloom/contracts';
import { resolveProvider } from '@bloom/llm';
import type { Config, Environment } from '@bloom/settings';
import type { Finding } from './checks.ts';

const SHARED_ADDRESS =
  'BLOOM_LLM_BASE_URL also points Anthropic and Claude Code at that server. Set BLOOM_LLM_PROVIDER, or use OPENAI_BASE_URL.';

export async function checkModels(env: Environment, config: Config | null): Promise<Finding> {
  const warning = (detail: string) => ({ status: 'warning', detail }) as const;
  const { provider, problem } = await resolveProvider(
    config?.provider ?? env.BLOOM_LLM_PROVIDER ?? 'auto',
    env,
  );
  if (!provider) return warning(problem ?? 'None is set up.');
  if (provider === 'fake') return warning('fake: its replies are scripted, not thought.');
  const model = config?.model ?? env.BLOOM_LLM_MODEL ?? DEFAULT_MODELS[provider];
  if (!model) return warning(NO_MODEL_NAME);

  const lines = [`${model}, through ${provider}.`];
  const used = new Set<Provider>([provider]);
  for (const role of ModelRole.options) {
    const own =
      config?.settings.models[role] &&
      modelFor({ ...config.settings, model: { provider, model } }, role);
    if (!own) continue;
    lines.push(`${role}: ${own.model}, through ${own.provider}.`);
    used.add(own.provider);
  }
  const found = await Promise.all([...used].map((each) => resolveProvider(each, env)));
  const faults = found.flatMap((each) => each.problem ?? []);
  if (
    used.has('openai-compatible') &&
    env.BLOOM_LLM_BASE_URL &&
    env.BLOOM_LLM_BASE_URL === env.OPENAI_BASE_URL
  ) {
    faults.push(SHARED_ADDRESS);
  }
  return { status: faults.length > 0 ? 'warning' : 'ok', detail: [...lines, ...faults].join('\n') };
}
