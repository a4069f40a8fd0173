import type { Price, ProjectSettings, Usage } from '@bloom/contracts';

interface ListPrice extends Price {
  /** A call whose prompt has more tokens than `above` costs `times` as much. */
  longPrompt?: { above: number; times: number };
}

/** Anthropic's list prices, in dollars per million tokens. `prices` in the config overrides them. */
const LIST_PRICES: Record<string, ListPrice> = {
  'claude-fable-5-2': { input: 8, output: 40, cacheRead: 0.2 },
  'claude-fable-5-1': { input: 10, output: 50, cacheRead: 0.25 },
  'claude-fable-5': { input: 10, output: 50 },
  'claude-mythos-5-2': { input: 8, output: 40, cacheRead: 0.2 },
  'claude-mythos-5-1': { input: 10, output: 50, cacheRead: 0.25 },
  'claude-mythos-5': { input: 10, output: 50 },
  'claude-opus-5-6': { input: 4, output: 20, cacheRead: 0.2 },
  'claude-opus-5-5': { input: 4, output: 20, cacheRead: 0.2 },
  'claude-opus-5': { input: 5, output: 25 },
  'claude-opus-4-8': { input: 5, output: 25 },
  'claude-opus-4-7': { input: 5, output: 25 },
  'claude-opus-4-6': { input: 5, output: 25 },
  'claude-opus-4-5': { input: 5, output: 25 },
  'claude-sonnet-5-6': { input: 2, output: 10, cacheRead: 0.1 },
  'claude-sonnet-5-5': { input: 2, output: 10, cacheRead: 0.1 },
  'claude-sonnet-5': { input: 2, output: 10 },
  'claude-sonnet-4-6': { input: 3, output: 15 },
  'claude-sonnet-4-5': { input: 3, output: 15 },
  'claude-haiku-5-5': { input: 0.1, output: 0.5, longPrompt: { above: 100_000, times: 5 } },
  'claude-haiku-4-5': { input: 1, output: 5 },
};

/** What these names mean to the bundled Claude Code. */
const ALIASES = new Map([
  ['fable', 'claude-fable-5-2'],
  ['opus', 'claude-opus-5-6'],
  ['sonnet', 'claude-sonnet-5-6'],
  ['haiku', 'claude-haiku-5-5'],
]);

export const PRICED_MODELS = [...Object.keys(LIST_PRICES), ...ALIASES.keys()];

const dearest = (kind: 'input' | 'output') =>
  Math.max(...Object.values(LIST_PRICES).map((price) => price[kind]));

/** For a Claude model that is newer than the table, so that a budget in dollars still holds it. */
const DEAREST: Price = { input: dearest('input'), output: dearest('output') };

/**
 * A model's name without its date or its context size and, for Claude, without what Bedrock, Vertex
 * or a gateway adds: `us.anthropic.claude-opus-4-5-20251101-v1:0` is `claude-opus-4-5`.
 */
function familyOf(model: string): string {
  const name = model.replace(/\[\w+\]$/, '');
  const claude = /(?:^|\/|anthropic\.)(claude-[^/]+)$/.exec(name)?.[1];
  const plain = claude?.replace(/(-v\d+(:\d+)?|@\w+)$/, '').replaceAll('.', '-') ?? name;
  return ALIASES.get(plain) ?? plain.replace(/-\d{8}$/, '');
}

function knownPrice({ prices }: ProjectSettings, model: string): ListPrice | undefined {
  const table = new Map(Object.entries({ ...LIST_PRICES, ...prices }));
  return table.get(model) ?? table.get(familyOf(model));
}

/** Whether it is a Claude model that counts at the dearest price, for want of its own. */
export const isPriceAssumed = (settings: ProjectSettings, model: string) =>
  !knownPrice(settings, model) && familyOf(model).startsWith('claude-');

/** Of one call. Null for another maker's model whose price is unknown, as it may cost anything or nothing. */
export function costOf(
  settings: ProjectSettings,
  model: string,
  tokens: Usage['tokens'],
): number | null {
  const price: ListPrice | undefined = isPriceAssumed(settings, model)
    ? DEAREST
    : knownPrice(settings, model);
  if (!price) return null;
  const { input, output, cacheRead = input * 0.1, cacheWrite = input * 1.25, longPrompt } = price;
  const cacheWrite1h = price.cacheWrite1h ?? price.cacheWrite ?? input * 2;
  const forAnHour = Math.min(tokens.cacheWrite1h ?? 0, tokens.cacheWrite);
  const millionths =
    tokens.input * input +
    tokens.output * output +
    tokens.cacheRead * cacheRead +
    (tokens.cacheWrite - forAnHour) * cacheWrite +
    forAnHour * cacheWrite1h;
  const prompt = tokens.input + tokens.cacheRead + tokens.cacheWrite;
  return (millionths * (longPrompt && prompt > longPrompt.above ? longPrompt.times : 1)) / 1e6;
}
