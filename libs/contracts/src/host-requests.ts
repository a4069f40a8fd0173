import { z } from 'zod';
import { OwnChange } from './api/project-diff.ts';
import { Blame, BlameQuestion } from './blame.ts';
import { Choices } from './choices.ts';
import { codeRequests } from './code.ts';
import { deadLetterRequests } from './dead-letters.ts';
import { Landed, Verification, Workspace } from './delivery.ts';
import { explanationRequests } from './explanations.ts';
import { GitHubBinding, GitHubName, SeenPull } from './github.ts';
import { BranchName, CommitId } from './names.ts';
import { paneRequests } from './pane-requests.ts';
import { ruleRequests } from './repo-rules.ts';
import { Behind } from './preflight.ts';
import { Correlation, RuntimeName, RuntimeReadiness } from './runtime.ts';
import { AgentProgram, Checks, Provider, Repo, RepoLocation, RepoSource } from './settings.ts';

/** What a host answers directly, outside the log, because it is only true now. */
export const hostRequests = {
  /** agent-runner: can it run a project with this provider and these agents? */
  Readiness: {
    input: z.object({
      /** `auto` takes the first real provider that is available, and never `fake`. */
      provider: z.union([Provider, z.literal('auto')]),
      /** Those that roles name besides. */
      others: z.array(Provider).optional(),
      agents: z.record(z.string(), AgentProgram),
      /** It is to build the demo's idea, which needs no sandbox while all of it is simulated. */
      isDemo: z.boolean().optional(),
      /** Whose stored model key counts. */
      holder: z.object({ account: z.string(), project: z.string().optional() }).optional(),
    }),
    result: z.object({
      provider: Provider.nullable(),
      /** Where `provider` is null: what is missing, and how to set it up or restart Bloom with it. */
      providerProblem: z.string().nullable(),
      /** Each names a missing program or sign-in and its remedy, or a missing sandbox. */
      problems: z.array(z.string()),
      warnings: z.array(z.string()),
      runtime: RuntimeName.optional(),
    }),
  },
  /**
   * agent-runner: runs `setup` and `verify` on a repo's target, for no project. It answers null after
   * a while, and goes on for as long as it is asked again under the same `id`.
   */
  Preflight: {
    input: z.object({ id: z.string(), repo: Repo, checks: Checks }),
    result: z
      .object({
        setup: z.string().nullable(),
        verify: z.string().nullable(),
        /** Those of the two that nothing configured, and that Bloom took from the repo's files. */
        guessed: z.array(z.string()),
        /** Those of the guessed that came from the repo's memory instead. ingress knows which. */
        remembered: z.array(z.string()).optional(),
        sandboxed: z.boolean(),
        /** Null where there was no command to run. */
        verification: Verification.nullable(),
      })
      .nullable(),
  },
  /** agent-runner: could it execute nodes on the OpenClaw gateway? Calls no model. */
  RuntimeReadiness: { input: z.object({}), result: RuntimeReadiness },
  /** agent-runner: a project's calls to the gateway, oldest first. */
  RuntimeCalls: { input: z.object({ project: z.string() }), result: z.array(Correlation) },
  /** git-worker: the first of `revisions` that exists. Null in a repo with no such commit. */
  ResolveRevision: {
    input: z.object({
      repo: Repo,
      revisions: z.array(z.union([CommitId, BranchName])),
      /** With a project's, GitHub's branches are fetched first, by its credential. */
      aggregate: z.string().optional(),
    }),
    /** `empty`: the tree holds no more than documents, a licence and dotfiles. */
    result: z
      .object({ commit: CommitId, tree: CommitId, empty: z.boolean(), parent: CommitId.optional() })
      .nullable(),
  },
  /** git-worker: the branches that are not Bloom's own, by their newest commits. */
  ListBranches: {
    input: z.object({ repo: Repo }),
    result: z.object({ branches: z.array(z.string()) }),
  },
  /** git-worker: a fresh workspace at `commit`, replacing any of this id. The caller removes it. */
  CutCheckout: {
    input: z.object({
      id: z.string().regex(/^[\w-]+$/),
      repo: Repo,
      commit: CommitId,
      /** The branch that `commit` is for, then the one that this starts from if it does not exist. */
      targets: z.array(BranchName).optional(),
      /** The commit of that branch on which `commit` was built, where it is known. */
      base: CommitId.nullish(),
    }),
    result: Workspace,
  },
  /** git-worker: takes what a later checkout can use out of `<BIN>/<binned>/files`, which is being deleted. */
  KeepFiles: {
    input: z.object({ reusableAs: z.uuid(), binned: z.uuid() }),
    result: z.object({}),
  },
  /** git-worker: what would still hold a workspace's commits, and the owner's own checkout. */
  FindHolders: {
    input: z.object({ repo: Repo, branch: BranchName, target: BranchName, aggregate: z.string() }),
    result: z.object({
      branchHead: CommitId.nullable(),
      /** The saved files that restoring from the branch would put back. */
      snapshot: CommitId.optional(),
      target: CommitId.nullable(),
      /** What every other branch and tag points to. */
      others: z.array(CommitId),
      checkout: z.string().nullable(),
    }),
  },
  /** git-worker: checks permissions, reads the branch's rules, and makes the labels and the webhook. */
  ConnectGitHub: {
    input: z.object({
      name: GitHubName,
      /** Whose credential is used. `project` is unset before there is one. */
      account: z.string(),
      project: z.string().optional(),
      /** Unset: the default branch. */
      branch: BranchName.optional(),
      /** The repo's checkout, if it has one, whose git settings say how commits are signed. */
      path: z.string().optional(),
      webhook: z.object({ url: z.string(), secret: z.string() }).nullable(),
    }),
    result: z.object({
      binding: GitHubBinding,
      cloneUrl: z.string(),
      warnings: z.array(z.string()),
    }),
  },
  /** git-worker: each branch's pull request, as GitHub has it now. */
  FindPulls: {
    input: z.object({
      project: z.string(),
      name: GitHubName,
      /** `offered`: the one that Bloom opened for its work, perhaps from a branch of another name. */
      branches: z.array(z.object({ branch: BranchName, offered: z.int().nullable() })),
    }),
    result: z.array(
      SeenPull.pick({ number: true, url: true, state: true, draft: true })
        .extend({ checks: z.array(SeenPull.shape.checks.element.omit({ output: true })) })
        .nullable(),
    ),
  },
  /** git-worker: where a repo is and what its config says, or a failure that says why it will not do. */
  InspectRepo: {
    input: z.object({
      repo: RepoSource,
      /** Whose credential reaches it. */
      account: z.string(),
      /** A root to read in place of the repo's own file. */
      root: z.string().optional(),
    }),
    result: z.object({
      /** With its real path, and the subfolder that the given path implied. */
      repo: RepoSource,
      /** For a repo on the machine. */
      location: RepoLocation.optional(),
      behind: Behind.nullish(),
      /** The bloom.config.yaml that holds for it, if one does. */
      config: z
        .object({
          file: z.string(),
          choices: Choices,
          entry: RepoSource.optional(),
          /** It lies on Bloom's machine. Any other is the word of whoever can push to the repo. */
          local: z.boolean(),
        })
        .nullable(),
      warnings: z.array(z.string()),
    }),
  },
  /** git-worker: the commits that wrote a file's lines, and those that landed them. */
  Blame: { input: BlameQuestion, result: Blame },
  /** git-worker: the messages of those of these commits that the repo has. */
  ReadMessages: {
    input: z.object({ project: z.string(), repo: Repo, commits: z.array(CommitId).min(1) }),
    result: z.array(z.object({ commit: CommitId, message: z.string() })),
  },
  /** git-worker: what these landings, oldest first, and a feature's branch change together. */
  DiffProject: {
    input: z.object({
      project: z.string(),
      repo: Repo,
      landings: z.array(Landed),
      feature: z.object({ branch: BranchName, target: BranchName }).optional(),
    }),
    result: OwnChange,
  },
  ...codeRequests,
  ...ruleRequests,
  ...paneRequests,
  ...deadLetterRequests,
  ...explanationRequests,
} as const;

export type HostRequest = keyof typeof hostRequests;
export type HostInput<R extends HostRequest> = z.infer<(typeof hostRequests)[R]['input']>;
export type HostResult<R extends HostRequest> = z.infer<(typeof hostRequests)[R]['result']>;
