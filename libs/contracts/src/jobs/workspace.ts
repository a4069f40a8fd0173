import { z } from 'zod';
import { Difference, DiffId, PersonAtWork } from '../approvals.ts';
import { BindingDecision } from '../decisions.ts';
import { LeftInWorkspace, MergeIn, Verification, Workspace } from '../delivery.ts';
import { BranchName, CommitId } from '../names.ts';
import { Requirement, TaskSpec } from '../planning.ts';
import { Check, ChecksRun, Tested, TesterBrief } from '../proof.ts';
import { SessionBrief, SessionSettings } from '../sessions.ts';
import { AgentProgram, Checks, Repo } from '../settings.ts';
import { TaskSummary } from '../summary.ts';
import { Stake } from '../workspaces.ts';

/** Why an agent is being asked again, with what it needs to know. */
export const Feedback = z.object({
  reason: z.enum([
    'setup_failed',
    'failed',
    'no_change',
    'unsafe_commit',
    'ignored_files',
    'verify_failed',
    'no_failing_test',
    'review',
    'checks_failed',
    'comments',
    'conflict',
    'owner',
    'answer',
  ]),
  text: z.string(),
});
export type Feedback = z.infer<typeof Feedback>;

/** All that an agent's prompt is made from. */
export const TaskBrief = z.object({
  project: z.string(),
  task: TaskSpec,
  /** The PRD's title and summary, or empty. */
  product: z.string(),
  nonGoals: z.array(z.string()),
  assumptions: z.array(z.string()).default([]),
  /** Those of the repo's memory that bind, the oldest first. */
  lessons: z.array(z.object({ text: z.string(), source: z.string() })).default([]),
  requirements: z.array(Requirement),
  decisions: z.array(BindingDecision).default([]),
  /** The project's `CLAUDE.md`. */
  guidance: z.string(),
  dependencies: z.array(z.object({ id: z.string(), title: z.string(), summary: z.string() })),
  /** What was chosen in the design tasks that this one depends on. */
  designs: z.array(z.string()).default([]),
  notes: z.array(z.string()),
  /** What its earlier turns have said. */
  soFar: TaskSummary.default({ summary: '', caveats: [] }),
  subfolder: z.string().optional(),
  verify: z.string().optional(),
  /** Which of `task.steps` this turn is for. Null when there are none, or all are behind it. */
  step: z.int().nullable(),
  feedback: z.array(Feedback),
  /** Where it reworks a person's workspace: the settings of their session, which then hold for it. */
  settings: SessionSettings.extend({ rules: z.array(z.string()) }).optional(),
});
export type TaskBrief = z.infer<typeof TaskBrief>;

export const Permission = z.object({
  /** Stands for what the call does, so that an answer holds for that and nothing else. */
  call: z.string(),
  tool: z.string(),
  description: z.string(),
  /** Paths that a yes opens in the sandbox, for the next turn. */
  write: z.array(z.string()).optional(),
  /** In a session: the standing rules that would each allow it, the smallest first. */
  rules: z.array(z.string()).optional(),
});
export type Permission = z.infer<typeof Permission>;

export const TurnResult = z.object({
  /** `failed` is the work's fault: an error exit, a time limit, a stall. Other trouble is a `Failure`. */
  outcome: z.enum(['finished', 'failed', 'needs_permission']),
  /** The agent's last words, or why it failed: redacted, and cut to 4,000 characters beside its labelled blocks. */
  summary: z.string(),
  /** The agent's replies before that: it was called back for a conflict, or its work was then refused. */
  earlierReplies: z.array(z.string()).optional(),
  permission: Permission.optional(),
  session: z.string().optional(),
  /** No agent ran: this is the last turn's ending, whose work could not be handed in then. */
  repeated: z.boolean().optional(),
  /** All of the workspace's work, committed and bundled whatever the outcome. Null with no repo. */
  work: z
    .object({
      head: CommitId,
      /** A file on the host, outside the agent's reach; null where the repo already has `head`. */
      bundle: z.string().nullable(),
      /** Where a person works: the branch's own head. `head` may be a snapshot on top of that. */
      branchHead: CommitId.optional(),
      /** False when the tree holds nothing but its base and what was merged in for it. */
      changed: z.boolean(),
      /** The message to land it with, where the agent wrote one or a hook has judged it. */
      message: z.string().optional(),
      passedHooks: z.boolean().optional(),
      /** Nothing was committed, since the files are not what the person approved. `diff` names them. */
      unapproved: Difference.extend({ diff: DiffId }).optional(),
      /** Nothing was committed, since the person is in the middle of something there. */
      obstacle: z.string().optional(),
      ...LeftInWorkspace.shape,
    })
    .nullable(),
});
export type TurnResult = z.infer<typeof TurnResult>;

