// The project itself: its people, settings, money, repos and workspaces.
import type { SettingChange } from '@bloom/contracts';
import { code, dollars } from '../../kernel/wording.ts';
import { proofHeadline } from '../../processes/acceptance/views.ts';
import { changesBetween } from '../../work/settings/changes.ts';
import { configurationOf } from '../../work/settings/configuring.ts';
import { allTasks } from '../../work/tasks/state.ts';
import {
  bad,
  good,
  list,
  plain,
  say,
  type Tellers,
  warning,
  withoutInstructions,
} from './sentences.ts';

const spaced = (name = '') => name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

const settingOf = ({ path: [first, repo, field] }: SettingChange) =>
  first === 'repos' ? `${spaced(field)} in ${repo}` : spaced(first).replace(/ usd$/, '');

const HOLDS = {
  daily_budget: 'the day’s budget was spent',
  limit: 'the model’s provider was at its limit',
  credential: 'the model’s provider refused the key',
};

export const ofProject: Tellers = {
  ProjectStarted: ({ owner, idea, planFile }, scene) =>
    plain(
      say`${scene.person(owner)} started the project${planFile ? ' from a plan file' : ''}.`,
      idea,
    ),
  ProjectConfigured(_, { who, before, after }) {
    const changed = changesBetween(configurationOf(before), configurationOf(after)).map(settingOf);
    if (before.guidance !== after.guidance) changed.push('guidance');
    if (before.repos.length !== after.repos.length) changed.push('repos');
    const names = list([...new Set(changed)]);
    return changed.length > 0 && plain(say`${who} changed the settings: ${names}.`);
  },
  ProjectPaused: (_, scene) =>
    !scene.follows('ProjectStarted') && plain(say`${scene.who} paused the project.`),
  ProjectResumed(_, { who, before }) {
    const hasRun = before.runs.lifecycle ?? allTasks(before).some(({ agent }) => agent);
    return plain(say`${who} ${hasRun ? 'resumed the project' : 'let the work begin'}.`);
  },
  ProjectArchived: (_, { who }) => plain(say`${who} archived the project.`),
  MemberSet: ({ account, role }, scene) =>
    role
      ? plain(say`${scene.who} gave ${scene.person(account)} the role of ${role}.`)
      : plain(say`${scene.who} removed ${scene.person(account)} from the project.`),
  RunEnded({ run, fault, declined }, { after }) {
    if (fault) return bad(run ? 'A step could not go on.' : 'The project could not go on.', fault);
    if (run !== undefined || declined || !after.plan.approved || after.paused) return;
    const headline = proofHeadline(after);
    return plain(`The work is over${headline ? `, with ${headline}` : ''}.`);
  },
  ProjectRevertRequested: (_, { who }) =>
    warning(say`${who} asked for all of the project’s work to be taken out.`),

  BudgetSet({ budgetUsd, budgetTokens, dailyBudgetUsd }, { who }) {
    const changes = [
      budgetUsd === undefined ? [] : `the budget to ${dollars(budgetUsd)}`,
      budgetTokens === undefined
        ? []
        : `the limit on tokens to ${budgetTokens.toLocaleString('en')}`,
      dailyBudgetUsd === undefined ? [] : `the daily budget to ${dollars(dailyBudgetUsd)}`,
    ].flat();
    return changes.length > 0 && plain(say`${who} set ${list(changes)}.`);
  },
  BudgetWarned: () => warning('The project had used 80% of its budget.'),
  HoldPlaced: ({ hold }) =>
    warning(`Work stopped, as ${HOLDS[hold.kind]}.`, withoutInstructions(hold.message)),
  HoldLifted: ({ kind }) => plain(`The work that stopped as ${HOLDS[kind]} could go on.`),

  BaseChecked({ branch, verification: { outcome, cause } }) {
    const sentence = `${code(branch)} failed its own tests, without any task’s work.`;
    return outcome === 'failed' && bad(sentence, cause && withoutInstructions(cause.text));
  },
  RedBaseAccepted: ({ branch }, { who }) =>
    warning(say`${who} chose to build on ${code(branch)}, though it fails.`),
  UpstreamIgnored: ({ branch }, { who }) =>
    plain(say`${who} chose to build on ${code(branch)}, though it is behind its remote.`),
  HostsDecided({ hosts, choice }, { who }) {
    const names = list(hosts.map(code));
    if (choice === 'no') return plain(say`${who} kept ${names} closed to the sandbox.`);
    const span = choice === 'always' ? 'for every project on the repo' : 'for this project';
    return choice !== 'granted' && plain(say`${who} opened ${names} to the sandbox, ${span}.`);
  },
  BranchPushed: ({ branch, remote }) => plain(`Bloom pushed ${code(branch)} to ${code(remote)}.`),
  PushSkipped: ({ branch }, { who }) => warning(say`${who} gave up pushing ${code(branch)}.`),
  GitHubConnected: ({ binding }, { who }) =>
    plain(say`${who} connected the project to ${code(binding.name)} on GitHub.`),
  GitHubUnread: ({ failure }) =>
    warning('GitHub could not be read.', withoutInstructions(failure.message)),
  GitHubReadAgain: () => good('GitHub could be read again.'),

  WorkspaceStarted({ workspace, prompt, tries }, scene) {
    const why = tries ? ', to try the work' : '';
    return plain(
      say`${scene.who} started the workspace ${scene.workspace(workspace)}${why}.`,
      prompt,
    );
  },
  WorkspaceOffered: ({ workspace }, scene) =>
    plain(say`${scene.who} asked to merge the workspace ${scene.workspace(workspace)}.`),
  WorkspaceArchived: ({ workspace, lost }, scene) =>
    (lost.length > 0 ? warning : plain)(
      say`The workspace ${scene.workspace(workspace)} was archived.`,
      lost.length > 0 && `Given up with it: ${lost.map(({ text }) => text).join('; ')}`,
    ),
  RestoreRequested: ({ workspace }, scene) =>
    plain(say`${scene.who} asked to restore the workspace ${scene.workspace(workspace)}.`),
  WorkspaceLost: ({ workspace }, scene) =>
    bad(say`The folder of ${scene.workspace(workspace)} was lost with its machine.`),
  WorkspaceTroubled: ({ workspace, problem }, scene) =>
    bad(say`Something failed in ${scene.workspace(workspace)}.`, withoutInstructions(problem)),
};
