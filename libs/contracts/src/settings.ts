import { z } from 'zod';
import { GitHubBinding, GitHubName } from './github.ts';
import { BranchName } from './names.ts';
import { RuntimeName } from './runtime.ts';
import { Collaborator, Specialist, SpecialistRole } from './team.ts';

export const Provider = z.enum([
  'anthropic',
  'claude-code',
  'openai-compatible',
  'openclaw',
  'fake',
]);
export type Provider = z.infer<typeof Provider>;

export const DEFAULT_MODEL = 'claude-opus-4-8';

/** Holds no key: keys stay in agent-runner's environment. */
export const ModelChoice = z.object({ provider: Provider, model: z.string().min(1) });
export type ModelChoice = z.infer<typeof ModelChoice>;

/** As `openclaw`'s model, leaves the choice to the gateway. */
export const GATEWAY_MODEL = 'default';

/** The model where none is named. OpenAI-compatible servers have no model in common. */
export const DEFAULT_MODELS: Record<Provider, string | undefined> = {
  anthropic: DEFAULT_MODEL,
  'claude-code': DEFAULT_MODEL,
  'openai-compatible': undefined,
  openclaw: GATEWAY_MODEL,
  fake: 'fake',
};

export const NO_MODEL_NAME =
  'The openai-compatible provider has no default model. Name one in BLOOM_LLM_MODEL, or as `model` in the config.';

export const ModelRole = z.enum([
  'product-owner',
  'reviewer',
  ...SpecialistRole.options,
  'designer',
]);
export type ModelRole = z.infer<typeof ModelRole>;

const Argv = z.array(z.string()).min(1);

/** What the owner lets through the sandbox: variables by name, paths and hosts. */
export const Grants = z.object({
  env: z.array(z.string()).default([]),
  read: z.array(z.string()).default([]),
  write: z.array(z.string()).default([]),
  network: z.array(z.string()).optional(),
});
export type Grants = z.infer<typeof Grants>;

export const AgentProgram = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('claude-code'), model: z.string().optional() }),
  z.object({ kind: z.literal('simulator') }),
  z.object({ kind: z.literal('command'), argv: Argv, grants: Grants.optional() }),
  z.object({
    kind: z.literal('acp'),
    argv: Argv,
    mode: z.string().optional(),
    grants: Grants.optional(),
  }),
]);
export type AgentProgram = z.infer<typeof AgentProgram>;

export const BUILT_IN_AGENTS: Record<string, AgentProgram> = {
  'claude-code': { kind: 'claude-code' },
  codex: { kind: 'acp', argv: ['codex-acp'] },
  simulator: { kind: 'simulator' },
};

/** As `defaultAgent`, leaves tasks to people and outside agents. */
export const EXTERNAL = 'external';

/** Dollars per million tokens. */
export const Price = z.object({
  input: z.number().nonnegative(),
  output: z.number().nonnegative(),
  cacheRead: z.number().nonnegative().optional(),
  cacheWrite: z.number().nonnegative().optional(),
  cacheWrite1h: z.number().nonnegative().optional(),
});
export type Price = z.infer<typeof Price>;

/** `ux_preview` is Figma, and `asset_render` is Blender. */
export const Surface = z.enum(['ux_preview', 'asset_render']);
export type Surface = z.infer<typeof Surface>;

/** It may run across midnight. */
export const QuietHours = z
  .string()
  .regex(/^([01]?\d|2[0-3]):[0-5]\d-([01]?\d|2[0-3]):[0-5]\d$/, 'Write it as 22:00-07:00');

