import {
  BASE_FIX,
  type Checks,
  type Repo,
  type TaskSpec,
  token,
  uniqueSlug,
} from '@bloom/contracts';
import {
  branchPrefix,
  checksOf,
  featureOf,
  hasForge,
  mainTarget,
  repoOf,
  withHosts,
} from '../../records/project/state.ts';
import { isDelivery, openPull, type Task, type WithTasks } from './state.ts';

/** Where a task's work comes from and goes to. */
export interface Route {
  repo: Repo;
  /** The task's own branch. No other moves but through the merge queue. */
  branch: string;
  workspace: string;
  /** The branches that the work lands on, in order. The workspace is cut from the first. */
  targets: [string, ...string[]];
  /** Where a target that does not exist starts. */
  base: string;
  /** The target that is reached by a pull request. */
  pulled: string | undefined;
  /** The feature's branch, which stands in for the repo's main target. */
  gathering: string | undefined;
  checks: Checks | null;
}

/** A parent with no work of its own, which still has to take its subtasks' branch further. */
export const isCarrier = ({ doneBy, repo, branch, mergeInto, openPr }: TaskSpec) =>
  doneBy !== 'agent' && Boolean(repo && branch && (mergeInto ?? openPr)) && branch !== mergeInto;

export const needsRepo = (spec: TaskSpec) =>
  spec.repo !== undefined && (spec.doneBy === 'agent' || isCarrier(spec));

/** The branch of the feature that a task is part of or, if it has yet to start, would be. */
export function gatheringOf(state: WithTasks, task: Task): string | undefined {
  if (task.phase !== 'waiting') return task.gatheredOn;
  const { repo, kind, mergeInto } = task.spec;
  const feature = featureOf(state, repo);
  if (!feature || isDelivery(task)) return;
  // Work that was cut from the target before there was a feature goes back there.
  const [cutFrom] = task.workspace?.targets ?? [];
  if (cutFrom && !task.gatheredOn && !cutFrom.startsWith(branchPrefix(state)) && !task.spec.branch)
    return;
  // A target that fails verify is mended where it fails.
  if (kind === BASE_FIX) return mergeInto === feature.branch ? mergeInto : undefined;
  const isWanted = feature.hasTasks ?? task.duty ?? state.settings.deliver === 'feature';
  return isWanted ? feature.branch : undefined;
}

/** Undefined for a task with no repo, or whose repo is not open yet. */
export function routeOf(state: WithTasks, task: Task): Route | undefined {
  const { spec, issue, pull } = task;
  const repo = needsRepo(spec) ? repoOf(state, spec.repo) : undefined;
  if (!repo) return;
  const name = uniqueSlug(spec.id);
  const carried = isCarrier(spec) ? spec.branch : undefined;
  const [main, gathering] = [mainTarget(repo), gatheringOf(state, task)];
  const gathered = (branch: string) => (branch === main ? (gathering ?? main) : branch);
  const onward = spec.mergeInto ?? (spec.openPr && hasForge(repo) ? main : undefined);
  const first = gathered((carried ? undefined : spec.branch) ?? onward ?? main);
  const last = gathered(onward ?? first);
  const isPulled = hasForge(repo) && last !== gathering && (last !== spec.branch || last === main);
  const pulled = isPulled ? last : undefined;
  const own = `${branchPrefix(state)}/${name}`;
  // A person's commits stay off the agent's branch, so that no agent ever starts from a fork's.
  const theirs = pull?.author ? `${own}-pr-${pull.number}` : undefined;
  const forIssue = pulled && issue ? issueBranch(issue.number) : undefined;
  return {
    repo: withHosts(repo, task.hosts),
    branch: theirs ?? carried ?? task.branch ?? forIssue ?? own,
    workspace: `${state.id}-${token(repo.name, 4)}-${name}`,
    targets: last === first || theirs ? [last] : [first, last],
    base: first === gathering ? main : (spec.base ?? repo.defaultBranch),
    pulled,
    gathering,
    checks: openPull(task)?.fork ? null : checksOf(state, repo),
  };
}

export const issueBranch = (issue: number) => `feat/issue-${issue}`;
