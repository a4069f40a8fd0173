import { type Checks, type Repo, slug, type TaskSpec, token, uniqueSlug } from '@bloom/contracts';
import { checksOf, hasForge, mainTarget, repoOf, withHosts } from '../../records/project/state.ts';
import { openPull, type Task, type WithTasks } from './state.ts';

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
  checks: Checks | null;
}

/** A parent with no work of its own, which still has to take its subtasks' branch further. */
export const isCarrier = ({ doneBy, repo, branch, mergeInto, openPr }: TaskSpec) =>
  doneBy !== 'agent' && Boolean(repo && branch && (mergeInto ?? openPr)) && branch !== mergeInto;

export const needsRepo = (spec: TaskSpec) =>
  spec.repo !== undefined && (spec.doneBy === 'agent' || isCarrier(spec));

/** Undefined for a task with no repo, or whose repo is not open yet. */
export function routeOf(state: WithTasks, task: Task): Route | undefined {
  const { spec, issue, pull } = task;
  const repo = needsRepo(spec) ? repoOf(state, spec.repo) : undefined;
  if (!repo) return;
  const name = uniqueSlug(spec.id);
  const carried = isCarrier(spec) ? spec.branch : undefined;
  const onward = spec.mergeInto ?? (spec.openPr && hasForge(repo) ? mainTarget(repo) : undefined);
  const first = (carried ? undefined : spec.branch) ?? onward ?? mainTarget(repo);
  const last = onward ?? first;
  const pulled =
    hasForge(repo) && (last !== spec.branch || last === mainTarget(repo)) ? last : undefined;
  const own = `bloom/${slug(state.name, 20)}-${state.id}/${name}`;
  // A person's commits stay off the agent's branch, so that no agent ever starts from a fork's.
  const theirs = pull?.author ? `${own}-pr-${pull.number}` : undefined;
  const forIssue = pulled && issue ? issueBranch(issue.number) : undefined;
  return {
    repo: withHosts(repo, task.hosts),
    branch: theirs ?? carried ?? task.branch ?? forIssue ?? own,
    workspace: `${state.id}-${token(repo.name, 4)}-${name}`,
    targets: last === first || theirs ? [last] : [first, last],
    base: spec.base ?? repo.defaultBranch,
    pulled,
    checks: openPull(task)?.fork ? null : checksOf(state, repo),
  };
}

export const issueBranch = (issue: number) => `feat/issue-${issue}`;
