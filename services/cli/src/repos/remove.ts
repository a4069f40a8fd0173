import { existsSync, rmSync } from 'node:fs';
import { homeLayout, readEnvironment, rootLayout, unlistRepo } from '@bloom/settings';
import { CliError, print } from '../terminal/index.ts';
import { isInside, openRoot, repoNamed, viewRepo } from './listed.ts';
import { describeRemoval, lossesInClone, refuseLosses } from './losses.ts';

export async function remove(name: string, { force }: { force?: boolean }): Promise<void> {
  const config = openRoot();
  const repo = repoNamed(config, name);
  const { managed, defaultBranch } = await viewRepo(config.root, repo);
  if (!managed || defaultBranch === null) {
    await unlistRepo(config.root, name);
    const stays = existsSync(repo.path) ? ` ${repo.path} stays as it is.` : '';
    return print({ name, deleted: null, destroyed: [] }, `Unlisted ${name}.${stays}`);
  }

  const folder = rootLayout(config.root).repoFolder(name);
  const lodger = config.repos.find((other) => other !== repo && isInside(other.path, folder));
  if (lodger) {
    throw new CliError(`The repo ${lodger.name} lies inside ${folder}. Move it out first.`);
  }
  const destroyed = await lossesInClone(
    repo.path,
    homeLayout(readEnvironment().BLOOM_HOME).workspaces,
  );
  refuseLosses(name, destroyed, force);
  // The config goes first: if it cannot be edited, nothing is deleted.
  await unlistRepo(config.root, name);
  rmSync(folder, { recursive: true, force: true });
  print(
    { name, deleted: folder, destroyed },
    describeRemoval(`Removed ${name}, and deleted ${folder}.`, destroyed),
  );
}
