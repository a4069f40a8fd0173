import { z } from 'zod';
import { DecisionDraft, DecisionStatus } from './decisions.ts';
import { RepoCommands } from './memory.ts';
import { BranchName, CommitId, ProjectId, token } from './names.ts';
import { Cause } from './preflight.ts';
import { Checks, Repo } from './settings.ts';

/** How a repo's commit subjects are written. */
export const Convention = z.object({
  /** Conventional Commits: a subject starts with a type, as in `feat: add the export`. */
  typed: z.boolean(),
  /** The case of the first letter, after any type. Null where the repo has no habit. */
  initial: z.enum(['lower', 'upper']).nullable(),
});
export type Convention = z.infer<typeof Convention>;

export const Workspace = z.object({
  /** Unique in this Bloom, and safe as a folder's name. */
  id: z.string(),
  host: z.string(),
  path: z.string(),
  /** The branch checked out in it, and the one in the repo that its work is imported to. */
  branch: BranchName,
  /** The repo's object folder, which the workspace borrows and its sandbox must be able to read. */
  objects: z.string(),
  /** The commit that it was cut at. */
  base: CommitId,
  /** Ignored files copied from the owner's checkout. They must never be committed. */
  copied: z.array(z.string()),
  /** Ignored files there that it was not given, such as `.env.production`. Their secrets are known. */
  withheld: z.array(z.string()).optional(),
  /** That checkout, which for a bare repo is not at the repo's path. */
  copiedFrom: z.string().optional(),
  /** The branch that its work is for, then the one that this starts from if it does not exist. */
  targets: z.array(BranchName).optional(),
  convention: Convention.optional(),
  /** It was cut with saved edits put back, uncommitted. */
  withEdits: z.boolean().optional(),
  /** Set in a large repo. By this name, its files can serve another checkout once it is done with. */
  reusableAs: z.uuid().optional(),
});
export type Workspace = z.infer<typeof Workspace>;

/** Among the workspaces: where a folder is moved to be deleted. */
export const BIN = '.removing';

/** What a workspace is to hold before its agent starts. */
export const MergeIn = z.object({
  name: z.string(),
  revision: z.union([CommitId, BranchName]),
  /** Where the commit came from. If it has been dropped from there, the first of these is merged instead. */
  on: z.array(BranchName).optional(),
});
export type MergeIn = z.infer<typeof MergeIn>;

/** What was found in a workspace that its commits do not show. Each lists at most 200 paths. */
export const LeftInWorkspace = z.object({
  /** Ignored files that look like source, and that `setup` did not make. */
  ignored: z.array(z.string()).optional(),
  /** Edits inside submodules that are not committed there. */
  inSubmodules: z.array(z.string()).optional(),
  /** Submodules in which a commit that was made here holds a known secret. */
  leakingSubmodules: z.array(z.string()).optional(),
  /** Files of a merge that still have its conflict markers. */
  marked: z.array(z.string()).optional(),
});
export type LeftInWorkspace = z.infer<typeof LeftInWorkspace>;

/** Content in the object store. */
export const BlobRef = z.object({ name: z.string(), size: z.int() });
export type BlobRef = z.infer<typeof BlobRef>;

/**
 * What a rebase or an amend leaves of a commit, as three digests joined by dots: of its author and
 * time, of its subject, and of the paths that it changes.
 */
export const Fingerprint = z.string().regex(/^\w+\.\w+\.\w+$/);

/**
 * What a commit and its copy have in common, the surest first. A copy has the same author and time,
 * and may have been reworded or had files added, but not both.
 */
export function likenessesOf(fingerprint: string): string[] {
  const [authored, subject, paths] = fingerprint.split('.');
  return [fingerprint, `${authored}.${subject}.`, `${authored}..${paths}`];
}

/** Of each commit that a landing brought, but for merges. Unset where those are over 200. */
export const Fingerprints = z.array(Fingerprint).optional();

/** What a change brought to a branch: the difference between `commit` and its first parent. */
export const Landed = z.object({
  commit: CommitId,
  fingerprints: Fingerprints,
  /** Of its pull request. GitHub may have rebased that, and `commit` is then only its last part. */
  head: CommitId.optional(),
});
export type Landed = z.infer<typeof Landed>;

export const ChangeContent = z.discriminatedUnion('kind', [
  /** Lands as a merge commit whose second parent is `head`, or as a squash of it. */
  z.object({
    kind: z.literal('work'),
    head: CommitId,
    /** The branch that it was written on. */
    branch: BranchName.optional(),
    /** Checks have passed on its tree, so it lands only where it gives that very tree. */
    exact: z.boolean().optional(),
    /** It merges this into a feature's branch, which must descend from it even after a squash. */
    takesIn: z.union([CommitId, BranchName]).optional(),
  }),
  /** Merges a feature's target, or a person's push, into the feature's branch. */
  z.object({ kind: z.literal('catch_up'), revision: z.union([CommitId, BranchName]) }),
  /** Lands as a plain commit, at `otherPath` if `path` is taken. Neither verified nor reviewed. */
  z.object({
    kind: z.literal('document'),
    path: z.string(),
    otherPath: z.string().optional(),
    text: z.string(),
  }),
  /**
   * A document too. `record` takes the next number on the target as it is built, and each of Bloom's
   * own records in `moves` changes status in the same commit.
   */
  z.object({
    kind: z.literal('decision'),
    record: DecisionDraft.nullable(),
    moves: z.array(z.object({ path: z.string(), to: DecisionStatus })),
  }),
  /** Lands as a plain commit that undoes one landing, and then each of the `earlier` ones. */
  Landed.extend({ kind: z.literal('revert'), earlier: z.array(Landed).optional() }),
]);
export type ChangeContent = z.infer<typeof ChangeContent>;

