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
  env: field.list(VariableName).default([]),
  read: field.list(field.text).default([]),
  write: field.list(field.text).default([]),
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
    name: RepoName,
    url: text,
    path: text,
    subfolder: text,
    into: field.text.pipe(BranchName).optional(),
    remote: text,
    github: GitHubRepoName.optional(),
    setup: text,
    setup_inputs: SetupInputsEntry.optional(),
    verify: text,
    copy: CopyEntry.optional(),
    merge_style: field.word(MergeStyle.options).optional(),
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
    command: Argv.optional(),
    acp: Argv.optional(),
    model: text,
    mode: text,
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
    input: dollars,
    output: dollars,
    cache_read: dollars.optional(),
    cache_write: dollars.optional(),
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
  default_agent: field.text,
  tester: field.text,
  max_agents: field.number(shape.maxAgents.unwrap()),
  review: field.word(shape.review.unwrap().options),
  merge: field.word(shape.merge.unwrap().options),
  deliver: field.word(shape.deliver.unwrap().options),
  max_attempts: field.number(shape.maxAttempts.unwrap()),
  max_review_rounds: field.number(shape.maxReviewRounds.unwrap()),
  max_acceptance_rounds: field.number(shape.maxAcceptanceRounds.unwrap()),
  verify_retries: field.number(shape.verifyRetries.unwrap()),
  verify_timeout_minutes: field.number(shape.verifyTimeoutMinutes.unwrap()),
  task_timeout_minutes: field.number(shape.taskTimeoutMinutes.unwrap()),
  stall_minutes: field.number(shape.stallMinutes.unwrap()),
  budget_usd: field.number(shape.budgetUsd.unwrap()),
  daily_budget_usd: field.number(shape.dailyBudgetUsd.unwrap()),
  budget_tokens: field.number(shape.budgetTokens.unwrap()),
  timezone: field.text.pipe(shape.timezone.unwrap()),
  push_to_remote: field.flag,
  auto_cleanup_merged: field.flag,
  collaborators: Collaborators,
  specialists: Specialists,
  client_approval_kinds: Kinds,
  design_surfaces: Surfaces,
  checks_grace_seconds: field.number(shape.checksGraceSeconds.unwrap()),
  proactive: field.flag,
  quiet_hours: field.text.transform((text) => text.replace(/\s*[-–]\s*/, '-')).pipe(QuietHours),
  nudge_hours: field.number(shape.nudgeHours.unwrap()),
  attention_hours: field.number(shape.attentionHours.unwrap()),
  digest_hours: field.number(shape.digestHours.unwrap()),
};

export const ConfigFile = field.mapping(
  z
    .object({
      ...settingKeys,
      git_protocol: field.word(GIT_PROTOCOLS),
      provider: field.word(Provider.options),
      model: field.text,
      models: RoleModels,
      repos: Repos,
      agents: Agents,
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
