// Most questions about history are about commits that lie a few steps apart, and reading those through
// the session answers them. Each function here says so where it cannot tell, and git is then asked.
import { LRUCache } from 'lru-cache';
import type { Session } from './session.ts';

const MOST_STEPS = 32;

export interface ReadCommit {
  id: string;
  tree: string;
  parents: string[];
  /** It has the trailer of a change that Bloom landed. */
  isLanding: boolean;
}

const known = new WeakMap<Session, LRUCache<string, ReadCommit>>();

export async function readCommit(session: Session, revision: string): Promise<ReadCommit | null> {
  const commits = known.get(session) ?? new LRUCache<string, ReadCommit>({ max: 200 });
  known.set(session, commits);
  const cached = commits.get(revision);
  if (cached) return cached;
  const object = await session.read(`${revision}^{commit}`);
  if (!object) return null;
  const text = object.content.toString('latin1');
  const [, tree = '', parents = ''] = /^tree (\w+)\n((?:parent \w+\n)*)/.exec(text) ?? [];
  const commit = {
    id: object.id,
    tree,
    parents: parents.match(/\w{40,}/g) ?? [],
    isLanding: text.includes('\nBloom-Change: '),
  };
  commits.set(commit.id, commit);
  return commit;
}

/** True if `ancestor` is found a short way under `commit`. False says only that it was not. */
export async function isJustUnder(session: Session, commit: string, ancestor: string) {
  const wanted = (await readCommit(session, ancestor))?.id;
  const reached = new Set([commit]);
  let steps = 0;
  for (const next of reached) {
    const found = wanted && steps++ < MOST_STEPS && (await readCommit(session, next));
    if (!found) return false;
    if (found.id === wanted || found.parents.includes(wanted)) return true;
    for (const parent of found.parents) reached.add(parent);
  }
  return false;
}

/** The commits that `head` adds to `base`, newest first, if they are a short line with no merge. */
export async function lineFrom(session: Session, base: string, head: string) {
  const line: string[] = [];
  for (let at = head; line.length < MOST_STEPS;) {
    if (at === base) return line;
    const [parent, other] = (await readCommit(session, at))?.parents ?? [];
    if (!parent || other) return undefined;
    line.push(at);
    at = parent;
  }
  return undefined;
}
