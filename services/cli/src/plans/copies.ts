import { existsSync } from 'node:fs';
import type { ProjectView } from '@bloom/contracts';
import { git, listWorktrees } from '@bloom/git';
import { listCopies } from '@bloom/sandbox';
import type { Client } from '../client/index.ts';

const MAX_NAMED = 10;

function named(paths: string[]): string {
  const more = paths.length - MAX_NAMED;
  return paths.slice(0, MAX_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** A line for each repo on this machine whose checkout has ignored files that matter to workspaces. */
export async function describeCopies(client: Client, project: ProjectView): Promise<string[]> {
  const { repos: settings } = await client.call('getSettings', { id: project.id });
  const lines = [];
  for (const { name, path, defaultBranch } of project.repos.filter((it) => existsSync(it.path))) {
    const worktrees = (await listWorktrees(path)).filter((it) => !it.bare && !it.prunable);
    const checkout = worktrees.find((it) => it.path === path || it.branch === defaultBranch)?.path;
    if (checkout === undefined) continue;
    const copy = settings.find((repo) => repo.name === name)?.copy;
    const { copied, withheld } = await listCopies(checkout, (args) => git(checkout, args), copy);
    const parts = [
      ...(copied.length > 0 ? [`get a copy of ${named(copied)}`] : []),
      ...(withheld.length > 0 ? [`do not get ${named(withheld)}`] : []),
    ];
    if (parts.length > 0) lines.push(`Workspaces of ${name} ${parts.join(', and ')}.`);
  }
  return lines;
}
