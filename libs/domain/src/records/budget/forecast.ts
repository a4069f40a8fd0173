import { DEFAULT_MODEL, programOf } from '@bloom/contracts';
import { count, dollars } from '../../kernel/wording.ts';
import { limitsOf } from './budget.ts';
import { costOf } from './prices.ts';
import type { Records } from './state.ts';

/** An assumed task: some thirty calls over a growing, cached context, and one review. */
const TASK = { input: 30_000, output: 20_000, cacheRead: 1_000_000, cacheWrite: 60_000 };

export function forecast(state: Records, tasks: number): string {
  const { settings, budget } = state;
  const limits = limitsOf(state);
  const standing = `The budget is ${dollars(limits.usd)}, of which ${dollars(budget.total.usd)} is spent.`;
  const program = programOf(settings, settings.defaultAgent);
  if (program?.kind === 'simulator') return `The simulator costs nothing. ${standing}`;
  if (program?.kind !== 'claude-code') {
    return `No forecast: Bloom does not know what ${settings.defaultAgent} charges, and counts only what it reports. ${standing}`;
  }
  const model = program.model ?? DEFAULT_MODEL;
  const each = costOf(settings, model, TASK);
  if (each === null) {
    return `No forecast: the price of ${model} is unknown, so it is capped at ${limits.tokens.toLocaleString('en')} tokens.`;
  }
  const [low, high] = [tasks * each * 0.5, tasks * each * 2.5];
  return [
    `Forecast: ${dollars(low)} to ${dollars(high)}.`,
    `It rests on an assumption, not on this repo's history: ${count(tasks, 'task')} at the price of ${model},`,
    `each reading about a million cached tokens and writing 20,000 (${dollars(each)}),`,
    'halved for easy work and taken 2.5 times for rework.',
    standing,
    budget.total.usd + high > limits.usd && 'Work may stop there, until you raise it.',
  ]
    .filter(Boolean)
    .join(' ');
}

export function describeSpend(state: Records): string {
  const { usd, unpricedTokens } = state.budget.total;
  const unpriced =
    unpricedTokens > 0 ? `, and ${count(unpricedTokens, 'token')} of unknown price` : '';
  return `Spent ${dollars(usd)} of ${dollars(limitsOf(state).usd)}${unpriced}.`;
}
