import { z } from 'zod';
import { Fence, IssueState, Link, Post } from '../github.ts';
import { BranchName, CommitId } from '../names.ts';
import { Repo } from '../settings.ts';

/** `key` goes in a marker, by which a repeated job finds what it made. */
const draft = { key: z.string(), title: z.string(), body: z.string() };

/** Each brings GitHub to a stated end, so it may be repeated. `repo.github` is always set. */
export const gitHubJobs = {
  SyncMilestone: {
    queue: 'git',
    input: z.object({ repo: Repo, ...draft, closed: z.boolean(), signature: z.string() }),
    result: z.object({ milestone: Link, signature: z.string() }),
  },
  /** Everything that a task has on GitHub but its code. */
  SyncIssue: {
    queue: 'git',
    input: z.object({
      repo: Repo,
      number: z.int().optional(),
      /** Null for an issue that a person wrote, or whose text is up to date. */
      draft: z
        .object({ ...draft, milestone: z.int().optional(), blockedBy: z.array(z.int()) })
        .nullable(),
      /** Each family's one label, or null for none. Unset leaves that family alone. */
      labels: z.object({
        type: z.string().optional(),
        status: z.string().optional(),
        eng: z.string().nullable().optional(),
      }),
      assign: z.object({ add: z.array(z.string()), remove: z.array(z.string()) }),
      /** Set only when Bloom means to change it, so that a person's closing stands. */
      state: IssueState.optional(),
      posts: z.array(Post),
      pull: z
        .object({ number: z.int(), reviewers: z.array(z.string()), close: z.boolean() })
        .nullable(),
      /** Given back as it came. */
      synced: z.record(z.string(), z.string()),
    }),
    result: z.object({
      issue: Link,
      synced: z.record(z.string(), z.string()),
      /** The keys of `posts`. */
      posted: z.array(z.string()),
    }),
  },
  /** Pushes `head` to `branch` on GitHub, and opens its one pull request. */
  PublishWork: {
    queue: 'git',
    input: z.object({
      repo: Repo,
      branch: BranchName,
      head: CommitId,
      /** The branch that `head` was made on. A workspace's is not named after the issue. */
      madeOn: BranchName.optional(),
      /** The branch that `head` has landed on already, and is now taken on from. */
      from: BranchName.optional(),
      /** Bloom's own last push, which alone may be replaced without being held by `head`. */
      replaces: CommitId.nullable(),
      /** Made on GitHub from `base` if it is not there. */
      target: BranchName,
      base: BranchName,
      ...draft,
      closes: z.int(),
      /** The pull request that Bloom holds for open. If it has just been closed, no other is made. */
      number: z.int().optional(),
    }),
    result: z.discriminatedUnion('outcome', [
      z.object({
        outcome: z.literal('published'),
        pull: Link,
        head: CommitId,
        /** The head that was asked for, where a squash of it was pushed in its place. */
        carries: CommitId.optional(),
      }),
      /** The branch has someone's commits that `head` lacks. The repo now holds `theirs`. */
      z.object({ outcome: z.literal('diverged'), theirs: CommitId }),
      /** The target, now at `tip`, has dropped commits that `head` holds. Nothing was pushed. */
      z.object({ outcome: z.literal('rewritten'), tip: CommitId }),
    ]),
  },
  /** Merges `target` into Bloom's own pull request, at `head`. Null where there was nothing to push. */
  UpdatePull: {
    queue: 'git',
    input: z.object({ repo: Repo, pull: z.int(), head: CommitId, target: BranchName }),
    result: z.object({ head: CommitId.nullable() }),
  },
  /**
   * A probe. It reports `NoteGitHub`, with `issues` and `pulls` among what it read, whatever became
   * of them, or else `NoteGitHubUnread`.
   */
  ReadGitHub: {
    queue: 'git',
    input: z.object({
      repo: Repo,
      issues: z.array(z.int()),
      pulls: z.array(z.int()),
      fence: Fence,
    }),
    result: z.object({}),
  },
} as const;
