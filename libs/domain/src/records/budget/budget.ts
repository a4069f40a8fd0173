import { aggregates, type Command, type Event, type Hold } from '@bloom/contracts';
import type { Process } from '../../kernel/process.ts';
import { notify } from '../conversation/messages.ts';
import { askAboutFailure } from '../questions/failures.ts';
import { liftHolds, noteHolds } from './holds.ts';
import { answerBudget, answerDailyBudget, setBudget } from './limits.ts';
import { heldBy, stopHeldJobs } from './obstacles.ts';
import type { Records } from './state.ts';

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
    wake: { order: () => ({ type: 'Wake', input: {} }), result() {}, failure: askAboutFailure },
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
  effects(state, event) {
    const command = toAccount(state.id, event);
    return command
      ? [{ kind: 'command', aggregate: aggregates.account(state.owner), command }]
      : [];
  },
} satisfies Process<Records, Hold>;

function toAccount(project: string, { type, data }: Event): Command | undefined {
  if (type === 'ProjectStarted' || type === 'ProjectConfigured') {
    const { timezone, dailyBudgetUsd } = data.settings;
    return { type: 'JoinAccount', data: { project, timezone, dailyBudgetUsd } };
  }
  if (type === 'SpendRecorded' && data.usd)
    return { type: 'ChargeAccount', data: { project, usd: data.usd } };
  if (type === 'BudgetSet' && data.dailyBudgetUsd !== undefined)
    return { type: 'RaiseDailyBudget', data: { usd: data.dailyBudgetUsd } };
  if (type === 'HoldPlaced' && data.found)
    return { type: 'HoldProvider', data: { hold: data.hold } };
}
