import { delimiter, isAbsolute, join } from 'node:path';
import { isWithin, isWithinAny } from '../view/paths.ts';
import type { Site } from './part.ts';

/** Each manager's home, its folder of shims, and the folders that hold its versions. */
const MANAGERS = [
  ['MISE_DATA_DIR', 'shims', ['installs']],
  ['ASDF_DATA_DIR', 'shims', ['installs', 'plugins']],
  ['VOLTA_HOME', 'bin', ['tools/image']],
] as const;

/** The PATH of a workspace's programs. `added` comes before the machine's folders. */
export function searchPathAt(site: Site, added: readonly string[]): string[] {
  const { host, checkout, cwd, granted } = site;
  const relative = (host.shell.PATH ?? '').split(delimiter).filter((folder) => !isAbsolute(folder));
  // As `./node_modules/.bin`. A bare `.` or an empty entry is more often a slip than a wish.
  const inRepo = relative
    .map((folder) => join(cwd, folder))
    .filter((folder) => folder !== cwd && isWithin(folder, cwd));

  const folders = host.searchPath.flatMap((folder) => {
    const moved = checkout.inWorkspace(folder);
    if (moved) return [moved];
    if (host.ofOneRepo.includes(folder) && !isWithinAny(folder, [cwd, ...granted])) return [];
    return [...shimsBefore(folder, site), folder];
  });
  const machine = folders.findIndex((folder) => !isWithin(folder, cwd));
  return [...new Set([...inRepo, ...folders.toSpliced(machine, 0, ...added)])];
}

/**
 * A manager puts one version's folder on PATH: that of the folder which Bloom was started in. Its
 * shims choose again in each folder, and so follow the workspace's own files.
 */
function shimsBefore(folder: string, { host }: Site): string[] {
  return MANAGERS.flatMap(([name, shims, versions]) => {
    const home = host.variables[name];
    if (!home) return [];
    return versions.some((part) => isWithin(folder, join(home, part))) ? [join(home, shims)] : [];
  });
}
