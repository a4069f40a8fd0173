import { aggregates, type CommandData, type Hold } from '@bloom/contracts';
import { deciderOf, evolverOf } from '../kernel/decider.ts';
import { send } from '../kernel/process.ts';
import { evolveBy, type Recorder, refuse, update, type Verdict } from '../kernel/recorder.ts';
import { endOfDay, isPast } from '../kernel/time.ts';
import { clockTime, dollars } from '../kernel/wording.ts';

/** What an owner's projects share: the daily budget, and their providers' limits. */
export interface AccountState {
  id: string;
  projects: string[];
  timezone: string;
  dailyBudgetUsd: number | null;
  today: { endsAt: string; spentUsd: number; raisedTo: number | null; warned: boolean } | null;
  holds: Hold[];
  revision: number;
}

const budgetOf = (state: AccountState) => state.today?.raisedTo ?? state.dailyBudgetUsd ?? Infinity;

const charged = ({ usd }: { usd: number | null }, { today }: AccountState) =>
  update(today, { spentUsd: (today?.spentUsd ?? 0) + (usd ?? 0) });

const evolveAccount = evolveBy<AccountState>({
  ProjectJoined({ project, timezone, dailyBudgetUsd }, { projects }) {
    if (!projects.includes(project)) projects.push(project);
    return { timezone, dailyBudgetUsd };
  },
  ProjectLeft: ({ project }, { projects }) => ({ projects: projects.filter((p) => p !== project) }),
  DayBegan: ({ endsAt }) => ({ today: { endsAt, spentUsd: 0, raisedTo: null, warned: false } }),
  HoldsChanged: ({ holds }, { revision }) => ({ holds, revision: revision + 1 }),
  AccountCharged: charged,
  ExplanationCharged: charged,
  DailyBudgetWarned: (_, { today }) => update(today, { warned: true }),
  DailyBudgetRaised: ({ usd }, { today }) => update(today, { raisedTo: usd, warned: false }),
});

/** The day turns when something happens, so an idle account adds nothing to the log. */
function beginDay(recorder: Recorder<AccountState>, timezone = recorder.state.timezone): void {
  const { state, now } = recorder;
  if (state.today && !isPast(state.today.endsAt, now)) return;
  recorder.emit('DayBegan', { endsAt: endOfDay(now, timezone) });
}

function warn(recorder: Recorder<AccountState>, project: string): void {
  const { today } = recorder.state;
  const budget = budgetOf(recorder.state);
  if (!today || today.warned || today.spentUsd < 0.8 * budget || today.spentUsd >= budget) return;
  const text = `Your projects have spent ${dollars(today.spentUsd)} of today's ${dollars(budget)}. Work stops when it is gone.`;
  recorder.emit('DailyBudgetWarned', { project, text });
}

function holdsNow({ state, now }: Recorder<AccountState>, added: Hold | undefined): Hold[] {
  const holds = state.holds.filter(
    ({ kind, provider, until }) =>
      kind === 'limit' && provider !== added?.provider && !isPast(until ?? now, now),
  );
  if (added) holds.push(added);
  const { today } = state;
  if (today && today.spentUsd >= budgetOf(state)) {
    const message = `Today's budget of ${dollars(budgetOf(state))} for all projects is spent.`;
    holds.push({ kind: 'daily_budget', message, until: today.endsAt });
  }
  return holds;
}

const zoneFor = ({ projects, timezone }: AccountState, ofQuestion: string) =>
  projects.length > 0 ? timezone : ofQuestion;

/**
 * A question's settings must not change what holds for projects that are running, so it sets no
 * budget. It keeps to the lower of theirs and its own, or to what the owner set for today.
 */
function askToExplain(
  recorder: Recorder<AccountState>,
  asked: CommandData<'AskToExplain'>,
): Verdict {
  const zone = zoneFor(recorder.state, asked.timezone);
  beginDay(recorder, zone);
  const { today, projects, holds } = recorder.state;
  const ofProjects = projects.length > 0 ? budgetOf(recorder.state) : Infinity;
  const budget = today?.raisedTo ?? Math.min(ofProjects, asked.dailyBudgetUsd);
  if (today && today.spentUsd >= budget) {
    const isProjects = today.raisedTo !== null || budget === ofProjects;
    const raise = isProjects ? '`bloom budget <project> --daily <dollars>`' : '`daily_budget_usd`';
    const spent = `Today's budget of ${dollars(budget)} is spent.`;
    const remedy = `Ask again at ${clockTime(today.endsAt, zone)}, or raise it with ${raise}.`;
    return refuse('conflict', `${spent} ${remedy}`);
  }
  const until = holds.find(({ provider }) => provider === asked.provider)?.until;
  if (until && !isPast(until, recorder.now)) {
    return refuse('conflict', `${asked.provider} is at its limit until ${clockTime(until, zone)}.`);
  }
}

export const account = deciderOf<AccountState>({
  name: 'An account',
  initialState: (id) => ({
    id,
    projects: [],
    timezone: 'UTC',
    dailyBudgetUsd: null,
    today: null,
    holds: [],
    revision: 0,
  }),

  evolve: evolverOf(evolveAccount),

  commands: {
    JoinAccount(recorder, data) {
      recorder.emit('ProjectJoined', data);
      beginDay(recorder);
    },
    LeaveAccount: (recorder, data) => recorder.emit('ProjectLeft', data),
    ChargeAccount(recorder, data) {
      beginDay(recorder);
      recorder.emit('AccountCharged', data);
      warn(recorder, data.project);
    },
    RaiseDailyBudget(recorder, data) {
      beginDay(recorder);
      recorder.emit('DailyBudgetRaised', data);
    },
    HoldProvider: (recorder) => beginDay(recorder),
    AskToExplain: askToExplain,
    ChargeExplanation(recorder, { timezone, ...charge }) {
      beginDay(recorder, zoneFor(recorder.state, timezone));
      recorder.emit('ExplanationCharged', charge);
    },
  },

  advance(recorder, { type, data }) {
    const holds = holdsNow(recorder, type === 'HoldProvider' ? data.hold : undefined);
    const names = (list: Hold[]) => list.map((hold) => `${hold.message} ${hold.until}`).join();
    // A project lifts its own hold as it asks for a raise, so it must hear if the raise fell short.
    if (names(holds) !== names(recorder.state.holds) || type === 'RaiseDailyBudget')
      recorder.emit('HoldsChanged', { holds });
  },

  effects({ projects, revision, holds }, { type, data }) {
    const noteHolds = (project: string) =>
      send(aggregates.project(project), 'NoteHolds', { revision, holds });
    if (type === 'HoldsChanged') return projects.map(noteHolds);
    if (type === 'ProjectJoined' && holds.length > 0) return noteHolds(data.project);
    if (type === 'DailyBudgetWarned')
      return send(aggregates.project(data.project), 'NoteWarning', data);
  },
});
