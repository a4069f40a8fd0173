import {
  DEFAULT_MODEL,
  PAST_TASKS_COUNTED,
  programOf,
  type ProjectSettings,
  testerOf,
} from '@bloom/contracts';
import { count, dollars } from '../../kernel/wording.ts';
import { limitsOf } from './budget.ts';
import { costOf, isPriceAssumed } from './prices.ts';
import type { Records } from './state.ts';

/** An assumed task: some calls over a cached context, and one review. */
const TASK = { input: 30_000, output: 20_000, cacheRead: 1_000_000, cacheWrite: 60_000 };
const CALLS_PER_TASK = 30;

/** Fewer say too little about the next. */
const FEWEST_PAST_TASKS = 3;
/** However alike the past tasks were, the range reaches this share of their average to each side. */
const LEAST_MARGIN = 0.25;

/** What one task may cost. `basis` completes "It rests on". */
interface Estimate {
  low: number;
  high: number;
  basis: string;
}

/** Priced call by call, since a long prompt may cost more. */
function assumedCost(settings: ProjectSettings, model: string): number | null {
  const shares = Object.entries(TASK).map(([kind, tokens]) => [kind, tokens / CALLS_PER_TASK]);
  const call = costOf(settings, model, Object.fromEntries(shares) as typeof TASK);
  return call && call * CALLS_PER_TASK;
}

const rangeAround = (assumed: number) => ({ low: assumed * 0.5, high: assumed * 2.5 });

const average = (costs: number[]) => costs.reduce((a, b) => a + b) / costs.length;

function fromHistory(past: number[], tasks: number, engineer: string): Estimate {
  const sorted = past.toSorted((a, b) => a - b);
  const [usual, half] = [average(past), Math.floor(past.length / 2)];
  return {
    low: Math.min(average(sorted.slice(0, half)), usual * (1 - LEAST_MARGIN)),
    high: Math.max(average(sorted.slice(-half)), usual * (1 + LEAST_MARGIN)),
    basis: `this repo's history: ${count(tasks, 'task')} like the last ${past.length} that ${engineer} finished here, which cost ${dollars(usual)} on average, with reviews and rework.`,
  };
}

/** Gives the reason where there can be no estimate. */
function fromAssumption(state: Records, tasks: number): Estimate | string {
  const { settings } = state;
  const program = programOf(settings, settings.defaultAgent);
  if (program?.kind !== 'claude-code')
    return `Bloom does not know what ${settings.defaultAgent} charges, and counts only what it reports.`;
  const model = program.model ?? DEFAULT_MODEL;
  const each = assumedCost(settings, model);
  if (each === null)
    return `the price of ${model} is unknown, so it is capped at ${limitsOf(state).tokens.toLocaleString('en')} tokens.`;
  const price = isPriceAssumed(settings, model)
    ? `the dearest price that Bloom knows, as it has none for ${model}`
    : `the price of ${model}`;
  return {
    ...rangeAround(each),
    basis: `an assumption, not on this repo's history: ${count(tasks, 'task')} at ${price}, each reading about a million cached tokens and writing 20,000 (${dollars(each)}), halved for easy work and taken 2.5 times for rework.`,
  };
}

function testerEstimate(settings: ProjectSettings, turns: number) {
  const tester = turns > 0 ? testerOf(settings) : undefined;
  if (!tester) return { low: 0, high: 0, note: '' };
  const { name, program } = tester;
  const each =
    program.kind === 'claude-code' && assumedCost(settings, program.model ?? DEFAULT_MODEL);
  if (!each)
    return { low: 0, high: 0, note: `It leaves out the tester, ${name}, whose price is unknown.` };
  const note = `It assumes about ${dollars(each)} for each of the tester's turns (${turns}).`;
  return { ...rangeAround(each * turns), note };
}

/**
 * `finished`: what this project's own finished tasks cost, the oldest first. `testings`: the
 * tester's turns.
 */
export function forecast(state: Records, finished: number[], tasks: number, testings = 0): string {
  const { settings, budget } = state;
  const limits = limitsOf(state);
  const standing = `The budget is ${dollars(limits.usd)}, of which ${dollars(budget.total.usd)} is spent.`;
  if (programOf(settings, settings.defaultAgent)?.kind === 'simulator')
    return `The simulator costs nothing. ${standing}`;

  const { agent, costs = [] } = budget.earlier ?? {};
  const earlier = agent === settings.defaultAgent ? costs : [];
  const past = [...earlier, ...finished].slice(-PAST_TASKS_COUNTED);
  const each =
    past.length >= FEWEST_PAST_TASKS
      ? fromHistory(past, tasks, settings.defaultAgent)
      : fromAssumption(state, tasks);
  if (typeof each === 'string') return `No forecast: ${each} ${standing}`;

  const tester = testerEstimate(settings, testings);
  const [low, high] = [tasks * each.low + tester.low, tasks * each.high + tester.high];
  return [
    `Forecast: ${dollars(low)} to ${dollars(high)}. It rests on ${each.basis}`,
    tester.note,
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
