import type { CommandData, Usage } from '@bloom/contracts';
import type { Answer } from '../../kernel/process.ts';
import { type Recorder, refuse, type Verdict } from '../../kernel/recorder.ts';
import { dollars } from '../../kernel/wording.ts';
import { notify } from '../conversation/conversation.ts';
import { isOperators } from '../project/members.ts';
import { readAmount } from '../questions/plain-answers.ts';
import { costOf } from './prices.ts';
import { isSameHold, type Records } from './state.ts';

export const limitsOf = ({ budget, settings }: Records) => ({
  usd: budget.usd ?? settings.budgetUsd,
  tokens: budget.tokens ?? settings.budgetTokens,
});

/** Which budget has had this share of it used, with the figures in words. */
export function overBudget(state: Records, share = 1) {
  const { usd, unpricedTokens } = state.budget.total;
  const limits = limitsOf(state);
  if (usd >= share * limits.usd) {
    return { unit: 'dollars', text: `${dollars(usd)} of the budget of ${dollars(limits.usd)}` };
  }
  if (unpricedTokens === 0 || unpricedTokens < share * limits.tokens) return null;
  const [used, allowed] = [unpricedTokens, limits.tokens].map((n) => n.toLocaleString('en'));
  return { unit: 'tokens', text: `${used} of the ${allowed} tokens for models of unknown price` };
}

export function recordSpend(recorder: Recorder<Records>, usage: Usage, task?: string): void {
  const { state } = recorder;
  const usd = usage.usd ?? costOf(state.settings, usage.model, usage.tokens);
  recorder.emit('SpendRecorded', { task, usage, usd });

  const nearly = overBudget(recorder.state, 0.8);
  if (!nearly || state.budget.warned || overBudget(recorder.state)) return;
  recorder.emit('BudgetWarned', {});
  notify(recorder, 'warning', `The project has used ${nearly.text}. Work stops when it is gone.`);
}

export function setBudget(recorder: Recorder<Records>, budgets: CommandData<'SetBudget'>): Verdict {
  if (Object.values(budgets).every((value) => value === undefined)) {
    return refuse('invalid', 'Give a budget to set.');
  }
  if (
    !isOperators(recorder.state) &&
    (budgets.dailyBudgetUsd ?? budgets.budgetTokens) !== undefined
  ) {
    return refuse('forbidden', 'Only the operator sets the daily budget and the cap on tokens.');
  }
  recorder.emit('BudgetSet', budgets);
  const daily = { kind: 'daily_budget' } as const;
  const held = recorder.state.budget.holds.some((hold) => isSameHold(hold, daily));
  if (held && budgets.dailyBudgetUsd !== undefined) recorder.emit('HoldLifted', daily);
}

export function answerBudget(
  recorder: Recorder<Records>,
  _: unknown,
  { detail: text }: Answer,
): Verdict {
  const { usd, unpricedTokens } = recorder.state.budget.total;
  const inTokens = overBudget(recorder.state)?.unit === 'tokens';
  const amount = readAmount(text);
  if (amount === null || amount <= (inTokens ? unpricedTokens : usd)) {
    const spent = inTokens ? `${unpricedTokens} tokens` : dollars(usd);
    return refuse('invalid', `Answer with the new budget: a number above the ${spent} spent.`);
  }
  return setBudget(
    recorder,
    inTokens ? { budgetTokens: Math.ceil(amount) } : { budgetUsd: amount },
  );
}

export function answerDailyBudget(
  recorder: Recorder<Records>,
  _: unknown,
  { detail: text }: Answer,
): Verdict {
  const amount = readAmount(text);
  if (amount === null) return refuse('invalid', "Answer with today's new budget, in dollars.");
  return setBudget(recorder, { dailyBudgetUsd: amount });
}
