import type { LeftInWorkspace, Repo } from '@bloom/contracts';
import type { Secrets } from '@bloom/sandbox';
import type { Repository } from '../repository/repository.ts';
import { changesIn, type TreeChange } from '../repository/trees.ts';

/** A change, as the gate's rules see it. */
export interface Work {
  repository: Repository;
  repo: Repo;
  branch: string;
  target: string;
  /** The target's head. What it holds already is not this work's doing. */
  tip: string;
  /** Where the work parted from the target. Null if it never did. */
  base: string | null;
  head: string;
  /** Its own commits, and all that any of them adds or edits, since history lands too. */
  commits: string[];
  written: TreeChange[];
  /** Null where a person committed it in their own checkout. */
  workspace: LeftInWorkspace | null;
  /** The owner's ignored files that its workspace was given, or that were withheld from it. */
  copied: string[];
  secrets: Secrets;
  /** Paths that a person has said may land. */
  allowed: string[];
}

/** Why the work cannot land as it is. */
export interface Finding {
  /** What is wrong, and what mends it. */
  text: string;
  /** No agent can mend it. */
  needsPerson?: true;
  /** The paths that it is about, where a person may allow them. */
  excusable?: string[];
  /** The work may be stored and shown meanwhile. */
  mayShow?: true;
}

export type Rule = (work: Work) => Promise<Finding | null> | Finding | null;

export const pathsOf = (changes: readonly TreeChange[]) => [
  ...new Set(changes.map(({ path }) => path)),
];

/** Of a merge, only what differs from all of its parents: the rest is some other commit's. */
export async function writtenIn(repository: Repository, commits: readonly string[]) {
  const changes = [];
  for (const commit of commits) changes.push(await changesIn(repository, commit));
  return changes.flat().filter(({ status }) => !/^D+$/.test(status));
}
