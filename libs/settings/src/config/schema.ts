// The comment on each key is its entry in docs/reference/settings.md.
import { isDeepStrictEqual } from 'node:util';
import {
  type AgentProgram,
  BranchName,
  Copy,
  EVERY_HOST,
  EXTERNAL,
  MergeStyle,
  ModelRole,
  parseDestination,
  ProjectSettings,
  Provider,
  QuietHours,
  SetupInputs,
} from '@bloom/contracts';
import { z } from 'zod';
import { field } from '../yaml/fields.ts';
import { GitHubRepoName } from './clone-url.ts';
import { Collaborators, Kinds, Specialists, Surfaces } from './team.ts';

export const GIT_PROTOCOLS = ['ssh', 'https'] as const;
export type GitProtocol = (typeof GIT_PROTOCOLS)[number];

/** A repo's name is also its folder under `repos/`. */
export const RepoName = field.text
  .max(100)
  .regex(
    /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}._-]*$/u,
    'Use letters, digits, dots, hyphens and underscores, as in backend',
  );

const text = field.text.optional();
const dollars = field.number(z.number().nonnegative());
const { shape } = ProjectSettings;

const VariableName = field.text.regex(
  /^[A-Za-z_]\w*$/,
  "Give a variable's name alone, such as NPM_TOKEN; its value comes from Bloom's environment",
);

const Host = field.text
  .refine(
    (text) => text === EVERY_HOST || parseDestination(text),
    "Give a host, and a port up to 65535 if it is not the web's, as in api.stripe.com, '*.example.com' or localhost:5432. '*' opens every host",
  )
  .refine(
    (text) => !isDeepStrictEqual(parseDestination(text), { host: 'localhost' }),
    'Give the port too, as in localhost:5432',
  );

export const GrantsEntry = field.mapping({
  /** Names of variables to pass on. Their values come from the environment that Bloom started in. */
  env: field.list(VariableName).default([]),
  /** Paths that may be read. */
  read: field.list(field.text).default([]),
  /** Paths that may be written. */
  write: field.list(field.text).default([]),
  /** Hosts to open, as in `api.stripe.com` or `localhost:5432`. `'*'` opens them all. */
  network: field.list(Host).optional(),
});

