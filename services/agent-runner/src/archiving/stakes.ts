import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Stake } from '@bloom/contracts';
import { isWithin } from '@bloom/sandbox';
import type { Facts } from '../git/scripts.ts';

const MOST_ITEMS = 50;
/** A larger file is taken to differ, unread. */
const LARGEST_COMPARED_BYTES = 64 * 2 ** 20;

/** `checkout` is the owner's, against whose ignored files the workspace's are compared. */
export async function stakesIn(
  facts: Facts,
  folders: { workspace: string; checkout: string | null },
): Promise<Stake[]> {
  const ignored = [];
  for (const path of facts('ignored'))
    if (!(await isAsInCheckout(folders, path))) ignored.push(path);

  const found: [Stake['kind'], string, string[]][] = [
    ['edited', 'Edits that are not committed', facts('edited')],
    ['untracked', 'Files that git does not track', facts('untracked')],
    ['ignored', "Ignored files unlike the original checkout's", ignored],
    ['stash', 'Stashes', facts('stash')],
    ['commits', 'Commits that nothing else would hold', [...new Set(facts('commit'))]],
    ['edited', 'Other work', facts('holds')],
  ];
  return found
    .filter(([, , items]) => items.length > 0)
    .map(([kind, what, items]) => ({
      kind,
      text: items.length > MOST_ITEMS ? `${what} (the first ${MOST_ITEMS})` : what,
      items: items.slice(0, MOST_ITEMS),
    }));
}

async function isAsInCheckout(
  { workspace, checkout }: Parameters<typeof stakesIn>[1],
  path: string,
): Promise<boolean> {
  if (checkout === null || !isWithin(join(workspace, path), workspace)) return false;
  const [own, original] = await Promise.all(
    [workspace, checkout].map((folder) => smallFile(join(folder, path))),
  );
  return Boolean(own && original?.equals(own));
}

async function smallFile(path: string): Promise<Buffer | null> {
  const entry = await lstat(path).catch(() => null);
  if (!entry?.isFile() || entry.size > LARGEST_COMPARED_BYTES) return null;
  return readFile(path).catch(() => null);
}
