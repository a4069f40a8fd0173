import { DEFAULT_MODEL, programOf, testerOf } from '@bloom/contracts';
import { count, dollars } from '../../kernel/wording.ts';
import { limitsOf } from './budget.ts';
import { costOf } from './prices.ts';
import type { Records } from './state.ts';

/** An assumed task: some thirty calls over a growing, cached context, and one review. */
const TASK = { input: 30_000, output: 20_000, cacheRead: 1_000_000, cacheWrite: 60_000 };

/** `testings`: the tester's turns. Each is assumed to use as much as a task. */
export function forecast(state: Records, tasks: number, testings = 0): string {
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
  const tester = testings > 0 ? testerOf(settings) : undefined;
  const eachTesting =
    tester?.program.kind === 'claude-code' &&
    costOf(settings, tester.program.model ?? DEFAULT_MODEL, TASK);
  const usual = tasks * each + testings * (eachTesting || 0);
  const [low, high] = [usual * 0.5, usual * 2.5];
  return [
    `Forecast: ${dollars(low)} to ${dollars(high)}.`,
    `It rests on an assumption, not on this repo's history: ${count(tasks, 'task')} at the price of ${model},`,
    `each reading about a million cached tokens and writing 20,000 (${dollars(each)}),`,
    eachTesting && `and as many tokens for each of the tester's turns (${testings}),`,
    'halved for easy work and taken 2.5 times for rework.',
    tester && !eachTesting && `It leaves out the tester, ${tester.name}, whose price is unknown.`,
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
