// One job at a time works in a workspace: each turn ends by saving all that it finds there.
import type { JobType, Workspace } from '@bloom/contracts';
import { findJob, jobFor, pendingJobs } from '../../kernel/jobs.ts';
import type { Next } from '../../kernel/process.ts';
import { sure } from '../../kernel/recorder.ts';
import { featureOf, repoOf, workBranch, workOrigin } from '../../records/project/state.ts';
import { routeOf } from '../tasks/route.ts';
import { findTask, purposeOf, type Task } from '../tasks/state.ts';
import {
  findWorkspace,
  liveTaskOf,
  tasksOfWorkspace,
  type WithWorkspaces,
  type WorkspaceState,
} from './state.ts';

const IN_THE_FOLDER = new Set<JobType | undefined>(['CutWorkspace', 'RunSetup', 'RunTurn']);

/** The job that a person has set going in a workspace. */
export const personsJob = (state: WithWorkspaces, id: string | undefined) =>
  pendingJobs(state).find(({ purpose }) => 'workspace' in purpose && purpose.workspace === id);

/** The task whose job is in the workspace, or whose work is still on its way to the repo. */
export const taskAtWork = (state: WithWorkspaces, workspace: WorkspaceState) =>
  tasksOfWorkspace(state, workspace).find((task) => {
    const own = jobFor(state, purposeOf(task));
    const tidying = jobFor(state, { kind: 'tidy', task: task.spec.id });
    return !task.imported || tidying !== undefined || IN_THE_FOLDER.has(own?.type);
  });

/** What keeps a task out of its workspace: a person's work there, or a merge of it that they asked for. */
export function workspaceWait(state: WithWorkspaces, task: Task): Next<WithWorkspaces> {
  const workspace = findWorkspace(state, task.workspace?.id);
  if (!workspace) return;
  if (workspace.unsaved ?? personsJob(state, workspace.id))
    return { wait: 'Waiting for the turn of a session in its workspace to end.' };
  const other = taskAtWork(state, workspace) ?? liveTaskOf(state, workspace) ?? task;
  if (other !== task) return { wait: `Waiting for ${other.spec.id}, which has its workspace.` };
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
  const task = findTask(state, workspace.task);
  const route = task && routeOf(state, task);
  const hasLanded =
    route?.gathering && route.gathering !== featureOf(state, workspace.repo)?.branch;
  if (route && !hasLanded) return { repo: route.repo, target: route.targets[0], base: route.base };
  const { base } = workspace;
  if (repo && base !== undefined) return { repo, target: base, base };
  return repo && { repo, target: workBranch(state, repo), base: workOrigin(state, repo) };
}

/** Its folder, with the targets that one cut by an older Bloom does not name. */
export function placeOf(state: WithWorkspaces, workspace: WorkspaceState): Workspace {
  const { target, base } = sure(targetOf(state, workspace), 'repo');
  return { targets: [target, base], ...sure(workspace.place, 'folder') };
}
