import { type CommandData, type Failure, isThread, LOCAL_OWNER } from '@bloom/contracts';
import { cancelJob, findJob, pendingJobs, wakeAt } from '../../kernel/jobs.ts';
import { refuse, type Verdict } from '../../kernel/refusals.ts';
import { isPast, later } from '../../kernel/time.ts';
import { clockTime, dollars } from '../../kernel/wording.ts';
import { notify } from '../conversation/notices.ts';
import { withdrawQuestions } from '../questions/asking.ts';
import { readAmount } from '../questions/reading.ts';
import type { ProjectRecorder, ProjectState } from '../state.ts';
import { findTask } from '../tasks/state.ts';
import { costOf } from './prices.ts';
import { isSameHold } from './state.ts';

const UNSTATED_RESET_MS = 5 * 60_000;
const SOONEST_RESET_MS = 1000;

export const limitsOf = ({ budget, settings }: ProjectState) => ({
  usd: budget.usd ?? settings.budgetUsd,
  tokens: budget.tokens ?? settings.budgetTokens,
});

/** Other accounts may be spending the operator's key, so some budgets are not theirs to raise. */
export const isOperators = ({ owner }: ProjectState) => owner === LOCAL_OWNER;

/** Which budget has had this share of it used, with the figures in words. */
export function overBudget(state: ProjectState, share = 1) {
  const { usd, unpricedTokens } = state.budget.total;
  const limits = limitsOf(state);
  if (usd >= share * limits.usd) {
    return { unit: 'dollars', text: `${dollars(usd)} of the budget of ${dollars(limits.usd)}` };
  }
  if (unpricedTokens === 0 || unpricedTokens < share * limits.tokens) return null;
  const [used, allowed] = [unpricedTokens, limits.tokens].map((n) => n.toLocaleString('en'));
  return { unit: 'tokens', text: `${used} of the ${allowed} tokens for models of unknown price` };
}

export function recordUsage(recorder: ProjectRecorder, report: CommandData<'ReportUsage'>): void {
  const { state } = recorder;
  const { usage } = report;
  const purpose = findJob(state, report.job)?.purpose;
  const named = report.task ?? (purpose?.kind === 'task' ? purpose.task : undefined);
  // A turn that was stopped is no longer known by its job.
  const task =
    named !== undefined && (isThread(named) || findTask(state, named)) ? named : undefined;
  const usd = usage.usd ?? costOf(state.settings, usage.model, usage.tokens);
  recorder.emit('SpendRecorded', { task, usage, usd });

  const nearly = overBudget(recorder.state, 0.8);
  if (!nearly || state.budget.warned || overBudget(recorder.state)) return;
  recorder.emit('BudgetWarned', {});
  notify(recorder, 'warning', `The project has used ${nearly.text}. Work stops when it is gone.`);
}

export function setBudget(recorder: ProjectRecorder, budgets: CommandData<'SetBudget'>): Verdict {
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

export function answerBudget(recorder: ProjectRecorder, text: string): Verdict {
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

export function answerDailyBudget(recorder: ProjectRecorder, text: string): Verdict {
  const amount = readAmount(text);
  if (amount === null) return refuse('invalid', "Answer with today's new budget, in dollars.");
  return setBudget(recorder, { dailyBudgetUsd: amount });
}

/** A limit or a refused key stops every job on that provider, not only the one that met it. */
export function holdProvider(recorder: ProjectRecorder, provider: string, failure: Failure): void {
  const { state, now } = recorder;
  const { kind, message, resetsAt } = failure;
  if (kind === 'credential') {
    return recorder.emit('HoldPlaced', { hold: { kind, provider, message }, found: false });
  }
  const soonest = later(now, SOONEST_RESET_MS);
  const reset = resetsAt ?? later(now, UNSTATED_RESET_MS);
  const until = isPast(reset, soonest) ? soonest : reset;
  const hold = { kind: 'limit', provider, message, until } as const;
  const known = state.budget.holds.find((other) => isSameHold(other, hold));
  if (known?.until && isPast(until, known.until)) return;
  recorder.emit('HoldPlaced', { hold, found: true });
  if (known) return;
  const time = clockTime(until, state.settings.timezone);
  notify(recorder, 'warning', `${provider} is at its limit, so its work waits until ${time}.`);
}

/** Takes in what holds the owner's other projects. */
export function noteHolds(recorder: ProjectRecorder, noted: CommandData<'NoteHolds'>): void {
  const { holds: own, holdsRevision } = recorder.state.budget;
  if (noted.revision <= holdsRevision) return;
  recorder.emit('HoldsNoted', { revision: noted.revision });
  const daily = own.find(({ kind }) => kind === 'daily_budget');
  if (daily && !noted.holds.some((hold) => isSameHold(hold, daily))) {
    recorder.emit('HoldLifted', { kind: daily.kind });
  }
  for (const hold of noted.holds) {
    const known = own.find((other) => isSameHold(other, hold))?.until ?? recorder.now;
    if (hold.until && !isPast(hold.until, known))
      recorder.emit('HoldPlaced', { hold, found: false });
  }
}

/** Lifts the holds whose time has come, and withdraws the questions that have lost their cause. */
export function advanceBudget(recorder: ProjectRecorder): void {
  for (const { kind, provider, until } of recorder.state.budget.holds) {
    if (until && isPast(until, recorder.now)) recorder.emit('HoldLifted', { kind, provider });
    else if (until) wakeAt(recorder, until);
  }
  const { state } = recorder;
  const { holds } = state.budget;
  for (const { purpose } of pendingJobs(state)) {
    if (purpose.kind !== 'wake' || holds.some(({ until }) => until === purpose.at)) continue;
    cancelJob(recorder, purpose);
  }
  withdrawQuestions(recorder, ({ purpose }) => {
    if (purpose.kind === 'budget') return !overBudget(state);
    if (purpose.kind !== 'daily_budget' && purpose.kind !== 'credential') return false;
    return !holds.some((hold) => isSameHold(hold, purpose));
  });
}
