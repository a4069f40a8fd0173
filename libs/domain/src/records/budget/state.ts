import type { CostView, Event, EventData, Hold } from '@bloom/contracts';
import type { WithPlan } from '../plan/state.ts';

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

export function evolveBudget({ budget }: Records, { type, data }: Event, { settings }: Records) {
  switch (type) {
    case 'SpendRecorded':
      add(budget.total, data);
      add((budget.byTask[data.task ?? ''] ??= nothing()), data);
      add((budget.byModel[`${data.usage.provider}/${data.usage.model}`] ??= nothing()), data);
      return;
    case 'BudgetSet':
      if (data.budgetUsd !== undefined)
        Object.assign(budget, { usd: data.budgetUsd, warned: false });
      if (data.budgetTokens !== undefined) {
        Object.assign(budget, { tokens: data.budgetTokens, warned: false });
      }
      return;
    case 'ProjectConfigured':
      if (data.settings.budgetUsd !== settings.budgetUsd) {
        delete budget.usd;
        budget.warned = false;
      }
      if (data.settings.budgetTokens !== settings.budgetTokens) delete budget.tokens;
      return;
    case 'BudgetWarned':
      budget.warned = true;
      return;
    case 'HoldPlaced':
      budget.holds = [...budget.holds.filter((hold) => !isSameHold(hold, data.hold)), data.hold];
      return;
    case 'HoldLifted':
      budget.holds = budget.holds.filter((hold) => !isSameHold(hold, data));
      return;
    case 'HoldsNoted':
      budget.holdsRevision = data.revision;
      return;
    default:
  }
}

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
export interface Records extends WithPlan {
  budget: Budget;
}
