import { appendFileSync } from 'node:fs';
import { readFile, readlink, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { CommitId } from '@bloom/contracts';
import { GitError, type GitResult } from '@bloom/git';
import { identify, isRunning } from '@bloom/sandbox';
import { z } from 'zod';
import { entryAt, staysInside, withScratchFile } from '../disk.ts';
import { LFS_OFFLINE } from '../lfs/objects.ts';
import type { Repository } from '../repository/repository.ts';
import { withIndexOf } from '../repository/scratch-index.ts';
import { listChanges, SUBMODULE } from '../repository/trees.ts';

export interface Move {
  from: string;
  to: string;
}

const Note = z.object({
  from: CommitId,
  to: CommitId,
  git: z.object({ pid: z.int(), startedAt: z.string() }).nullable(),
});

/** git takes the index lock as it starts. One taken later than this is someone else's. */
const LOCK_WINDOW_MS = 60_000;

/** What git says on a full disk, of a file, the index and a ref. */
const COULD_NOT_WRITE =
  /^(error|fatal): (unable to (write|create file)|cannot create directory|.*write error|.*couldn't write)|No space left on device/m;
/** With those, git had begun on the files. A refusal comes before it writes any. */
const GAVE_UP = /^(error|fatal): (unable to (create|unlink|read)|.*filter \S+ failed$)/m;

const noteOf = (checkout: Repository) => join(checkout.gitDir, 'bloom-move');

/**
 * Runs a merge with a note of it in the git directory. git writes files, then the index, then the
 * ref; killed between them, it leaves what looks like a person's edits, and the note tells which.
 */
export async function whileMoving(
  checkout: Repository,
  move: Move,
  merge: (onStart: (pid: number) => void) => Promise<GitResult>,
): Promise<GitResult> {
  const note = noteOf(checkout);
  await writeFile(note, `${JSON.stringify({ ...move, git: null })}\n`);
  const result = await merge((pid) =>
    appendFileSync(note, `${JSON.stringify({ ...move, git: identify(pid) })}\n`),
  );
  const gaveUp =
    result.exitCode !== 0 && [COULD_NOT_WRITE, GAVE_UP].some((it) => it.test(result.stderr));
  if (gaveUp) await takeBack(checkout, move);
  await rm(note);
  if (gaveUp) throw new GitError(['merge'], result);
  return result;
}

/** Takes back what a killed merge of Bloom's left half done, and nothing else. */
export async function recoverMove(checkout: Repository): Promise<void> {
  const note = noteOf(checkout);
  const begun = entryAt(note)?.mtimeMs;
  if (begun === undefined) return;
  // Only whole lines count, and the last is the fullest.
  const line = (await readFile(note, 'utf8')).split('\n').at(-2);
  if (line !== undefined) {
    const { git, ...move } = Note.parse(JSON.parse(line));
    while (git && isRunning(git)) await delay(100, undefined, { signal: checkout.signal });

    // git lets go of the index before it moves the ref, so after that any lock is someone else's.
    if ((await checkout.resolve('HEAD')) === move.from) {
      const lock = join(checkout.gitDir, 'index.lock');
      const locked = entryAt(lock)?.mtimeMs;
      if (locked !== undefined && Math.abs(locked - begun) > LOCK_WINDOW_MS) return;
      await rm(lock, { force: true });
      await takeBack(checkout, move);
    }
  }
  await rm(note);
}

async function takeBack(checkout: Repository, { from, to }: Move): Promise<void> {
  const config = LFS_OFFLINE;
  // If the index was written, this is the merge in reverse, and as careful of edits made since.
  const reversed = await checkout.try(['read-tree', '-m', '-u', to, from], { config });

  const changes = await listChanges(checkout, from, to);
  const pathsBut = (status: string) =>
    changes
      .filter((each) => each.status !== status && each.mode !== SUBMODULE)
      .map((each) => each.path);

  await withScratchFile(async (folder) => {
    const input = pathsBut('D').join('\0');
    await withIndexOf(checkout, to, (index) =>
      checkout.git(['checkout-index', `--prefix=${folder}/`, '--stdin', '-z'], {
        ...index,
        config: { ...index.config, ...config },
        input,
      }),
    );
    for (const path of pathsBut('D')) {
      const file = join(checkout.path, path);
      if (staysInside(checkout.path, path) && (await isStartOf(join(folder, path), file))) {
        await rm(file);
      }
    }
  });

  // Without --force, this writes only the files that are missing.
  const input = pathsBut('A').join('\0');
  const restoring = ['checkout-index', '--quiet', '--index', '--stdin', '-z'];
  const restored = await checkout.try(restoring, { config, input });

  // A refusal is expected of either. With no room, the note must stay so that this is done again.
  const unwritten = [reversed, restored].find(({ stderr }) => COULD_NOT_WRITE.test(stderr));
  if (unwritten) throw new GitError(['checkout'], unwritten);
}

/** Whether `file` holds nothing but what git was writing there, in whole or in part. */
async function isStartOf(intended: string, file: string): Promise<boolean> {
  const [whole, found] = [entryAt(intended), entryAt(file)];
  if (whole?.isSymbolicLink() && found?.isSymbolicLink()) {
    return (await readlink(intended)) === (await readlink(file));
  }
  if (!whole?.isFile() || !found?.isFile() || found.size > whole.size) return false;
  return (await readFile(intended)).subarray(0, found.size).equals(await readFile(file));
}
