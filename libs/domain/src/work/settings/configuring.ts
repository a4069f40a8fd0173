import {
  agentNames,
  type CommandData,
  type Configuration,
  type EventData,
  EXTERNAL,
  NO_TESTER,
  type Filed,
  keyOf,
  programOf,
  type ProjectSettings,
  type SettingChange,
} from '@bloom/contracts';
import { cancelJobs } from '../../kernel/jobs.ts';
import { type Recorder, refuse, type Verdict } from '../../kernel/recorder.ts';
import { bullets, code, codeBlock, paragraphs } from '../../kernel/wording.ts';
import { limitsOf } from '../../records/budget/budget.ts';
import { tell } from '../../records/conversation/conversation.ts';
import { isOperators } from '../../records/project/members.ts';
import { findRepo, isSamePlace } from '../../records/project/state.ts';
import { ask, startOver } from '../../records/questions/questions.ts';
import { allTasks, isOver, type WithTasks } from '../tasks/state.ts';
import { problemWithChange } from './bounds.ts';
import { afterReading, describeChange, isSame, valueAt, withChanges } from './changes.ts';

export const configurationOf = ({ settings, repos }: WithTasks): Configuration => ({
  settings,
  repos: repos.map(({ source }) => source),
});

export const filedOf = (state: WithTasks): Filed => state.filed ?? configurationOf(state);

export function configure(
  recorder: Recorder<WithTasks>,
  { guidance, fromFiles, ...given }: CommandData<'Configure'>,
): Verdict {
  if (!fromFiles) return reconfigure(recorder, { ...given, guidance });
  const { state } = recorder;
  const next = afterReading(given, { filed: filedOf(state), current: configurationOf(state) });
  if ('code' in next) return next;
  const filed = { ...given, ...fromFiles };
  return reconfigure(recorder, { ...next, guidance, ...(!isSame(filed, next) && { filed }) });
}

/** Whether someone has given a setting a value that the sender neither saw nor asks for. */
function isOvertaken(
  state: WithTasks,
  next: Configuration,
  expected: SettingChange[],
  changes: SettingChange[],
) {
  const { usd: budgetUsd, tokens: budgetTokens } = limitsOf(state);
  const now = {
    ...configurationOf(state),
    settings: { ...state.settings, budgetUsd, budgetTokens },
  };
  return expected.some(({ path, value }) => {
    const inForce = valueAt(now, path);
    const isAsked = changes.some((change) => isSame(change.path, path));
    return !isSame(inForce, value) && !(isAsked && isSame(inForce, valueAt(next, path)));
  });
}

export function changeSettings(
  recorder: Recorder<WithTasks>,
  changes: SettingChange[],
  expected: SettingChange[] = [],
): Verdict {
  const { state } = recorder;
  const current = configurationOf(state);
  const next = withChanges(current, changes);
  if ('code' in next) return next;
  for (const change of changes) {
    const problem = problemWithChange(change);
    if (problem) return refuse('invalid', `${keyOf(change.path)}: ${problem}`);
  }
  if (isOvertaken(state, next, expected, changes)) {
    return refuse(
      'conflict',
      'Nothing was saved: one of these settings has been changed since you read it.',
    );
  }
  const { defaultAgent, tester = NO_TESTER, budgetUsd, budgetTokens } = next.settings;
  if (defaultAgent !== EXTERNAL && !programOf(next.settings, defaultAgent)) {
    return refuse('invalid', `There is no agent "${defaultAgent}", so it cannot be the default.`);
  }
  if (tester !== NO_TESTER && !programOf(next.settings, tester)) {
    return refuse('invalid', `There is no agent "${tester}", so it cannot be the tester.`);
  }
  // `bloom budget` outranks the setting until that changes, and it may be set to what it was.
  const names = (key: string) => changes.some(({ path }) => path[0] === key);
  if (names('budgetUsd') && (state.budget.usd ?? budgetUsd) !== budgetUsd) {
    recorder.emit('BudgetSet', { budgetUsd });
  }
  if (names('budgetTokens') && (state.budget.tokens ?? budgetTokens) !== budgetTokens) {
    recorder.emit('BudgetSet', { budgetTokens });
  }
  if (isSame(current, next)) return;
  return reconfigure(recorder, { ...next, guidance: state.guidance, filed: filedOf(state) });
}

const modelSettings = ({ model, models, runtime }: ProjectSettings) => [model, models, runtime];

function reconfigure(recorder: Recorder<WithTasks>, next: EventData<'ProjectConfigured'>): Verdict {
  const { state } = recorder;
  if (state.runs.lifecycle?.node && !next.settings.model) {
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
  const modelsChange = !isSame(modelSettings(settings), modelSettings(next.settings));
  cancelJobs(recorder, ({ type, provider, purpose }) => {
    if (provider !== undefined && type !== 'RunTurn' && modelsChange) return true;
    if (['Verify', 'RunChecks'].includes(type) && !isSame(repos, next.repos)) return true;
    return purpose.kind !== 'task' && moved.length > 0;
  });
  for (const { name } of moved) startOver(recorder, { kind: 'repo', repo: name });
  recorder.emit('ProjectConfigured', next);
}

/** Whether a key lends the machine, or bounds what is spent on the operator's key. */
export const isOperatorsKey = (key: string) =>
  /^(agents|prices)\.|^(push_to_remote|daily_budget_usd|budget_tokens|timezone)$|(^|\.)(copy|grants\.\w+)$/.test(
    key,
  );

/** The settings in force, by the keys that a person would write. */
export function describeSettings(state: WithTasks): string {
  const { model, autoApprove, runtime, agents, ...settings } = state.settings;
  const ofRepos = state.repos.flatMap(({ source: { name, mergeStyle, grants }, adopted, source }) =>
    Object.entries({
      setup: source.setup ?? adopted?.setup,
      setupInputs: source.setupInputs,
      verify: source.verify ?? adopted?.verify,
      copy: source.copy,
      mergeStyle,
      'grants.env': grants?.env,
      'grants.read': grants?.read,
      'grants.write': grants?.write,
      'grants.network': grants?.network,
    }).map(([key, value]) => ({ path: ['repos', name, key], value: value ?? null })),
  );
  const own = Object.entries({ model, ...settings, budgetUsd: limitsOf(state).usd });
  return [
    ...[...own.map(([key, value]) => ({ path: [key], value })), ...ofRepos].map(describeChange),
    `(The agents are ${agentNames(state.settings).join(', ')}.)`,
  ].join('\n');
}

/** A model only guesses what a message meant, so the owner reads the very values before they hold. */
export function askToConfigure(recorder: Recorder<WithTasks>, changes: SettingChange[]): void {
  const refused = changes.map(({ path }) => keyOf(path)).filter(isOperatorsKey);
  if (refused.length > 0 && !isOperators(recorder.state)) {
    const text = paragraphs("Only Bloom's operator can change:", bullets(refused.map(code)));
    return tell(recorder, 'bloom', text);
  }
  ask(recorder, {
    type: 'approval',
    text: paragraphs('Change these settings?', codeBlock(changes.map(describeChange).join('\n'))),
    purpose: { kind: 'confirm', action: 'configure', changes },
  });
}
