import {
  aggregates,
  type CommandData,
  type Failure,
  type Hold,
  type JobType,
  type Usage,
} from '@bloom/contracts';
import { cancelJobs, findJob, type PendingJob, wakeAt } from '../../kernel/jobs.ts';
import { type Asking, type Process, send } from '../../kernel/process.ts';
import { type Recorder, refuse, type Verdict } from '../../kernel/recorder.ts';
import { isPast, later } from '../../kernel/time.ts';
import { clockTime, dollars } from '../../kernel/wording.ts';
import { notify } from '../conversation/conversation.ts';
import { isOperators } from '../project/members.ts';
import { readAmount } from '../questions/plain-answers.ts';
import { withdrawQuestions } from '../questions/questions.ts';
import { costOf } from './prices.ts';
import { isSameHold, type Records } from './state.ts';

/** Keeps spending within its limits, and the owner's account in step. */
export const budget = {
  prune(recorder) {
    liftHolds(recorder);
    cancelJobs(recorder, (job) => isStopped(recorder.state, job));
  },
  // A spent budget is asked about once it holds work up. A refused key is asked about at once.
  items: (state) => state.budget.holds.filter(({ kind }) => kind === 'credential'),
  next: (state, hold) => heldBy(state, hold, hold.provider ?? ''),
  jobs: {
    wake: { order: () => ({ type: 'Wake', input: {} }), result() {} },
  },
  answers: {
    budget(recorder, _, { detail: text }) {
      const { usd, unpricedTokens } = recorder.state.budget.total;
      const inTokens = overBudget(recorder.state)?.unit === 'tokens';
      const amount = readAmount(text);
      if (amount === null || amount <= (inTokens ? unpricedTokens : usd)) {
        const spent = inTokens ? `${unpricedTokens} tokens` : dollars(usd);
        return refuse('invalid', `Answer with the new budget: a number above the ${spent} spent.`);
      }
      const budgets = inTokens ? { budgetTokens: Math.ceil(amount) } : { budgetUsd: amount };
      return setBudget(recorder, budgets);
    },
    daily_budget(recorder, _, { detail: text }) {
      const amount = readAmount(text);
      if (amount === null) return refuse('invalid', "Answer with today's new budget, in dollars.");
      return setBudget(recorder, { dailyBudgetUsd: amount });
    },
    credential: (recorder, hold) => recorder.emit('HoldLifted', hold),
  },
  commands: {
    SetBudget: setBudget,
    ReportEarlierCosts: (recorder, costs) => recorder.emit('EarlierCostsNoted', costs),
    AskToGoOn({ state }, { job }) {
      const pending = findJob(state, job);
      if (!pending) return refuse('conflict', 'The job is no longer wanted.');
      const obstacle = lastingObstacleTo(state, pending);
      return obstacle && refuse('conflict', obstacle.wait);
    },
    /** Takes in what holds the owner's other projects. */
    NoteHolds(recorder, noted) {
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
    },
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

/** Lifts the holds whose time has come, and withdraws the questions that have lost their cause. */
function liftHolds(recorder: Recorder<Records>): void {
  for (const { kind, provider, until } of recorder.state.budget.holds) {
    if (until && isPast(until, recorder.now)) recorder.emit('HoldLifted', { kind, provider });
    else if (until) wakeAt(recorder, until);
  }
  const { state } = recorder;
  const { holds } = state.budget;
  const ends = holds.map(({ until }) => until);
  cancelJobs(recorder, ({ purpose }) => purpose.kind === 'wake' && !ends.includes(purpose.at));
  withdrawQuestions(recorder, ({ purpose }) => {
    if (purpose.kind === 'budget') return !overBudget(state);
    if (purpose.kind !== 'daily_budget' && purpose.kind !== 'credential') return false;
    return !holds.some((hold) => isSameHold(hold, purpose));
  });
}

export const limitsOf = ({ budget, settings }: Records) => ({
  usd: budget.usd ?? settings.budgetUsd,
  tokens: budget.tokens ?? settings.budgetTokens,
});

/** Which budget has had this share of it used, with the figures in words. */
function overBudget(state: Records, share = 1) {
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

/** Far above real use, so that it stops only a slip of the hand. */
export const MAX_BUDGET_USD = 1_000_000;

function setBudget(recorder: Recorder<Records>, budgets: CommandData<'SetBudget'>): Verdict {
  if (Object.values(budgets).every((value) => value === undefined)) {
    return refuse('invalid', 'Give a budget to set.');
  }
  if (Math.max(budgets.budgetUsd ?? 0, budgets.dailyBudgetUsd ?? 0) > MAX_BUDGET_USD) {
    return refuse('invalid', `Give a budget of at most $${MAX_BUDGET_USD.toLocaleString('en')}.`);
  }
  const isRestricted = (budgets.dailyBudgetUsd ?? budgets.budgetTokens) !== undefined;
  if (isRestricted && !isOperators(recorder.state)) {
    return refuse('forbidden', 'Only the operator sets the daily budget and the cap on tokens.');
  }
  recorder.emit('BudgetSet', budgets);
  const daily = { kind: 'daily_budget' } as const;
  const held = recorder.state.budget.holds.some((hold) => isSameHold(hold, daily));
  if (held && budgets.dailyBudgetUsd !== undefined) recorder.emit('HoldLifted', daily);
}

/** What a pause ends. Git's short steps finish, and the owner can still talk and draft. */
const PAUSABLE = new Set<JobType>([
  'Clarify',
  'WritePrd',
  'WritePlan',
  'DrawStudies',
  'ReviewChange',
  'ReviewAsSpecialist',
  'ReviewMilestone',
  'TrackProgress',
  'JudgeFailures',
  'RunSetup',
  'RunTurn',
  'Verify',
]);

export interface Obstacle {
  kind: 'paused' | 'budget' | Hold['kind'];
  wait: string;
  /** What to ask the owner, where they can clear it. */
  ask?: Asking;
}

/** Why a job may not run now, as a step that waits. `provider` is set for a job that spends money. */
export function obstacleTo(state: Records, type: JobType, provider?: string): Obstacle | undefined {
  if (state.paused && PAUSABLE.has(type)) {
    const command = state.planFile ? 'bloom run' : `bloom resume ${state.id}`;
    return { kind: 'paused', wait: `The project is paused; \`${command}\` sets it going.` };
  }
  if (provider === undefined) return;

  const over = overBudget(state);
  if (over) {
    const wait = `The project has used ${over.text}.`;
    const text = `${wait} Work has stopped. What is the new budget, in ${over.unit}?`;
    return { kind: 'budget', wait, ask: { type: 'open', text, purpose: { kind: 'budget' } } };
  }
  const holds = state.budget.holds.filter((hold) => (hold.provider ?? provider) === provider);
  const hold = holds.find(({ kind }) => kind !== 'limit') ?? holds[0];
  return hold && heldBy(state, hold, provider);
}

function heldBy(state: Records, { kind, message, until }: Hold, provider: string): Obstacle {
  const time = until && clockTime(until, state.settings.timezone);
  switch (kind) {
    case 'limit':
      return { kind, wait: `${provider} is at its limit until ${time}. ${message}` };
    case 'daily_budget': {
      const wait = `${message} Work goes on at ${time}.`;
      const text = `${wait} To go on now, answer with a higher budget for today, in dollars.`;
      if (!isOperators(state)) return { kind, wait };
      return { kind, wait, ask: { type: 'open', text, purpose: { kind } } };
    }
    case 'credential': {
      const wait = `${provider} refused Bloom's credentials. ${message}`;
      const text = `${wait}\n\nIts work has stopped. Answer "retry" once that is mended.`;
      const purpose = { kind, provider };
      return { kind, wait, ask: { type: 'choice', choices: ['retry'], text, purpose } };
    }
  }
}

/** Work that has begun goes on under a provider's limit, which it may not share. */
function lastingObstacleTo(state: Records, { type, provider }: PendingJob) {
  const obstacle = obstacleTo(state, type, provider);
  return obstacle?.kind === 'limit' ? undefined : obstacle;
}

/**
 * A pause ends what is running, and a spent budget ends turns midway. A model's call is left to
 * finish, since it is paid for either way. Its job asks before the next, and waits if it is refused.
 */
function isStopped(state: Records, job: PendingJob): boolean {
  const kind = lastingObstacleTo(state, job)?.kind;
  const isBetweenCalls = job.waitsFor !== undefined;
  return kind === 'paused' || (kind !== undefined && (job.type === 'RunTurn' || isBetweenCalls));
}
