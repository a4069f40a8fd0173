import { destinationsIn } from '@bloom/sandbox';
import type { Turn } from '../engineer.ts';
import { standInsFor } from './stand-in.ts';

export const ANTHROPIC_URL = 'https://api.anthropic.com';
export const OPENAI_URL = 'https://api.openai.com/v1';

/** Each provider's API, and where a sign-in to it is renewed. */
export const HOSTS = {
  anthropic: ['api.anthropic.com', 'platform.claude.com'],
  openai: ['api.openai.com', 'auth.openai.com', 'chatgpt.com'],
  google: [
    'generativelanguage.googleapis.com',
    'cloudcode-pa.googleapis.com',
    'oauth2.googleapis.com',
  ],
  others: [
    ...['openrouter.ai', 'opencode.ai', 'models.dev', 'api.mistral.ai', 'api.deepseek.com'],
    ...['api.groq.com', 'api.x.ai', 'api.together.xyz', 'api.fireworks.ai', 'api.cerebras.ai'],
    ...['api.moonshot.ai', 'api.z.ai', '*.githubcopilot.com'],
  ],
};

/** The variables that name a provider's address, with its usual one and the variables of its keys. */
const ADDRESSES = [
  {
    name: 'ANTHROPIC_BASE_URL',
    usual: ANTHROPIC_URL,
    keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  },
  { name: 'OPENAI_BASE_URL', usual: OPENAI_URL, keys: ['OPENAI_API_KEY'] },
  { name: 'OPENAI_API_BASE', usual: OPENAI_URL, keys: ['OPENAI_API_KEY'] },
  {
    name: 'GOOGLE_GEMINI_BASE_URL',
    usual: 'https://generativelanguage.googleapis.com',
    keys: ['GEMINI_API_KEY'],
  },
];

/** Those of the variables that are set. */
export const pick = (variables: NodeJS.ProcessEnv, names: readonly string[]) =>
  Object.fromEntries(
    names.flatMap((name) => (variables[name] ? [[name, variables[name].trim()] as const] : [])),
  );

/** Opens the hosts that the granted variables name. A proxy would lead to every other. */
export const openNamedHosts = (turn: Turn, granted: readonly string[]) =>
  turn.network.allow(
    granted
      .filter((name) => !/proxy/i.test(name))
      .flatMap((name) => destinationsIn(turn.variables[name] ?? '')),
  );

/**
 * For a program whose provider Bloom does not know: opens the well-known ones, and gives variables
 * that take the place of its granted keys. A key has a stand-in only if the variable for its address
 * is granted too, since a program that ignores that variable would send the stand-in to the provider.
 */
export async function openProviders(turn: Turn, granted: readonly string[]) {
  await turn.network.allow(Object.values(HOSTS).flat());
  await openNamedHosts(turn, granted);
  const standIns = standInsFor(turn);
  const variables: Record<string, string> = {};
  for (const { name, usual, keys } of ADDRESSES.filter(({ name }) => granted.includes(name))) {
    const held = Object.entries(
      pick(
        turn.variables,
        keys.filter((it) => granted.includes(it)),
      ),
    );
    if (held.length === 0) continue;
    variables[name] = await standIns.url(
      turn.variables[name] || usual,
      ...held.map(([, key]) => key),
    );
    for (const [variable, key] of held) variables[variable] = standIns.key(key);
  }
  return variables;
}