/** Everything that runs a process in a workspace. */
export const workspaceJobs = {
  RunSetup: {
    queue: 'check',
    input: z.object({
      task: z.string(),
      workspace: Workspace,
      repo: Repo,
      command: z.string(),
      /** A person may write in the workspace while it runs. */
      withPerson: z.literal(true).optional(),
      timeoutMinutes: z.number(),
    }),
    result: z.object({
      passed: z.boolean(),
      output: z.string(),
      /** It failed after the sandbox kept it from these. */
      hosts: z.array(z.string()).optional(),
    }),
  },
  RunTurn: {
    queue: 'turn',
    input: z.object({
      attempt: z.int(),
      /** Null only gathers what a person left in the workspace. */
      agent: z.object({ name: z.string(), program: AgentProgram }).nullable(),
      place: z.discriminatedUnion('kind', [
        z.object({ kind: z.literal('workspace'), workspace: Workspace, repo: Repo }),
        z.object({
          kind: z.literal('folder'),
          path: z.string(),
          readOnly: z.array(z.string()),
          hosts: z.array(z.string()).optional(),
        }),
        /** The tester's: it is cut and set up for this turn, and thrown away after it. */
        Tested.extend({ kind: z.literal('checkout'), repo: Repo, setupMinutes: z.number() }),
      ]),
      /** The project's folder, which every agent may read. */
      projectFolder: z.string().optional(),
      /**
       * Merged before the agent starts, unless already there or no longer in the repo. Conflicts
       * are left for it to resolve.
       */
      mergeIn: z.array(MergeIn),
      /** The gate has refused the commits that the workspace holds. */
      refused: z.boolean().optional(),
      person: PersonAtWork.optional(),
      brief: z.union([TaskBrief, SessionBrief, TesterBrief]),
      /** The owner's answer to the permission that ended the last turn. */
      permission: Permission.extend({
        allowed: z.boolean(),
        advice: z.string().optional(),
      }).optional(),
      timeoutMinutes: z.number(),
      stallMinutes: z.number(),
    }),
    result: TurnResult,
  },
  /** Runs in a clean checkout of its own, so that nothing uncommitted can make a tree pass. */
  Verify: {
    queue: 'check',
    input: z.object({
      task: z.string().optional(),
      /** Set by a merge queue, whose jobs belong to no project: whose granted variables to use. */
      project: z.string().optional(),
      repo: Repo,
      subject: z.discriminatedUnion('kind', [
        /** A branch as it stands; `base` if it does not exist yet. */
        z.object({ kind: z.literal('base'), branch: BranchName, base: BranchName }),
        /** If it fails and there is a `base`, that is verified too, to tell whose fault it is. */
        z.object({
          kind: z.literal('commit'),
          commit: CommitId,
          base: CommitId.nullable(),
          /** The branch that it is for, which the checks may name. */
          target: BranchName.optional(),
          /** It adds only Bloom's own documents, so in a repo with no code there is nothing to run. */
          onlyDocuments: z.boolean().optional(),
          /** If it edits the tests that `base` has, it is also verified with those. */
          withBaseTests: z.boolean().optional(),
          /** With that: it is verified as merged with this branch, since `base` has been mended there. */
          onto: BranchName.optional(),
          /** It mends a bug, so its tests are also run on `base`, where they should fail. */
          failsFirst: z.boolean().optional(),
        }),
      ]),
      checks: Checks,
      /** The result says which of these paths the checks make, edit or delete. */
      lookFor: z.array(z.string()).optional(),
    }),
    result: Verification,
  },
  /** Runs each check in a clean checkout of the target's head, after `setup`. */
  RunChecks: {
    queue: 'check',
    input: Tested.extend({
      repo: Repo,
      setupMinutes: z.number(),
      /** One that `isNew` is run several times, and on the commit where the project began too. */
      checks: z.array(Check.extend({ requirement: z.string(), isNew: z.boolean() })),
      /** Set to run the checks of the other projects that this owner's memory has for this repo and target. */
      earlier: z.object({ owner: z.string(), repo: z.string(), target: BranchName }).optional(),
    }),
    result: ChecksRun,
  },
  /** Removes the folder only if it holds nothing beyond `head`; otherwise says what it holds. */
  RemoveWorkspace: {
    queue: 'host',
    input: z.object({
      workspace: Workspace,
      head: CommitId,
      /** It has the checkout from which the workspace's env files were copied. */
      repo: Repo.optional(),
      /** Ignored files that a fresh `setup` and `verify` were seen to make. */
      built: z.array(z.string()).optional(),
    }),
    result: z.object({ kept: z.string().nullable() }),
  },
  /** Removes the folder if nothing is at stake, or by force. It leaves the branch to `TidyBranches`. */
  ArchiveWorkspace: {
    queue: 'host',
    input: z.object({
      workspace: Workspace,
      repo: Repo,
      target: BranchName,
      /** Heads whose changes have landed, perhaps by squash. */
      merged: z.array(CommitId),
      deleteBranch: z.boolean(),
      force: z.boolean(),
      confirmed: z.array(Stake).default([]),
      /** First give back the commits of its branch that the repo's branch lacks, if there are any. */
      findCommits: z.boolean().optional(),
    }),
    result: z.object({
      removed: z.boolean(),
      /** Those commits. Nothing else was done. */
      commits: TurnResult.shape.work.unwrap().optional(),
      atStake: z.array(Stake),
      /** The branch in the repo, as it was judged. Null where there is none. */
      branchHead: CommitId.nullable(),
    }),
  },
} as const;
