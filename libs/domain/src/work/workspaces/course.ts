import type { Workspace } from '@bloom/contracts';
import { sure } from '../../kernel/jobs.ts';
import { mainTarget, repoOf } from '../../records/project/repos.ts';
import { routeOf } from '../tasks/route.ts';
import { findTask } from '../tasks/state.ts';
import type { WithWorkspaces, WorkspaceState } from './state.ts';

/** Where a workspace's work goes, and where that branch starts if it is new. */
export function courseOf(state: WithWorkspaces, workspace: WorkspaceState) {
  const repo = repoOf(state, workspace.repo);
  const task = findTask(state, workspace.task ?? '');
  const route = task && routeOf(state, task);
  if (route) return { repo: route.repo, target: route.targets[0], base: route.base };
  return repo && { repo, target: mainTarget(repo), base: repo.defaultBranch };
}

/** Its folder, with the targets that one cut by an older Bloom does not name. */
export function placeOf(state: WithWorkspaces, workspace: WorkspaceState): Workspace {
  const { target, base } = sure(courseOf(state, workspace), 'repo');
  return { targets: [target, base], ...sure(workspace.place, 'folder') };
}
