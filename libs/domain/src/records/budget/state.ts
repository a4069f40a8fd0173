import type { CostView, EarlierCosts, EventData, Hold } from '@bloom/contracts';
import { evolveBy } from '../../kernel/recorder.ts';
import type { WithMemory } from '../memory/memory.ts';

export type Spend = CostView['total'];

export interface Budget {
  total: Spend;
  /** By task id. The Product Owner's own work is under the empty id. */
  byTask: Record<string, Spend>;
  /** By `provider/model`. */
  byModel: Record<string, Spend>;
  /** What the owner set on this project. It stands until the setting itself changes. */
  usd?: number;
  tokens?: number;
  earlier?: EarlierCosts;
  warned: boolean;
  holds: Hold[];
  holdsRevision: number;
}

const nothing = (): Spend => ({
  calls: 0,
  tokens: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
  usd: 0,
  unpricedTokens: 0,
});

export const noBudget = (): Budget => ({
  total: nothing(),
  byTask: {},
  byModel: {},
  warned: false,
  holds: [],
  holdsRevision: 0,
});

export const isSameHold = (a: Pick<Hold, 'kind' | 'provider'>, b: typeof a) =>
  a.kind === b.kind && a.provider === b.provider;

export const evolveBudget = evolveBy<Budget, Records>({
  SpendRecorded(spent, { total, byTask, byModel }) {
    add(total, spent);
    add((byTask[spent.task ?? ''] ??= nothing()), spent);
    add((byModel[`${spent.usage.provider}/${spent.usage.model}`] ??= nothing()), spent);
  },
  EarlierCostsNoted: (earlier) => ({ earlier }),
  BudgetSet: ({ budgetUsd: usd, budgetTokens: tokens }) => ({
    ...(usd !== undefined && { usd, warned: false }),
    ...(tokens !== undefined && { tokens, warned: false }),
  }),
  ProjectConfigured: ({ settings }, _, { before }) => ({
    ...(settings.budgetUsd !== before.settings.budgetUsd && { usd: undefined, warned: false }),
    ...(settings.budgetTokens !== before.settings.budgetTokens && { tokens: undefined }),
  }),
  BudgetWarned: () => ({ warned: true }),
  HoldPlaced: ({ hold }, { holds }) => ({ holds: [...without(holds, hold), hold] }),
  HoldLifted: (hold, { holds }) => ({ holds: without(holds, hold) }),
  HoldsNoted: ({ revision }) => ({ holdsRevision: revision }),
});

const without = (holds: Hold[], gone: Pick<Hold, 'kind' | 'provider'>) =>
  holds.filter((hold) => !isSameHold(hold, gone));

function add(spend: Spend, { usage: { tokens }, usd }: EventData<'SpendRecorded'>): void {
  spend.calls++;
  // To a billionth of a dollar, so that sums of cents stay exact.
  spend.usd = Math.round((spend.usd + (usd ?? 0)) * 1e9) / 1e9;
  for (const kind of ['input', 'output', 'cacheRead', 'cacheWrite'] as const) {
    spend.tokens[kind] += tokens[kind];
    if (usd === null) spend.unpricedTokens += tokens[kind];
  }
}

/** The state of this layer. */
export interface Records extends WithMemory {
  budget: Budget;
}