/** People write a path in a repo with or without `./`. */
export const CopyEntry = field
  .list(field.text.transform((entry) => entry.replace(/^(!?)\.\//, '$1/')))
  .pipe(Copy);

export const SetupInputsEntry = field
  .list(field.text.transform((entry) => entry.replace(/^\.\//, '')))
  .pipe(SetupInputs);

export const RepoEntry = field
  .mapping({
    /** Required. Letters, digits, dots, hyphens and underscores. */
    name: RepoName,
    /** Where Bloom clones it from, into `repos/`: a URL, a path, or GitHub's `owner/name`. */
    url: text,
    /**
     * In place of `url`, a checkout that stays where it is. With neither, it is one that `bloom repo
     * create` made.
     */
    path: text,
    /** The part of a monorepo that projects are about. */
    subfolder: text,
    /** The branch that changes land on, if not the default one. */
    into: field.text.pipe(BranchName).optional(),
    /** The one remote that Bloom may push to. Unset, it is the only remote, or `origin`. */
    remote: text,
    /**
     * `owner/repo`. Bloom connects each project on this repo to it and, with no `url` or `path`,
     * clones it.
     */
    github: GitHubRepoName.optional(),
    /** A shell command that readies a new checkout, such as `npm ci`. */
    setup: text,
    /**
     * The files that the result of `setup` depends on, so that Bloom can reuse it. Bloom knows the
     * usual installers'.
     */
    setup_inputs: SetupInputsEntry.optional(),
    /** A shell command that must pass before a change is merged, such as `npm test`. */
    verify: text,
    /** The ignored files that workspaces get from your checkout, in place of the usual `.env` files. */
    copy: CopyEntry.optional(),
    /** `merge` or `squash`. Unset, Bloom squashes where you sign commits or the repo has hooks. */
    merge_style: field.word(MergeStyle.options).optional(),
    /** What work on this repo may reach beyond the sandbox. */
    grants: GrantsEntry.optional(),
  })
  .refine(({ url, path }) => !(url && path), {
    error: 'Give either url, for a repo that Bloom clones, or path, for one that stays where it is',
  });
export type RepoEntry = z.output<typeof RepoEntry>;

const Repos = z.array(RepoEntry).max(100, 'A config may list at most 100 repos');

/** A string with spaces is refused, as Bloom runs no shell that would split it. */
const Argv = z
  .unknown()
  .refine((value) => typeof value !== 'string' || !/\s/.test(value.trim()), {
    error: 'Write the program and its arguments as a list, as in [sh, agent.sh]',
    abort: true,
  })
  .pipe(field.list(z.string()))
  .refine((argv) => argv.length > 0, 'Name the program to run');

const AgentEntry = field
  .mapping({
    /** Any program and its arguments, as a list. Give one of `command`, `acp` and `model`. */
    command: Argv.optional(),
    /** A program that speaks the Agent Client Protocol, as a list. */
    acp: Argv.optional(),
    /** Claude Code, with this model. */
    model: text,
    /** With `acp`, the mode to put its sessions in. */
    mode: text,
    /** With `command` or `acp`, what this agent may reach beyond the sandbox. */
    grants: GrantsEntry.optional(),
  })
  .transform(({ command, acp, model, mode, grants }, context): AgentProgram => {
    const refuse = (message: string, ...path: string[]) => {
      context.addIssue({ code: 'custom', message, path });
      return z.NEVER;
    };
    if ([command, acp, model].filter(Boolean).length !== 1) {
      return refuse('Give exactly one of command, acp, or model (for Claude Code)');
    }
    if (acp) return { kind: 'acp', argv: acp, mode, grants };
    if (mode) return refuse('Only an acp agent has a mode', 'mode');
    if (command) return { kind: 'command', argv: command, grants };
    if (grants) return refuse("Put Claude Code's grants on the repo", 'grants');
    return { kind: 'claude-code', model };
  });

const Agents = z.record(z.string(), AgentEntry).refine((agents) => !(EXTERNAL in agents), {
  error: `"${EXTERNAL}" means people and outside agents. Choose another name`,
  path: [EXTERNAL],
});

const PriceEntry = field
  .mapping({
    /** Dollars for a million input tokens. */
    input: dollars,
    /** Dollars for a million output tokens. */
    output: dollars,
    /** The same, for tokens read from the cache. The default is 0.1 times `input`. */
    cache_read: dollars.optional(),
    /** The same, for tokens written to it. The default is 1.25 times `input`. */
    cache_write: dollars.optional(),
    /** The same, for a cache that lasts an hour. The default is your `cache_write`, or else twice `input`. */
    cache_write_1h: dollars.optional(),
  })
  .transform(({ cache_read, cache_write, cache_write_1h, ...price }) => ({
    ...price,
    cacheRead: cache_read,
    cacheWrite: cache_write,
    cacheWrite1h: cache_write_1h,
  }));

/** A model's name alone keeps the project's provider. */
const RoleModel = z.preprocess(
  (value) => (typeof value === 'string' ? { model: value } : value),
  field.mapping({ provider: field.word(Provider.options).optional(), model: field.text.min(1) }),
);

const RoleModels = field.mapping(
  Object.fromEntries(ModelRole.options.map((role) => [role, RoleModel.optional()])),
);

/** Each key is the snake_case of a field of `ProjectSettings`, and keeps that field's bounds. */
export const settingKeys = {
  /** `claude-code`, `codex`, `simulator`, a name from `agents`, or `external` to leave tasks to people. */
  default_agent: field.text,
  /**
   * The agent that writes checks, or `none`. Unset, it is the default agent, unless that is a
   * `command` agent.
   */
  tester: field.text,
  /** How many agents may work in one project at once. */
  max_agents: field.number(shape.maxAgents.unwrap()),
  /** `product-owner`, `none`, or `auto`, which reviews when the project has a model. */
  review: field.word(shape.review.unwrap().options),
  /** With `manual`, a person approves each merge. */
  merge: field.word(shape.merge.unwrap().options),
  /** With `feature`, the work gathers on a branch and lands as one change. */
  deliver: field.word(shape.deliver.unwrap().options),
  /** How often an agent may try a task before Bloom asks you. */
  max_attempts: field.number(shape.maxAttempts.unwrap()),
  /** How often review may send a task back before Bloom asks you. */
  max_review_rounds: field.number(shape.maxReviewRounds.unwrap()),
  /** How many fixes a failing requirement gets before Bloom asks you. */
  max_acceptance_rounds: field.number(shape.maxAcceptanceRounds.unwrap()),
  /** How often Bloom reruns a failed `verify` on the same code. */
  verify_retries: field.number(shape.verifyRetries.unwrap()),
  /** How long `setup` and `verify` may each take. */
  verify_timeout_minutes: field.number(shape.verifyTimeoutMinutes.unwrap()),
  /** How long an agent's turn may take. */
  task_timeout_minutes: field.number(shape.taskTimeoutMinutes.unwrap()),
  /** How long an agent may print nothing. */
  stall_minutes: field.number(shape.stallMinutes.unwrap()),
  /** What one project may spend. */
  budget_usd: field.number(shape.budgetUsd.unwrap()),
  /** What all of an owner's projects may spend in a day. */
  daily_budget_usd: field.number(shape.dailyBudgetUsd.unwrap()),
  /** How many tokens one project may use of models whose price is unknown. */
  budget_tokens: field.number(shape.budgetTokens.unwrap()),
  /** Where the daily budget's day begins, as in `Europe/Paris`. The default is the system's. */
  timezone: field.text.pipe(shape.timezone.unwrap()),
  /** Whether Bloom pushes the branches that it moves. */
  push_to_remote: field.flag,
  /**
   * Whether merged workspaces and branches are deleted. Unset, Bloom's own are, and those that you
   * named stay.
   */
  auto_cleanup_merged: field.flag,
  /** The people and agents who take tasks, each as `name:role[:capacity]`. */
  collaborators: Collaborators,
  /** Reviewers who only comment, each as `role[:github-login]`. */
  specialists: Specialists,
  /** The kinds of task that wait for your sign-off, such as `design`. */
  client_approval_kinds: Kinds,
  /** What adds pictures to designs: `ux_preview` for Figma, and `asset_render` for Blender. */
  design_surfaces: Surfaces,
  /** How long a pull request with no checks waits, after a push, for some to start. */
  checks_grace_seconds: field.number(shape.checksGraceSeconds.unwrap()),
  /** Whether Bloom sends nudges and digests. `BLOOM_PROACTIVE=off` stops them regardless. */
  proactive: field.flag,
  /** When Bloom holds them back, as in `22:00-07:00`. It replaces `BLOOM_QUIET_HOURS`. */
  quiet_hours: field.text.transform((text) => text.replace(/\s*[-–]\s*/, '-')).pipe(QuietHours),
  /** How long a task may show no activity before Bloom mentions it. */
  nudge_hours: field.number(shape.nudgeHours.unwrap()),
  /** How long before Bloom warns of it, and labels its issue `status:needs-attention`. */
  attention_hours: field.number(shape.attentionHours.unwrap()),
  /** The least time between two digests of what has happened. */
  digest_hours: field.number(shape.digestHours.unwrap()),
};

export const ConfigFile = field.mapping(
  z
    .object({
      ...settingKeys,
      /** `https` (the default) or `ssh`: how Bloom clones an `owner/name`. */
      git_protocol: field.word(GIT_PROTOCOLS),
      /**
       * `anthropic`, `claude-code`, `openai-compatible`, `openclaw` or `fake`. Unset, the first of
       * the two Claude ones that is set up.
       */
      provider: field.word(Provider.options),
      /** The model of every role that has none in `models`. For Claude, the default is `claude-opus-4-8`. */
      model: field.text,
      /** A model for each role, as a name or as `{ provider, model }`. */
      models: RoleModels,
      /** The repos, as a list. Only a `bloom.config.yaml` may have it. */
      repos: Repos,
      /** Coding agents of your own, by name. */
      agents: Agents,
      /** Models' prices, by name. They add to Bloom's own table, or override it. */
      prices: z.record(z.string(), PriceEntry),
    })
    .partial().shape,
  new Map(
    [
      'setup',
      'setup_inputs',
      'verify',
      'copy',
      'grants',
      'merge_style',
      'into',
      'remote',
      'github',
      'subfolder',
    ].map((key) => [
      key,
      `It belongs to one repo, under "repos:", as in repos: [{ name: shop, path: ., ${key}: ... }].`,
    ]),
  ),
);
export type ConfigFile = z.output<typeof ConfigFile>;
