import { z } from 'zod';
import { MergeIn, Workspace } from './delivery.ts';
import { BranchName, CommitId } from './names.ts';
import { Repo } from './settings.ts';

export const HookName = z.enum(['pre-commit', 'commit-msg']);
export type HookName = z.infer<typeof HookName>;

export const StagedHook = z.object({
  /** Its command line, to run from the top of the checkout. */
  argv: z.array(z.string()),
  /** The file by which the owner knows it. */
  source: z.string(),
  /** False where the repo only declares it, so that the owner's own commits go without it. */
  isInstalled: z.boolean(),
});
export type StagedHook = z.infer<typeof StagedHook>;

/** Where a checkout gets hooks that no commit holds. `setup` may write over `.git/hooks`. */
export const COPIED_HOOKS = '.git/bloom-hooks';

/** A throwaway checkout of the target, in which the whole of some work is staged. */
export const StagedWork = z.object({
  checkout: Workspace,
  hooks: z.partialRecord(HookName, StagedHook),
  /** Hooks and their settings that the work changes. The checkout has the target's instead. */
  restored: z.array(z.string()),
  /** Whom the commit that lands will name. */
  author: z.object({ name: z.string(), email: z.string() }),
});
export type StagedWork = z.infer<typeof StagedWork>;

/** What agent-runner asks git-worker, so that a turn follows its repo's rules. */
export const ruleRequests = {
  ReadRules: {
    input: z.object({
      repo: Repo,
      workspace: Workspace,
      merging: z.array(MergeIn),
      /** Heads of the workspace that have landed. */
      landed: z.array(CommitId).optional(),
    }),
    result: z.object({
      /** The commits that `merging` comes to. What the repo no longer has is left out. */
      merges: z.array(z.object({ name: z.string(), commit: CommitId })),
      /** Where the target has dropped commits that the work holds: its head, and the merge that stands for it. */
      rewritten: z.object({ commit: CommitId, tip: CommitId }).optional(),
      /** The owner's own ignore patterns, between two marker lines. */
      excludes: z.string(),
      /** Squashes that bear on `merging`, each with a commit that has its work as a second parent. */
      squashes: z.array(z.tuple([CommitId, CommitId])),
      /** The branches that the work may be compared with, each with its head. */
      targets: z.array(z.tuple([z.string(), CommitId])).optional(),
    }),
  },
  /** Finds what a change does to the tests, and to the scripts that `verify` calls. */
  RestoreTests: {
    input: z.object({
      repo: Repo,
      commit: CommitId,
      base: CommitId,
      verify: z.string(),
      /** The change is first merged with this branch, which is then its base. */
      onto: BranchName.optional(),
    }),
    result: z.object({
      commit: CommitId,
      base: CommitId,
      /** The first 200 of the `count` files that it edits, deletes, or adds to stop tests. */
      files: z.array(z.string()),
      count: z.int(),
      /** Commits with the base's versions of them. Of each list, one must pass. No ref holds them. */
      trials: z.array(z.array(CommitId)),
    }),
  },
  /** Null where the target has no hooks, or the work adds nothing. The caller removes the checkout. */
  StageWork: {
    input: z.object({
      id: z.string().regex(/^[\w-]+$/),
      repo: Repo,
      workspace: Workspace,
      work: z.object({ head: CommitId, bundle: z.string().nullable() }),
    }),
    result: StagedWork.nullable(),
  },
} as const;
