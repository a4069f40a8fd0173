import type { RepoSource } from '../settings.ts';
import type { ProjectView } from './resources.ts';

/** A project may be no more than its repos: it then has no plan, and none is being made. */
export const isOnlyRepos = ({ prd, node, planFile }: ProjectView) =>
  prd === null && node === null && planFile === null;

/**
 * The project that stands for a repo. One that is no more than the repo comes first, since a
 * plan's pause, budget and end would hold for the workspaces started in it too.
 */
export function projectOfRepo(projects: ProjectView[], { path }: Pick<RepoSource, 'path'>) {
  const open = projects.filter(
    ({ status, repos }) => status !== 'archived' && repos.some((repo) => repo.path === path),
  );
  return open.find(isOnlyRepos) ?? open[0];
}
