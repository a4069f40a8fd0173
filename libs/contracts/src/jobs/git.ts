import { z } from 'zod';
import { Difference } from '../approvals.ts';
import { RecordsRead } from '../decisions.ts';
import { BlobRef, Change, Fingerprints, LeftInWorkspace, Return, Workspace } from '../delivery.ts';
import { BranchName, CommitId } from '../names.ts';
import { Survey } from '../planning.ts';
import { Behind } from '../preflight.ts';
import { Repo, RepoLocation, RepoSource } from '../settings.ts';

export const CandidateEntry = z.discriminatedUnion('outcome', [
  /** `commit` lands this change on top of the entries built before it. */
  z.object({
    outcome: z.literal('built'),
    change: z.string(),
    commit: CommitId,
    path: z.string().optional(),
    fingerprints: Fingerprints,
  }),
  /** The target has it already: `commit` merged it, or is the head if nothing did. */
  z.object({
    outcome: z.literal('landed'),
    change: z.string(),
    commit: CommitId,
    path: z.string().optional(),
    fingerprints: Fingerprints,
  }),
  /** A revert or a catch-up that would change nothing. */
  z.object({ outcome: z.literal('needless'), change: z.string() }),
  /** It must land exactly as it is, and the target has something that it lacks. */
  z.object({ outcome: z.literal('behind'), change: z.string() }),
  /** It conflicts with the target, or with the entries built before it. */
  z.object({ outcome: z.literal('conflict'), change: z.string(), files: z.array(z.string()) }),
]);
export type CandidateEntry = z.infer<typeof CandidateEntry>;

export const Candidate = z.object({ base: CommitId, entries: z.array(CandidateEntry) });
export type Candidate = z.infer<typeof Candidate>;

export const ImportedWork = z.object({
  head: CommitId,
  /** Where the work parted from the target. The diff runs from here to `head`. */
  base: CommitId,
  diff: BlobRef,
  /** The first 200 paths that differ. */
  files: z.array(z.string()),
  /** Why the gate refuses it, and what mends that. */
  unsafe: z.string().nullable(),
  /** Of refused work: no agent can mend it. */
  needsPerson: z.boolean().optional(),
  /** Of refused work: it would pass if a person allowed these paths. */
  excusable: z.array(z.string()).optional(),
  /** Of refused work: it is on its branch, and has a diff, all the same. */
  shown: z.boolean().optional(),
  /** The repo's own docs on its design, as `base` has them. Bounded. */
  docs: BlobRef.optional(),
  /** The work is the first target as it stands, and `base` is where that parted from the next. */
  carried: z.boolean().optional(),
  /** How it differs from the work that a person last approved. */
  difference: Difference.optional(),
});
export type ImportedWork = z.infer<typeof ImportedWork>;

/** Everything that touches a repo. Each looks before it creates, so a repeat does no harm. */
export const gitJobs = {
  OpenRepo: {
    queue: 'git',
    input: z.object({ source: RepoSource }),
    result: RepoLocation.extend({ decisions: RecordsRead.optional() }),
  },
  /** A probe. It reports `NoteDecisions` if the digest on `branch` is no longer `known`. */
  ReadDecisions: {
    queue: 'git',
    input: z.object({ repo: Repo, branch: BranchName, known: z.string() }),
    result: z.object({}),
  },
  /** Reads `branch`, or the default branch where that does not exist yet. */
  SurveyRepo: {
    queue: 'git',
    input: z.object({ repo: Repo, branch: BranchName }),
    result: Survey,
  },
  /** Compares `branch`, or `base` if that does not exist yet, with what was last fetched. It fetches nothing. */
  CompareUpstream: {
    queue: 'git',
    /** `update` first fast-forwards it, where it can. */
    input: z.object({ repo: Repo, branch: BranchName, base: BranchName, update: z.boolean() }),
    result: z.object({ behind: Behind.nullable() }),
  },
  CutWorkspace: {
    queue: 'git',
    /** Starts from `branch` if the repo has it, else from `at`, `target` or `base`. */
    input: z.object({
      id: z.string(),
      at: CommitId.optional(),
      repo: Repo,
      branch: BranchName,
      target: BranchName,
      base: BranchName,
      /** `branch` must exist, in the repo or on its remote. */
      restoring: z.boolean().optional(),
    }),
    result: Workspace,
  },
  ImportWork: {
    queue: 'git',
    input: z.object({
      repo: Repo,
      branch: BranchName,
      target: BranchName,
      base: BranchName,
      /** Null takes `branch` as it stands in the repo, where a person did the work. */
      work: z
        .object({
          head: CommitId,
          bundle: z.string().nullable(),
          branchHead: CommitId.optional(),
          ...LeftInWorkspace.shape,
        })
        .nullable(),
      copied: z.array(z.string()),
      /** Paths that a person has allowed past the gate. */
      allowed: z.array(z.string()).optional(),
      /** What a person last approved of this work. */
      approved: z.object({ base: CommitId, head: CommitId }).optional(),
      withDocs: z.boolean().optional(),
      /** Where `target` goes next. With nothing new on `branch`, the work is then `target` itself. */
      onward: BranchName.optional(),
      /** The work merges this in, so only what it does beyond git's own merge is its change. */
      takesIn: z.union([CommitId, BranchName]).optional(),
    }),
    /** Null where there is no such branch. */
    result: z.object({ imported: ImportedWork.nullable() }),
  },
  BuildCandidate: {
    queue: 'git',
    /** The changes share a repo and a target, and are built in order. */
    input: z.object({
      changes: z.array(Change).min(1),
      /** The one change is wanted back, so a landing that is under way elsewhere is stopped first. */
      recalled: z.boolean().optional(),
    }),
    result: Candidate,
  },
  /** While a checkout is in the way, it waits. */
  AdvanceBranch: {
    queue: 'git',
    input: z.object({
      repo: Repo,
      target: BranchName,
      from: CommitId,
      to: CommitId,
      /** On GitHub, where a batch is one change. */
      change: Change.optional(),
    }),
    /** `advanced` also where `to` is there already. `moved`: the target is no longer at `from`. */
    result: z.discriminatedUnion('outcome', [
      /** `commit` is GitHub's own, where it made one in place of `to`. The repo holds it. */
      z.object({ outcome: z.literal('advanced'), commit: CommitId.optional() }),
      z.object({ outcome: z.literal('moved') }),
      z.object({ outcome: z.literal('returned'), ...Return.shape }),
    ]),
  },
  PushBranch: {
    queue: 'git',
    input: z.object({ repo: Repo, branch: BranchName }),
    result: z.object({ remote: z.string() }),
  },
  SaveHosts: {
    queue: 'git',
    input: z.object({ repo: Repo, hosts: z.array(z.string()) }),
    result: z.object({ hosts: z.array(z.string()) }),
  },
  /** Deletes each branch that `target` holds whole and nobody has checked out; unpins the workspace. */
  TidyBranches: {
    queue: 'git',
    input: z.object({
      repo: Repo,
      workspace: z.string(),
      branches: z.array(BranchName),
      /** A merged pull request's head. What it holds is safe, though a squash left it off `target`. */
      merged: CommitId.optional(),
      /** A workspace's saved, uncommitted edits go too. Otherwise they keep their branch. */
      withSnapshot: z.boolean().optional(),
      target: BranchName,
    }),
    result: z.object({ deleted: z.array(z.string()) }),
  },
} as const;
