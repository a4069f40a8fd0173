import { aggregates, type CommandData, type Failure, type Hold } from '@bloom/contracts';
import { cancelJob, pendingJobs, wakeAt } from '../../kernel/jobs.ts';
import { type Process, send } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { isPast, later } from '../../kernel/time.ts';
import { clockTime } from '../../kernel/wording.ts';
import { notify } from '../conversation/conversation.ts';
import { withdrawQuestions } from '../questions/questions.ts';
import { answerBudget, answerDailyBudget, overBudget, setBudget } from './limits.ts';
import { heldBy, stopHeldJobs } from './obstacles.ts';
import { isSameHold, type Records } from './state.ts';

/** Keeps spending within its limits, and the owner's account in step. */
export const budget = {
  prune(recorder) {
    liftHolds(recorder);
    stopHeldJobs(recorder);
  },
  // A spent budget is asked about once it holds work up. A refused key is asked about at once.
  items: (state) => state.budget.holds.filter(({ kind }) => kind === 'credential'),
  next: (state, hold) => heldBy(state, hold, hold.provider ?? ''),
  jobs: {
    wake: { order: () => ({ type: 'Wake', input: {} }), result() {} },
  },
  answers: {
    budget: answerBudget,
    daily_budget: answerDailyBudget,
    credential: (recorder, hold) => recorder.emit('HoldLifted', hold),
  },
  commands: {
    SetBudget: setBudget,
    NoteHolds: noteHolds,
    NoteWarning: (recorder, { text }) => notify(recorder, 'warning', text),
  },
  effects({ id: project, owner }, { type, data }) {
    const account = aggregates.account(owner);
    if (type === 'ProjectStarted' || type === 'ProjectConfigured') {
      const { timezone, dailyBudgetUsd } = data.settings;
      return send(account, 'JoinAccount', { project, timezone, dailyBudgetUsd });
    }
    if (type === 'SpendRecorded' && data.usd)
      return send(account, 'ChargeAccount', { project, usd: data.usd });
    if (type === 'BudgetSet' && data.dailyBudgetUsd !== undefined)
      return send(account, 'RaiseDailyBudget', { usd: data.dailyBudgetUsd });
    if (type === 'HoldPlaced' && data.found)
      return send(account, 'HoldProvider', { hold: data.hold });
  },
} satisfies Process<Records, Hold>;

const UNSTATED_RESET_MS = 5 * 60_000;

const SOONEST_RESET_MS = 1000;

/** A limit or a refused key stops every job on that provider, not only the one that met it. */
export function holdProvider(
  recorder: Recorder<Records>,
  provider: string,
  failure: Failure,
): void {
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
export function noteHolds(recorder: Recorder<Records>, noted: CommandData<'NoteHolds'>): void {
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
function liftHolds(recorder: Recorder<Records>): void {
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
