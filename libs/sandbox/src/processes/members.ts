import { z } from 'zod';
import { ProcessIdentity } from './identity.ts';
import type { ProcessEntry, ProcessTable } from './table.ts';

/** Every process of a tree inherits this variable, which finds those that have left their parent. */
export const MARK_VARIABLE = 'BLOOM_PROCESS_TREE';

export const Tree = z.object({
  mark: z.uuid(),
  /** It leads a session of its own. Null if it was gone before it could be looked at. */
  root: ProcessIdentity.extend({ order: z.number() }).nullable(),
  /** The root is bubblewrap, whose death kills the rest with no warning. */
  wrapped: z.boolean(),
});
export type Tree = z.infer<typeof Tree>;

/**
 * Makes a function that picks a tree's processes from a listing: those that it has picked before or that
 * bear its mark, their descendants, and whatever shares a session with one of them.
 *
 * `session` is for a root that has only just exited. Later on, its number may be a stranger's.
 */
export function membersOf(
  table: Pick<ProcessTable, 'environmentOf'>,
  tree: Tree,
  session?: number,
): (all: ProcessEntry[]) => ProcessEntry[] {
  const known = new Map(tree.root ? [[tree.root.pid, tree.root.startedAt]] : []);
  const mark = `${MARK_VARIABLE}=${tree.mark}`;

  return (all) => {
    const candidates = all.filter(({ order }) => order >= (tree.root?.order ?? 0));
    const members = new Set(
      candidates.filter(
        (entry) =>
          known.get(entry.pid) === entry.startedAt ||
          entry.leader === session ||
          table.environmentOf(entry).includes(mark),
      ),
    );
    // A set's iterator also visits what is added on the way.
    for (const member of members) {
      known.set(member.pid, member.startedAt);
      for (const other of candidates) {
        if (other.parent === member.pid || other.leader === member.leader) members.add(other);
      }
    }
    return [...members];
  };
}
