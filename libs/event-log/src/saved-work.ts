import { BlobRef, CommitId, token } from '@bloom/contracts';
import { z } from 'zod';
import { getBlob, pack, unpack } from './blobs.ts';
import type { EventLog } from './connection.ts';
import { removeObjectBefore } from './object-records.ts';
import { isConflict } from './persist.ts';

const SavedRef = z.object({
  commit: CommitId,
  /** The branch that shows it. */
  branch: z.string().optional(),
  /** All of it that the remote lacked. Null where that was nothing. */
  bundle: BlobRef.nullable(),
});
export type SavedRef = z.infer<typeof SavedRef>;

const SavedRefs = z.record(z.string(), SavedRef);
type SavedRefs = z.infer<typeof SavedRefs>;

/** What each shared repo has that its remote has not, by the name of Bloom's ref for it. */
export interface SavedWork {
  list(repo: string): Promise<SavedRefs>;
  /** These two remove the ref's last bundle. */
  put(repo: string, ref: string, saved: SavedRef): Promise<void>;
  /** Only if `commit` is still what is saved. */
  forget(repo: string, ref: string, commit: string): Promise<void>;
  /** Null once it has been replaced, or its project deleted. */
  read(bundle: BlobRef): Promise<Buffer | null>;
}

export function savedWorkIn(log: EventLog): SavedWork {
  async function entryOf(repo: string) {
    const [bucket, key] = [await log.bucket('saved-work'), token(repo, 32)];
    const entry = await bucket.get(key);
    const refs = entry?.operation === 'PUT' ? SavedRefs.parse(await unpack(log, entry.value)) : {};
    const replace = async (next: SavedRefs) =>
      bucket.put(key, await pack(log, 'saved-work', next), { previousSeq: entry?.revision ?? 0 });
    return { refs, replace };
  }

  /** `next` may be asked more than once. Undefined leaves the refs as they are. */
  async function change(
    repo: string,
    ref: string,
    next: (refs: SavedRefs) => SavedRefs | undefined,
  ) {
    for (;;) {
      const { refs, replace } = await entryOf(repo);
      const changed = next(refs);
      if (!changed) return;
      try {
        await replace(changed);
      } catch (error) {
        if (isConflict(error)) continue;
        throw error;
      }
      // A bundle names its ref, so no other ref shares it.
      const old = refs[ref]?.bundle?.name;
      if (old && old !== changed[ref]?.bundle?.name) await removeObjectBefore(log, old, new Date());
      return;
    }
  }

  return {
    list: async (repo) => (await entryOf(repo)).refs,
    put: (repo, ref, saved) => change(repo, ref, (refs) => ({ ...refs, [ref]: saved })),
    forget: (repo, ref, commit) =>
      change(repo, ref, ({ [ref]: old, ...others }) =>
        old?.commit === commit ? others : undefined,
      ),
    async read(bundle) {
      const stored = await log.objects.info(bundle.name);
      return stored && !stored.deleted ? getBlob(log, bundle) : null;
    },
  };
}
