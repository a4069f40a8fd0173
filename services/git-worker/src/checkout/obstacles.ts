import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { splitNul } from '@bloom/git';
import { entryAt, staysInside } from '../disk.ts';
import { someOf } from '../failures.ts';
import { filtersOf } from '../repository/attributes.ts';
import { readStatus } from '../repository/checkouts.ts';
import { filtersIn } from '../repository/config.ts';
import type { Repository } from '../repository/repository.ts';
import { listChanges, SUBMODULE, type TreeChange } from '../repository/trees.ts';
import type { Move } from './interrupted.ts';

const MOST_NAMED = 100;

const UNFINISHED = {
  MERGE_HEAD: 'A merge',
  CHERRY_PICK_HEAD: 'A cherry-pick',
  REVERT_HEAD: 'A revert',
  'rebase-apply': '`git am`',
};

/**
 * Foresees a refusal without writing anything. git has the last word, but each merge that it
 * refuses takes the owner's index lock and overwrites their ORIG_HEAD, and a wait can last hours.
 */
export async function findObstacle(checkout: Repository, move: Move): Promise<string | null> {
  const { path, gitDir } = checkout;
  const unfinished = Object.entries(UNFINISHED).find(([file]) => existsSync(join(gitDir, file)));
  if (unfinished) return `${unfinished[1]} is under way in ${path}. Finish or abort it.`;

  const lock = join(gitDir, 'index.lock');
  if (existsSync(lock)) return `Another git is at work in ${path}. If none is, delete ${lock}.`;

  const changes = await listChanges(checkout, move.from, move.to);
  // First, since without its filter such a file may look edited when it is not.
  const filtered = await findFiltered(checkout, move, changes);
  if (filtered.length > 0) {
    return (
      `Checking out ${someOf(filtered)} takes a git filter, and Bloom runs none. ` +
      `Run \`git merge --ff-only ${move.to}\` in ${path}, or switch it to another branch.`
    );
  }
  const inTheWay = await findEdits(checkout, move, changes);
  if (inTheWay.length > 0) {
    return `Merging would overwrite uncommitted work in ${path}: ${someOf(inTheWay)}. Commit, stash or move it.`;
  }
  return null;
}

/** Edited, untracked and ignored files at the paths that would change. */
async function findEdits(checkout: Repository, { to }: Move, changes: TreeChange[]) {
  // In a large repo, most of the time goes on looking at files that will not change.
  const few = changes.length <= MOST_NAMED && changes.every(({ path }) => !path.includes('\uFFFD'));
  const named = few ? changes.map(({ path }) => `:(top,literal)${path}`) : [];
  const entries = await readStatus(checkout, '--untracked-files=no', '--', ...named);
  const status = new Map(entries.map((entry) => [entry.path, entry]));
  // Where the disk ignores case, a file renamed only in case is found under its new name too.
  const leaving = new Set(
    changes.filter((each) => each.status === 'D').map(({ path }) => path.toLowerCase()),
  );

  const inTheWay = changes
    .filter(({ mode }) => mode !== SUBMODULE)
    .filter(({ path, status: change }) => {
      const entry = status.get(path);
      // git would bring back a file that its owner has deleted, but a deletion is an edit too.
      if (entry) return change !== 'D' || entry.staged !== ' ' || entry.unstaged !== 'D';
      if (change !== 'A' || leaving.has(path.toLowerCase())) return false;
      const found = staysInside(checkout.path, path) && entryAt(join(checkout.path, path));
      return found && !found.isDirectory();
    })
    .map(({ path }) => path);
  if (inTheWay.length === 0) return [];
  const staged = ['diff-index', '--cached', '--name-only', '-z', to];
  const notYetStaged = new Set(splitNul(await checkout.git(staged)));
  return inTheWay.filter((path) => notYetStaged.has(path));
}

/** Written without its filter, a file would be wrong: ciphertext, say, where the owner has text. */
async function findFiltered(checkout: Repository, { to }: Move, changes: TreeChange[]) {
  const filters = filtersIn(checkout.config);
  filters.delete('lfs');
  if (filters.size === 0) return [];
  const paths = changes.map(({ path }) => path);
  const found = await filtersOf(checkout, to, paths);
  return paths.filter((path) => filters.has(found.get(path) ?? ''));
}
