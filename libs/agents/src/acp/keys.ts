// Codex and opencode run their commands where they themselves run. So they get stand-ins for keys,
// and a configuration that sends their model calls through Bloom.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Grants, JobFailure } from '@bloom/contracts';
import { z } from 'zod';
import type { Turn } from '../engineer.ts';
import { ANTHROPIC_URL, HOSTS, OPENAI_URL, openNamedHosts, pick } from '../keys/providers.ts';
import { standInsFor } from '../keys/stand-in.ts';

type Variables = Record<string, string>;

/** Null where it is not such JSON. */
function parsed<T>(schema: z.ZodType<T>, text = '{}'): T | null {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}

/** A granted file of its own may name any address, which Bloom's configuration would override. */
const hasConfigFile = ({ read = [], write = [] }: Partial<Grants>, shape: RegExp) =>
  [...read, ...write].some((path) => shape.test(path));

const CodexConfig = z.looseObject({
  model_provider: z.string().optional(),
  openai_base_url: z.string().optional(),
  model_providers: z
    .record(
      z.string(),
      z.looseObject({ base_url: z.url().optional(), env_key: z.string().optional() }),
    )
    .default({}),
});

export async function codexKeys(turn: Turn, grants: Partial<Grants>): Promise<Variables> {
  const granted = pick(turn.variables, grants.env ?? []);
  const config = parsed(CodexConfig, granted.CODEX_CONFIG);
  if (!config) {
    const message =
      "CODEX_CONFIG is not a JSON object of Codex's settings. Mend it, and restart Bloom.";
    throw new JobFailure({ kind: 'setup', message });
  }
  await turn.network.allow(HOSTS.openai);
  await openNamedHosts(turn, grants.env ?? []);
  const keys = pick(turn.variables, ['CODEX_API_KEY', 'OPENAI_API_KEY']);
  const keyName = keys.CODEX_API_KEY ? 'CODEX_API_KEY' : 'OPENAI_API_KEY';
  const key = keys[keyName];
  const isSignedIn = existsSync(join(homedir(), '.codex/auth.json'));
  const hasFile = hasConfigFile(grants, /\.codex(\/|\/config\.toml)?$/);

  const variables: Variables = key ? { DEFAULT_AUTH_REQUEST: '{"methodId":"api-key"}' } : {};
  if (hasFile) Object.assign(variables, keys);
  else {
    // Its sign-in pays before a key does.
    if (
      key &&
      !isSignedIn &&
      (granted.MODEL_PROVIDER ?? config.model_provider ?? 'openai') === 'openai'
    ) {
      variables.MODEL_PROVIDER = 'bloom';
      config.model_providers.bloom = {
        // Codex goes by this name to use what only OpenAI's API has.
        ...{ name: 'OpenAI', wire_api: 'responses' },
        base_url: config.openai_base_url ?? granted.OPENAI_BASE_URL ?? OPENAI_URL,
        env_key: keyName,
      };
    }
    const standIns = standInsFor(turn);
    for (const [name, real] of Object.entries(keys)) variables[name] = standIns.key(real);
    for (const provider of Object.values(config.model_providers)) {
      const usual = provider.requires_openai_auth && !isSignedIn ? keyName : '';
      const { base_url: url, env_key: name = usual } = provider;
      const real = keys[name] ?? granted[name];
      if (!url || !real) continue;
      provider.base_url = await standIns.url(url, real);
      variables[name] = standIns.key(real);
    }
  }
  // A login shell resets PATH, which would hide `bloom` and the owner's toolchains.
  return { ...variables, CODEX_CONFIG: JSON.stringify({ allow_login_shell: false, ...config }) };
}

/** opencode's names for providers, each with the variable of its key and its usual address. */
const OPENCODE_PROVIDERS = {
  opencode: ['OPENCODE_API_KEY', 'https://opencode.ai/zen/v1'],
  anthropic: ['ANTHROPIC_API_KEY', `${ANTHROPIC_URL}/v1`],
  openai: ['OPENAI_API_KEY', OPENAI_URL],
  openrouter: ['OPENROUTER_API_KEY', 'https://openrouter.ai/api/v1'],
  google: ['GOOGLE_GENERATIVE_AI_API_KEY', 'https://generativelanguage.googleapis.com/v1beta'],
} as const;

const Options = z.looseObject({ baseURL: z.url().optional(), apiKey: z.string().optional() });
const OpencodeConfig = z.looseObject({
  provider: z.record(z.string(), z.looseObject({ options: Options.optional() })).default({}),
});

export async function opencodeKeys(turn: Turn, grants: Partial<Grants>): Promise<Variables> {
  await turn.network.allow(Object.values(HOSTS).flat());
  await openNamedHosts(turn, grants.env ?? []);
  const granted = pick(turn.variables, grants.env ?? []);
  const keys = pick(
    turn.variables,
    Object.values(OPENCODE_PROVIDERS).map(([name]) => name),
  );
  // opencode allows comments there, and fills in variables.
  const config = parsed(OpencodeConfig, granted.OPENCODE_CONFIG_CONTENT);
  const hasFile = granted.OPENCODE_CONFIG ?? granted.OPENCODE_CONFIG_DIR;
  if (!config || hasFile || hasConfigFile(grants, /\.config(\/|\/opencode.*)?$/)) return keys;

  const standIns = standInsFor(turn);
  const variables: Variables = {};
  for (const [id, [name, usual]] of Object.entries(OPENCODE_PROVIDERS)) {
    const [key, provider] = [keys[name], config.provider[id]];
    if (!key) continue;
    variables[name] = standIns.key(key);
    const { baseURL = granted[`${id.toUpperCase()}_BASE_URL`] ?? usual, apiKey } =
      provider?.options ?? {};
    // The owner gave this provider some other key.
    if (apiKey && apiKey !== `{env:${name}}`) continue;
    const options = { baseURL: await standIns.url(baseURL, key), apiKey: variables[name] };
    config.provider[id] = { ...provider, options: { ...provider?.options, ...options } };
  }
  // A provider of the owner's own may borrow one of those keys.
  for (const { options } of Object.values(config.provider)) {
    const key = keys[/^\{env:(\w+)\}$/.exec(options?.apiKey ?? '')?.[1] ?? ''];
    if (key && options?.baseURL) options.baseURL = await standIns.url(options.baseURL, key);
  }
  return { ...variables, OPENCODE_CONFIG_CONTENT: JSON.stringify(config) };
}