/** The settings in force for one project. They are recorded on it, whatever the server's are. */
export const ProjectSettings = z.object({
  model: ModelChoice.nullable().default(null),
  /** The roles that do not use `model`. One that names no provider keeps `model`'s. */
  models: z.partialRecord(ModelRole, ModelChoice.partial({ provider: true })).default({}),
  /** Unset in a request, it is agent-runner's. */
  runtime: RuntimeName.optional(),
  defaultAgent: z.string().default('claude-code'),
  agents: z.record(z.string(), AgentProgram).default({}),
  /** An agent's name, or `none`. Unset: the default agent, unless that is a `command` agent. */
  tester: z.string().optional(),
  maxAgents: z.int().positive().default(4),
  review: z.enum(['auto', 'product-owner', 'none']).default('auto'),
  merge: z.enum(['auto', 'manual']).default('auto'),
  /** Land each task as it is ready, or gather them all on a branch and land that as one change. */
  deliver: z.enum(['tasks', 'feature']).default('tasks'),
  maxAttempts: z.int().positive().default(3),
  maxReviewRounds: z.int().positive().default(3),
  maxAcceptanceRounds: z.int().positive().default(3),
  verifyRetries: z.int().nonnegative().default(1),
  verifyTimeoutMinutes: z.number().positive().default(30),
  taskTimeoutMinutes: z.number().positive().default(60),
  stallMinutes: z.number().positive().default(20),
  budgetUsd: z.number().nonnegative().default(50),
  dailyBudgetUsd: z.number().nonnegative().default(200),
  /** Caps the tokens of models whose price is unknown. */
  budgetTokens: z.int().nonnegative().default(20_000_000),
  prices: z.record(z.string(), Price).default({}),
  /** Where the daily budget's day begins. */
  timezone: z.string().refine(isTimeZone, 'Use a name such as Europe/Paris').default('UTC'),
  /** `--yes`: the Product Owner assumes what it would ask, and its drafts count as approved. */
  autoApprove: z.boolean().default(false),
  pushToRemote: z.boolean().default(false),
  /** Unset: merged workspaces and Bloom's own branches go, and branches that people named stay. */
  autoCleanupMerged: z.boolean().optional(),
  collaborators: z.array(Collaborator).max(100).default([]),
  specialists: z.array(Specialist).max(3).default([]),
  /** Tasks of these kinds wait for a sign-off once review has approved them. */
  clientApprovalKinds: z.array(z.string().min(1).max(100)).max(50).default([]),
  designSurfaces: z.array(Surface).default([]),
  /** How long after a push a pull request with no checks is taken to have none coming. */
  checksGraceSeconds: z.number().nonnegative().default(60),
  /** Unset, these two are the server's. */
  proactive: z.boolean().optional(),
  quietHours: QuietHours.optional(),
  /** How long a task may show no activity before a nudge, and before it needs attention. */
  nudgeHours: z.number().positive().default(4),
  attentionHours: z.number().positive().default(24),
  /** The least time between two digests. */
  digestHours: z.number().positive().default(4),
});
export type ProjectSettings = z.infer<typeof ProjectSettings>;

function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}

/** A project on `fake` is a simulation that costs nothing, so no role leaves it. */
export function modelFor({ model, models }: ProjectSettings, role: ModelRole): ModelChoice | null {
  const own = models[role];
  if (!model || !own || model.provider === 'fake') return model;
  return { provider: own.provider ?? model.provider, model: own.model };
}

export const agentNames = ({ agents }: ProjectSettings) =>
  Object.keys({ ...BUILT_IN_AGENTS, ...agents });

/** The program behind an agent's name, if it has one. */
export function programOf(settings: ProjectSettings, name: string): AgentProgram | undefined {
  const table = [settings.agents, BUILT_IN_AGENTS].find((agents) => Object.hasOwn(agents, name));
  return table?.[name];
}

/** As `tester`, leaves requirements to the owner's own checks. */
export const NO_TESTER = 'none';

/** The agent that writes checks, if one does. A script written for tasks would not know how. */
export function testerOf(settings: ProjectSettings) {
  const { tester, defaultAgent } = settings;
  const name = tester ?? defaultAgent;
  const program = name === NO_TESTER ? undefined : programOf(settings, name);
  return program && (tester ?? program.kind !== 'command') ? { name, program } : undefined;
}

/** Those that a project from an idea uses. */
export const usualAgents = (settings: ProjectSettings) => [
  ...new Set([settings.defaultAgent, testerOf(settings)?.name ?? settings.defaultAgent]),
];

