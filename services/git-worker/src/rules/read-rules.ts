import type { HostInput, HostResult } from '@bloom/contracts';
import { ownRefs } from '../repository/own-refs.ts';
import { Repository } from '../repository/repository.ts';
import { noteSquashes } from '../repository/squashes.ts';
import { targetHeads } from '../workspaces/target-refs.ts';
import { readExcludes } from './excludes.ts';

/** The newest. They travel in one environment variable. */
const MOST_SQUASHES = 500;

export async function readRules({
  repo,
  workspace,
  merging,
}: HostInput<'ReadRules'>): Promise<HostResult<'ReadRules'>> {
  const repository = await Repository.open(repo.path);
  const squashes = new Map<string, string>();
  if (merging.length > 0) {
    const imported = await repository.resolve(ownRefs.imported(workspace.branch));
    for (const commit of merging) {
      const found = await noteSquashes(repository, `${imported ?? workspace.base}...${commit}`);
      for (const [squash, replacement] of found) squashes.set(squash, replacement);
    }
  }
  return {
    excludes: await readExcludes(repository),
    squashes: [...squashes].slice(-MOST_SQUASHES),
    targets: await targetHeads(repository, repo, workspace.targets),
  };
}
