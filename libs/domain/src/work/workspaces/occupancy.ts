// One job at a time works in a workspace: each turn ends by saving all that it finds there.
import type { JobType, Workspace } from '@bloom/contracts';
import { findJob, jobFor, pendingJobs, sure } from '../../kernel/jobs.ts';
import { mainTarget, repoOf } from '../../records/project/state.ts';
import { routeOf } from '../tasks/route.ts';
import { findTask, type Task } from '../tasks/state.ts';
import { findWorkspace, type WithWorkspaces, type WorkspaceState } from './state.ts';

const IN_THE_FOLDER = new Set<JobType | undefined>(['CutWorkspace', 'RunSetup', 'RunTurn']);

/** The job that a person has set going in a workspace. */
export const personsJob = (state: WithWorkspaces, id: string | undefined) =>
  pendingJobs(state).find(({ purpose }) => 'workspace' in purpose && purpose.workspace === id);

/** The task whose job is in the workspace, or whose work is still on its way to the repo. */
export function taskAtWork(state: WithWorkspaces, workspace: WorkspaceState): Task | undefined {
  const task = workspace.task === undefined ? undefined : findTask(state, workspace.task);
  if (!task) return;
  const own = jobFor(state, { kind: 'task', task: task.spec.id });
  const tidying = jobFor(state, { kind: 'tidy', task: task.spec.id });
  return !task.imported || tidying || IN_THE_FOLDER.has(own?.type) ? task : undefined;
}

/** A person's work in a task's workspace, which the task's next step there waits for. */
export function isInUse(state: WithWorkspaces, task: Task): boolean {
  const workspace = findWorkspace(state, task.workspace?.id);
  return Boolean(workspace && (workspace.unsaved ?? personsJob(state, workspace.id)));
}

/** Where the agent of a running turn is. */
export function workplaceOf(
  state: WithWorkspaces,
  job: string,
): { workspace?: string; session?: string } {
  const purpose = findJob(state, job)?.purpose;
  if (purpose?.kind === 'session')
    return { workspace: purpose.workspace, session: purpose.session };
  return purpose?.kind === 'task'
    ? { workspace: findTask(state, purpose.task)?.workspace?.id }
    : {};
}

/** Where a workspace's work goes, and where that branch starts if it is new. */
export function targetOf(state: WithWorkspaces, workspace: WorkspaceState) {
  const repo = repoOf(state, workspace.repo);
  const task = findTask(state, workspace.task ?? '');
  const route = task && routeOf(state, task);
  if (route) return { repo: route.repo, target: route.targets[0], base: route.base };
  return repo && { repo, target: mainTarget(repo), base: repo.defaultBranch };
}

/** Its folder, with the targets that one cut by an older Bloom does not name. */
export function placeOf(state: WithWorkspaces, workspace: WorkspaceState): Workspace {
  const { target, base } = sure(targetOf(state, workspace), 'repo');
  return { targets: [target, base], ...sure(workspace.place, 'folder') };
}