/** Something offered for merging. Offering it again after rework makes a new change. */
export const Change = z.object({
  /** Written to the commit as `Bloom-Change`, by which a repeated job finds that it has landed. */
  id: z.string(),
  project: ProjectId,
  task: z.string().optional(),
  repo: Repo,
  target: BranchName,
  /** Where `target` starts if it does not exist. */
  base: BranchName,
  content: ChangeContent,
  subject: z.string(),
  body: z.string(),
  requirements: z.array(z.string()),
  checks: Checks.nullable(),
  /** The pull request to merge, whose head is the content's. */
  pull: z.int().optional(),
  /** The commit's subject and body, word for word, in place of `subject` and `body`. */
  message: z.string().optional(),
  /** The repo's hooks passed the work as a whole. They have not seen its single commits. */
  passedHooks: z.boolean().optional(),
  /** The agent that wrote the work. */
  agent: z.string().optional(),
  /** The branch that the work has landed on already, and is now taken on from. */
  from: BranchName.optional(),
  /** A tree that has passed `checks`. A candidate with this tree lands as soon as it is built. */
  passedTree: CommitId.optional(),
});
export type Change = z.infer<typeof Change>;

/** The tree with which a batch needs no `verify`, and is landed by the job that builds it. */
export function treeToLandAtOnce([change, ...others]: readonly Change[]): string | undefined {
  const isPlain = change?.repo.delivery === 'git' && !change.repo.shared;
  return isPlain && others.length === 0 ? change.passedTree : undefined;
}

/** Stands for the commands of a `verify`, and for all that it is given. */
export function termsOf({ repo, checks }: { repo: Repo; checks: Checks }): string {
  const grants = Object.entries(repo.grants ?? {}).sort(([a], [b]) => a.localeCompare(b));
  return token(JSON.stringify([checks.setup, checks.verify, repo.copy, grants]), 16);
}

/** What a change does to the tests that there were, or to the scripts that `verify` calls. */
export const EditedTests = z.object({
  /** The first 200 of `count`. */
  files: z.array(z.string()),
  count: z.int(),
  /** How `verify` fails with the base's versions of them. Unset if it passes, or was not tried. */
  failure: z.string().optional(),
});
export type EditedTests = z.infer<typeof EditedTests>;

export const Verification = z.object({
  commit: CommitId,
  tree: CommitId,
  /** `flaky`: it failed, then passed on the same tree. `empty`: a base with no code to verify. */
  outcome: z.enum(['passed', 'flaky', 'failed', 'empty']),
  /** This tree had already passed these checks, so nothing ran. */
  remembered: z.boolean(),
  /** What a failing run printed, redacted. Of a long one, its failures and its end: about 8,000 characters. */
  output: z.string(),
  /** The end of what a task's passing `verify` printed, redacted, for its reviewers. */
  printed: BlobRef.optional(),
  cause: Cause.optional(),
  /** It failed, and so does the base that it was built on. */
  baseRed: z.boolean(),
  /** Those of the paths that it was to look for that `setup` and `verify` made. */
  made: z.array(z.string()).optional(),
  editedTests: EditedTests.optional(),
  /** Of a bug's fix: the tests that it adds or edits, and how they fail without it, if they do. */
  onBase: EditedTests.optional(),
  /** The commands that passed, for the repo's memory. Unset if one of them holds a secret. */
  passedWith: RepoCommands.optional(),
  /** What it ran under, from `termsOf`. The settings may have changed since. */
  terms: z.string().optional(),
});
export type Verification = z.infer<typeof Verification>;

/** Why the merge queue gave a change back. */
export const Return = z.object({
  /**
   * On GitHub also `stale`: the pull request is no longer as it was offered; `updated`: it had to
   * hold its base, which is now merged into it; `proposed`: a document went by pull request.
   * `needless`: a revert or a catch-up would change nothing.
   */
  reason: z.enum([
    'conflict',
    'verify_failed',
    'base_red',
    'trouble',
    'stale',
    'updated',
    'proposed',
    'needless',
  ]),
  evidence: z.string(),
  timedOut: z.boolean().optional(),
  /** The target's head, for the agent to merge in. */
  targetHead: CommitId.optional(),
  /** With `updated` and `proposed`. */
  pull: z.object({ number: z.int(), url: z.string(), head: CommitId }).optional(),
  /** Where a proposed document would lie. */
  path: z.string().optional(),
});
export type Return = z.infer<typeof Return>;
