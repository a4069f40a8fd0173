import { z } from 'zod';
import { Fingerprint } from './delivery.ts';
import { BranchName, CommitId } from './names.ts';
import { Repo } from './settings.ts';

export const BlameQuestion = z.object({
  repo: Repo,
  /** From the repo's top, with `/` between folders. */
  path: z.string().min(1).max(4096),
  /** Unset: the whole file. */
  line: z.int().positive().optional(),
  /** Where changes land. Unset: the default branch. */
  branch: BranchName.optional(),
  /** The file as it is in this commit or branch. Unset, with no `checkout`: as it is on `branch`. */
  revision: z.union([CommitId, BranchName]).optional(),
  /** The file as it lies in this checkout: the repo's own folder, or one of its linked worktrees. */
  checkout: z.string().optional(),
  /** Landings, with the head of their work. A rebased copy of that work is traced to its landing. */
  merged: z.array(z.object({ commit: CommitId, head: CommitId })).optional(),
  /** Landings of whole features. A squash of one is seen through, to the commits of its tasks. */
  features: z.array(z.object({ commit: CommitId, head: CommitId })).optional(),
});
export type BlameQuestion = z.infer<typeof BlameQuestion>;

export const BlamedCommit = z.object({
  commit: CommitId,
  author: z.string(),
  /** When it was authored. */
  time: z.string(),
  subject: z.string(),
  /** Its `Bloom-*` trailers. Anyone can write one, so only the log says what Bloom landed. */
  trailers: z.object({
    project: z.string().nullable(),
    task: z.string().nullable(),
    change: z.string().nullable(),
    requirements: z.array(z.string()),
  }),
});
export type BlamedCommit = z.infer<typeof BlamedCommit>;

export const BlamedLines = z.object({
  /** Both are in the range, and count from 1. */
  from: z.int(),
  to: z.int(),
  /** Where `from` was when it was written. */
  origin: z.object({ path: z.string(), line: z.int() }),
  /** Null for lines that are not committed. */
  wrote: CommitId.nullable(),
  /**
   * The commit on the branch's first-parent line that brought them, or the one of `merged` that
   * brought their originals. Null if the branch does not hold them.
   */
  landed: CommitId.nullable(),
  /** The merges that carried them before `landed`, as into a parent task's branch. Earliest first. */
  through: z.array(CommitId),
});
export type BlamedLines = z.infer<typeof BlamedLines>;

export const Blame = z.discriminatedUnion('outcome', [
  z.object({
    outcome: z.literal('blamed'),
    ranges: z.array(BlamedLines),
    /** Every commit that `ranges` names, by its id. */
    commits: z.record(z.string(), BlamedCommit),
    /** Of the commits that wrote the lines. */
    fingerprints: z.record(z.string(), Fingerprint).default({}),
    /** The first 500 characters of the line asked about. */
    text: z.string().nullable(),
  }),
  z.object({ outcome: z.literal('out_of_range'), lines: z.int() }),
  /** There is no such file or revision, or it is binary or too large. `message` says which. */
  z.object({ outcome: z.literal('unreadable'), message: z.string() }),
]);
export type Blame = z.infer<typeof Blame>;