export const MergeStyle = z.enum(['merge', 'squash']);
export type MergeStyle = z.infer<typeof MergeStyle>;

/** Patterns as in a `.gitignore`, which choose the ignored files that workspaces get. */
export const Copy = z
  .array(
    z
      .string()
      .max(500)
      .regex(/^!?[^\s!#~][^\n\r\0]*$/, "Give a file's name, or its path from the repo's top")
      .refine(
        (entry) => !/(^|\/)\.\.?(\/|$)/.test(entry),
        'Give a path inside the repo with no "." or "..", as in config/dev.key',
      ),
  )
  .max(100, 'Give at most 100 entries. One with a * can stand for many files');

/** Paths and globs from the repo's top. A folder stands for all that is in it. */
export const SetupInputs = z
  .array(
    z
      .string()
      .max(500)
      .refine(
        (entry) => /^[^\s!/~][^\n\r\0]*$/.test(entry) && !/(^|\/)\.\.?(\/|$)/.test(entry),
        `Give a path from the repo's top, with no "!" or "..", as in package.json or packages/*/package.json`,
      ),
  )
  .max(100, 'Give at most 100 entries. One with a * can stand for many files');

const repoSettings = {
  name: z.string().min(1).max(200),
  /** `--path`: the part of a monorepo that the project is about. */
  subfolder: z.string().optional(),
  /** `--into`: where changes land, when it is not the default branch. */
  into: BranchName.optional(),
  setup: z.string().optional(),
  /** The files that the result of `setup` depends on. Bloom knows those of the usual installers. */
  setupInputs: SetupInputs.optional(),
  verify: z.string().optional(),
  /** Unset: the env files for development and tests. Empty: none. */
  copy: Copy.optional(),
  grants: Grants.optional(),
  /** The one remote that Bloom may push to. Unset: the only remote, or `origin`. */
  remote: z.string().optional(),
  /** Unset: `squash` where the owner signs commits or the repo has hooks, and otherwise `merge`. */
  mergeStyle: MergeStyle.optional(),
};

/** A repo as it is asked for. With neither `path` nor `url`, Bloom makes a new one. */
export const RepoSource = z.object({
  ...repoSettings,
  path: z.string().optional(),
  url: z.string().optional(),
  /** Connects it to this repo on GitHub, as `bloom github connect` does. */
  github: GitHubName.optional(),
});
export type RepoSource = z.infer<typeof RepoSource>;

/** All that any host needs to make its own clone of a repo. */
export const SharedRepo = z.object({
  url: z.string(),
  /** Whose credential reaches it, where it is this repo on GitHub. */
  project: z.string(),
  github: GitHubName.optional(),
});
export type SharedRepo = z.infer<typeof SharedRepo>;

/** What git-worker found when it opened a repo. */
export const RepoLocation = z.object({
  /** The real path of the main checkout, or of the bare repo: the same from any of its worktrees. */
  path: z.string(),
  defaultBranch: BranchName,
  host: z.string(),
  delivery: z.enum(['git', 'github']),
  /** False spares it the comparison of its branches with their upstreams. */
  hasRemote: z.boolean().optional(),
  /** The hosts that the owner has opened for every project on it. */
  network: z.array(z.string()).optional(),
  /** Set with several hosts. Its branches are then the remote's, and `host` is `any`. */
  shared: SharedRepo.optional(),
});
export type RepoLocation = z.infer<typeof RepoLocation>;

/** Where `delivery` is `github`, its targets are GitHub's branches and not the local ones. */
export const Repo = z.object({
  ...repoSettings,
  ...RepoLocation.shape,
  github: GitHubBinding.optional(),
});
export type Repo = z.infer<typeof Repo>;

/** How a tree is proved. Always the owner's words, never read from the branch under test. */
export const Checks = z.object({
  setup: z.string().optional(),
  verify: z.string(),
  retries: z.int(),
  timeoutMinutes: z.number(),
});
export type Checks = z.infer<typeof Checks>;
