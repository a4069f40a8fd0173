import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { pick, TOOLCHAIN_HOMES, type Variables } from '../environment.ts';
import { pathsIn, readText } from '../files.ts';
import { isWithin, isWithinAny, realPath, upwardsFrom } from '../view/paths.ts';

/** An absolute path among other words, as in `-I/opt/include -Wl,-rpath,/opt/lib`. */
export const PATH_IN_TEXT = /(?<=^|[\s=,:"']|(?:^|\s)-\w+)\/(?!\/)[^\s=,:"']*/g;

/** The owner's checkout of a repo, and the workspace that stands for it. */
export class Checkout {
  /** Real paths, the deepest first: a linked worktree may lie inside the main one. */
  readonly #roots: string[];

  constructor(
    readonly path: string | undefined,
    private readonly workspace: string,
    ownerHome: string,
  ) {
    const worktrees = (path ? pathsIn(join(path, '.git/worktrees')) : []).flatMap((record) => {
      const gitFile = readText(join(record, 'gitdir'))?.trim();
      return gitFile ? [dirname(resolve(record, gitFile))] : [];
    });
    this.#roots = [...(path ? [path] : []), ...worktrees]
      .flatMap((root) => realPath(root) ?? [])
      // A repo of dotfiles holds the owner's toolchains, and a workspace of it does not.
      .filter((root) => !isWithin(realPath(ownerHome) ?? ownerHome, root))
      .sort((a, b) => b.length - a.length);
  }

  /** The same place in the workspace, for a path in the checkout. It need not exist in either. */
  inWorkspace(path: string): string | null {
    if (!isAbsolute(path) || isWithin(path, this.workspace)) return null;
    // The shell may spell the checkout through a link, and the checkout may hold links that lead out.
    const folders = upwardsFrom(resolve(path)).map((folder) => [folder, realPath(folder)] as const);
    for (const root of this.#roots) {
      const [folder, real] = folders.findLast(([, real]) => real && isWithin(real, root)) ?? [];
      if (folder && real) return join(this.workspace, relative(root, real), relative(folder, path));
    }
    return null;
  }

  /** A variable's value, with each path in it that leads into the checkout moved to the workspace. */
  relocate(value: string): string {
    const move = (path: string) => this.inWorkspace(path) ?? path;
    // A list's entry may have spaces in it, and so is tried whole first.
    const parts = value.split(delimiter).map((part) => {
      const whole = /\s-|\s\//.test(part) ? null : this.inWorkspace(part);
      return whole ?? part.replace(PATH_IN_TEXT, move);
    });
    return parts.join(delimiter);
  }
}

/** Whether a folder is part of what one repo installed for itself: its venv, or its `node_modules`. */
export function isOneRepos(
  folder: string,
  { ownerHome, variables }: { ownerHome: string; variables: Variables },
): boolean {
  const has = (at: string, ...names: string[]) => names.some((name) => existsSync(join(at, name)));
  const folders = upwardsFrom(folder).filter((at) => !isWithin(ownerHome, at));
  const root = folders.find((at) => has(at, '.git'));
  // pyenv, nvm and Homebrew are git checkouts too.
  const managers = Object.values(pick(variables, Object.keys(TOOLCHAIN_HOMES)));
  if (!root || has(root, 'Cellar') || isWithinAny(folder, managers)) return false;
  return folders
    .filter((at) => isWithin(at, root))
    .some((at) => at.endsWith('/node_modules/.bin') || has(at, 'pyvenv.cfg', 'conda-meta'));
}
