import type { ProjectSettings } from '@bloom/contracts';
import { isMapping } from '@bloom/settings';
import { agentCalled, unknownAgent } from './agents.ts';
import { listOf, type Outlined, textOf } from './outline.ts';
import { quoted, type Report } from './report.ts';
import { type PlanRepo, UNNAMED } from './repos.ts';

const BRANCH_KEYS = ['branch', 'worktree', 'base_branch', 'merge_into'];

const writtenRepo = (task: Outlined | undefined): string =>
  task ? (textOf(task.raw.repo) ?? writtenRepo(task.parent)) : UNNAMED;

const repoOf = (task: Outlined, repos: Map<string, PlanRepo>) =>
  repos.get(writtenRepo(task))?.source.name;

/** What the schema cannot see: keys that contradict each other, or that would do nothing. */
export function checkTasks(
  tasks: Outlined[],
  repos: Map<string, PlanRepo>,
  settings: ProjectSettings,
  report: Report,
): void {
  for (const task of tasks) {
    checkBranchKeys(task, repos, report);
    checkSteps(task, report);
    const { raw, subtasks } = task;
    const agent = textOf(raw.agent);
    const unknown = agent && unknownAgent(agentCalled(agent, settings), settings);
    if (unknown) report.warn(raw, ['agent'], unknown.message, unknown.hint);

    const hasWork = raw.instructions !== undefined || listOf(raw.steps).length > 0;
    if (subtasks.length > 0 && !hasWork && (raw.acceptance_criteria?.length ?? 0) !== 0) {
      const message = 'Nothing checks these, as this task only gathers its subtasks.';
      report.warn(raw, ['acceptance_criteria'], message, 'Move them to a subtask.');
    }
  }
  checkNestedBranches(tasks, repos, report);
}

function checkBranchKeys(task: Outlined, repos: Map<string, PlanRepo>, report: Report): void {
  const { raw } = task;
  const [branch, worktree] = [textOf(raw.branch), textOf(raw.worktree)];
  if (branch && worktree && branch !== worktree) {
    const message = `worktree is ${quoted(worktree)} and branch is ${quoted(branch)}, but they mean the same thing.`;
    report.error(raw, ['worktree'], message, 'Keep one of the two.');
  }
  const key = BRANCH_KEYS.find((name) => raw[name] !== undefined);
  if (key && repoOf(task, repos) === undefined) {
    const message = `${key} does nothing, as a task with no repo runs in the project's folder.`;
    report.warn(raw, [key], message, 'Give the task a repo.');
  }
}

function checkSteps({ raw }: Outlined, report: Report): void {
  const seen = new Set<string | undefined>();
  for (const step of listOf(raw.steps).filter(isMapping)) {
    const id = textOf(step.id);
    if (id && seen.has(id)) {
      const message = `This task already has a step ${quoted(id)}.`;
      report.error(step, ['id'], message, 'Give each step an id of its own.');
    }
    seen.add(id);
  }
}

/** git keeps a branch as a file, so `a` and `a/b` cannot both exist. */
function checkNestedBranches(tasks: Outlined[], repos: Map<string, PlanRepo>, report: Report) {
  const inRepo = (task: Outlined, branch: string) => `${repoOf(task, repos)}\0${branch}`;
  const named = tasks.flatMap((task) =>
    BRANCH_KEYS.flatMap((key) => {
      const branch = textOf(task.raw[key])?.slice(0, 256);
      return branch && repoOf(task, repos) !== undefined ? { task, key, branch } : [];
    }),
  );
  const taken = new Set(named.map(({ task, branch }) => inRepo(task, branch)));
  for (const { task, key, branch } of named) {
    const outer = [...branch.matchAll(/\//g)]
      .map(({ index }) => branch.slice(0, index))
      .find((name) => taken.has(inRepo(task, name)));
    if (outer === undefined) continue;
    const message = `git refuses the branch ${quoted(branch)} in a repo that also has ${quoted(outer)}.`;
    report.error(task.raw, [key], message, 'Rename one of the two.');
  }
}
