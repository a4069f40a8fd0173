import { type LandingView, likenessesOf } from '@bloom/contracts';
import type { Fold } from './fold.ts';

/** What a commit can be known by: its id, the head of its work, a trailer, or its fingerprint. */
export type MarkKind = 'commit' | 'head' | 'change' | 'task' | 'likeness';

/** `landing` is a row of `landings`, or null for a document of Bloom's. */
export interface Mark {
  landing: string | null;
  /** It merged other people's work into a feature's branch, and so explains no line. */
  isCatchUp?: boolean;
}

export const markOf = (kind: MarkKind, name: string) => `${kind}:${name}`;

/** The index from what git knows of a commit to what the log knows of it. */
export function marksOf(
  { changes, state }: Fold,
  landings: readonly LandingView[],
): Map<string, Mark> {
  const marks = new Map<string, Mark>();
  // A task may land on several branches, as one commit where it can; the first is its origin.
  const add = (mark: string, value: Mark) => marks.has(mark) || marks.set(mark, value);
  for (const [index, { commit, head, task }] of landings.entries()) {
    const mark = { landing: String(index) };
    add(markOf('commit', commit), mark);
    add(markOf('task', task.id), mark);
    if (head) add(markOf('head', head), mark);
    const { fingerprints = [] } = state.history.landings[index] ?? {};
    for (const each of fingerprints.flatMap(likenessesOf)) add(markOf('likeness', each), mark);
  }
  for (const { change, commit, isCatchUp } of changes) {
    const mark = marks.get(markOf('commit', commit)) ?? {
      landing: null,
      ...(isCatchUp && { isCatchUp }),
    };
    add(markOf('commit', commit), mark);
    add(markOf('change', change), mark);
  }
  return marks;
}
