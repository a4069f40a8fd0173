import type { Price, ProjectSettings, Tokens } from '@bloom/contracts';

/** Anthropic's list prices, in dollars per million tokens. `prices` in the config overrides them. */
const LIST_PRICES: Record<string, Price> = {
  'claude-fable-5-1': { input: 10, output: 50, cacheRead: 0.25 },
  'claude-fable-5': { input: 10, output: 50 },
  'claude-opus-5-5': { input: 4, output: 20, cacheRead: 0.2 },
  'claude-opus-5': { input: 5, output: 25 },
  'claude-sonnet-5-5': { input: 2, output: 10 },
  'claude-sonnet-5': { input: 2, output: 10 },
  'claude-opus-4-8': { input: 5, output: 25 },
  'claude-opus-4-7': { input: 5, output: 25 },
  'claude-opus-4-6': { input: 5, output: 25 },
  'claude-opus-4-5': { input: 5, output: 25 },
  'claude-sonnet-4-6': { input: 3, output: 15 },
  'claude-haiku-4-5': { input: 1, output: 5 },
};

/** Null for a model whose price is unknown: a guess would make the budget a guess too. */
export function costOf({ prices }: ProjectSettings, model: string, tokens: Tokens): number | null {
  const family = model.replace(/(-\d{8})?(\[\w+\])?$/, '');
  const table = new Map(Object.entries({ ...LIST_PRICES, ...prices }));
  const price = table.get(model) ?? table.get(family);
  if (!price) return null;
  const { input, output, cacheRead = input * 0.1, cacheWrite = input * 1.25 } = price;
  const millionths =
    tokens.input * input +
    tokens.output * output +
    tokens.cacheRead * cacheRead +
    tokens.cacheWrite * cacheWrite;
  return millionths / 1e6;
}
