import {
  type CommandData,
  type Configuration,
  type EventData,
  EXTERNAL,
  type Filed,
  programOf,
  type ProjectSettings,
  type SettingChange,
} from '@bloom/contracts';
import { refuse, type Verdict } from '../../decision.ts';
import { cancelJob, forgive, pendingJobs } from '../../jobs.ts';
import { doubtBase } from '../bases/preflight.ts';
import { compareAgain } from '../bases/upstream.ts';
import { showsPlan } from '../plan/documents.ts';
import { withdrawQuestions } from '../questions/asking.ts';
import { findRepo, isSamePlace, type ProjectDecision, type ProjectState } from '../state.ts';
import { allTasks, isOver } from '../tasks/state.ts';
import { afterReading, isSame, withChanges } from './changes.ts';

export const configurationOf = ({ settings, repos }: ProjectState): Configuration => ({
  settings,
  repos: repos.map(({ source }) => source),
});

export const filedOf = (state: ProjectState): Filed => state.filed ?? configurationOf(state);

export function configure(
  decision: ProjectDecision,
  { guidance, fromFiles, ...given }: CommandData<'Configure'>,
): Verdict {
  if (!fromFiles) return reconfigure(decision, { ...given, guidance });
  const { state } = decision;
  const next = afterReading(given, { filed: filedOf(state), current: configurationOf(state) });
  if ('code' in next) return next;
  const filed = { ...given, ...fromFiles };
  return reconfigure(decision, { ...next, guidance, ...(!isSame(filed, next) && { filed }) });
}

export function changeSettings(decision: ProjectDecision, changes: SettingChange[]): Verdict {
  const { state } = decision;
  const current = configurationOf(state);
  const next = withChanges(current, changes);
  if ('code' in next) return next;
  const { defaultAgent, budgetUsd, budgetTokens } = next.settings;
  if (defaultAgent !== EXTERNAL && !programOf(next.settings, defaultAgent)) {
    return refuse('invalid', `There is no agent "${defaultAgent}", so it cannot be the default.`);
  }
  // `bloom budget` outranks the setting until that changes, and it may be set to what it was.
  const names = (key: string) => changes.some(({ path }) => path[0] === key);
  if (names('budgetUsd') && (state.budget.usd ?? budgetUsd) !== budgetUsd) {
    decision.emit('BudgetSet', { budgetUsd });
  }
  if (names('budgetTokens') && (state.budget.tokens ?? budgetTokens) !== budgetTokens) {
    decision.emit('BudgetSet', { budgetTokens });
  }
  if (isSame(current, next)) return;
  return reconfigure(decision, { ...next, guidance: state.guidance, filed: filedOf(state) });
}

const thinkers = ({ model, models, runtime }: ProjectSettings) => [model, models, runtime];

function reconfigure(decision: ProjectDecision, next: EventData<'ProjectConfigured'>): Verdict {
  const { state } = decision;
  if (state.run?.node && !next.settings.model) {
    return refuse('invalid', 'The Product Owner needs a model.');
  }
  const moved = next.repos.filter((source) => {
    const old = findRepo(state, source.name);
    return old && !isSamePlace(old.source, source);
  });
  const rooted = allTasks(state).find(
    (task) =>
      (task.phase === 'active' || (task.workspace && !isOver(task))) &&
      moved.some(({ name }) => name === task.spec.repo),
  );
  if (rooted) {
    const { id, repo } = rooted.spec;
    const advice = `Put it back, or cancel ${id}, or give the new place another name.`;
    return refuse('conflict', `${repo} has moved, but ${id} has work in the old place. ${advice}`);
  }

  const repos = next.repos.map(({ name }) => findRepo(state, name)?.source);
  const { settings, guidance, filed } = state;
  if (isSame({ settings, repos, guidance, filed }, next)) return;

  // What these were asked for may no longer be wanted. Whatever still is, is asked for again.
  for (const { type, purpose, provider } of pendingJobs(state)) {
    const usesModel = provider !== undefined && type !== 'RunTurn';
    const stale =
      (usesModel && !isSame(thinkers(settings), thinkers(next.settings))) ||
      (type === 'Verify' && !isSame(repos, next.repos)) ||
      (purpose.kind !== 'task' && moved.length > 0);
    if (stale) cancelJob(decision, purpose);
  }
  for (const { name } of moved) openAfresh(decision, name);
  const limits = (of: ProjectSettings) => [of.verifyRetries, of.verifyTimeoutMinutes];
  for (const base of state.bases) {
    const source = next.repos.find(({ name }) => name === base.repo);
    const isAsItWas = !source || isSame(source, findRepo(state, base.repo)?.source);
    if (moved.some(({ name }) => name === base.repo)) compareAgain(decision, base);
    else if (!isAsItWas || !isSame(limits(settings), limits(next.settings)))
      doubtBase(decision, base);
  }
  // A plan's approval shows settings, so it is asked again with those that will hold.
  if (showsPlan(state)) withdrawQuestions(decision, ({ purpose }) => purpose.kind === 'lifecycle');
  decision.emit('ProjectConfigured', next);
}

export function openAfresh(decision: ProjectDecision, repo: string): void {
  forgive(decision, { kind: 'repo', repo });
  withdrawQuestions(
    decision,
    ({ purpose }) =>
      purpose.kind === 'trouble' && 'repo' in purpose.job && purpose.job.repo === repo,
  );
}
