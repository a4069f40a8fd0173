import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** Where everything lies in a root. */
export function rootLayout(root: string) {
  const repos = join(root, 'repos');
  return {
    config: join(root, 'bloom.config.yaml'),
    template: join(root, 'template'),
    repos,
    /** Holds a repo's bare clone and its worktrees. */
    repoFolder: (name: string) => join(repos, name),
    bareRepo: (name: string) => join(repos, name, `${name}.git`),
  };
}

/** The nearest folder, from `start` upwards, that holds a bloom.config.yaml. */
export function findRoot(start: string): string | null {
  const folder = resolve(start);
  if (existsSync(rootLayout(folder).config)) return folder;
  return dirname(folder) === folder ? null : findRoot(dirname(folder));
}

/** A path as a person writes it in a file: from that file's folder, or from `~`. */
export const resolvePath = (folder: string, path: string) =>
  resolve(
    folder,
    path.replace(/^~(?=\/|$)/, () => homedir()),
  );
