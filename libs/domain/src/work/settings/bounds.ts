// What a change may ask for. These are not in the schemas, as stored settings must read whatever they hold.
import type { ProjectSettings, SettingChange } from '@bloom/contracts';
import { MAX_BUDGET_USD } from '../../records/budget/budget.ts';

const WEEK_MINUTES = 7 * 24 * 60;
const YEAR_HOURS = 365 * 24;

const MOST = new Map<string, number>(
  Object.entries({
    budgetUsd: MAX_BUDGET_USD,
    dailyBudgetUsd: MAX_BUDGET_USD,
    maxAgents: 1000,
    maxAttempts: 1000,
    maxReviewRounds: 1000,
    maxAcceptanceRounds: 1000,
    verifyRetries: 1000,
    verifyTimeoutMinutes: WEEK_MINUTES,
    taskTimeoutMinutes: WEEK_MINUTES,
    stallMinutes: WEEK_MINUTES,
    checksGraceSeconds: WEEK_MINUTES * 60,
    nudgeHours: YEAR_HOURS,
    attentionHours: YEAR_HOURS,
    digestHours: YEAR_HOURS,
  } satisfies Partial<ProjectSettings>),
);

/** Why a setting cannot be given this value, though the value has the right type. */
export function problemWithChange({ path: [key = ''], value }: SettingChange): string | undefined {
  const most = MOST.get(key) ?? Infinity;
  if (typeof value === 'number' && value > most)
    return `Give at most ${most.toLocaleString('en')}.`;
}
