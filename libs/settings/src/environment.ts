import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import {
  channelVariables,
  httpUrl,
  McpRole,
  port,
  Provider,
  QuietHours,
  RuntimeName,
  secret,
} from '@bloom/contracts';
import { z } from 'zod';
import { accessProblems, accessVariables, completeAccess } from './access.ts';
import { boundsVariables } from './bounds.ts';
import { Collaborators, Kinds, Specialists, Surfaces } from './config/team.ts';
import { assignEndpoint } from './endpoint.ts';
import { upkeepVariables } from './upkeep.ts';
import { natsVariables } from './nats.ts';
import { telemetryVariables } from './telemetry.ts';

const COUNT = 'Give a whole number above 0';
const count = z.coerce.number(COUNT).int(COUNT).positive(COUNT);

/** The comment on each variable is its entry in docs/reference/settings.md. */
const Variables = z.object({
  /** Where Bloom keeps its data and your own settings. The default is `~/.bloom`. */
  BLOOM_HOME: z
    .string()
    .default(() => join(homedir(), '.bloom'))
    .transform((path) => resolve(path)),
  /** The one public port. 0 picks a free one. */
  BLOOM_PORT: port.default(7420),
  /** The address that Bloom listens on. */
  BLOOM_HOST: z.string().default('127.0.0.1'),
  /** The address at which people and webhooks reach Bloom from outside. */
  BLOOM_PUBLIC_URL: httpUrl.optional(),
  /** The address at which agents reach any replica of ingress, such as a load balancer's. */
  BLOOM_INGRESS_URL: httpUrl.optional(),
  /** How long `bloom serve` lets running work finish after SIGTERM. */
  BLOOM_DRAIN_SECONDS: z.coerce
    .number('Give a number of seconds, from 0 to 86400')
    .min(0)
    .max(86_400)
    .optional(),
  /** Points commands at another Bloom, in place of the local one. */
  BLOOM_URL: httpUrl.optional(),
  /** The token that commands send. `bloom serve ingress` accepts its value as the operator's. */
  BLOOM_TOKEN: z.string().optional(),
  /** `debug`, `info`, `warn`, `error` or `silent`. With `debug`, a command's error shows its stack. */
  BLOOM_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),

  /** The MCP socket, in place of `mcp.sock` in `BLOOM_HOME`. `bloom serve ingress` opens none without it. */
  BLOOM_BRIDGE_SOCKET: z
    .string()
    .transform((path) => resolve(path))
    .optional(),
  /**
   * The token that `bloom mcp` uses. Unset, it asks the local Bloom for yours or, with `BLOOM_URL`,
   * uses `BLOOM_TOKEN`.
   */
  BLOOM_BRIDGE_TOKEN: secret,
  /** `owner` or `agent`. `bloom mcp` refuses a token that has the other role. */
  BLOOM_BRIDGE_ROLE: McpRole.optional(),

  ...natsVariables,
  /** A PostgreSQL database of Bloom's own for the read models, in place of PGlite. */
  BLOOM_DATABASE_URL: secret,
  /** Names the disk that an agent-runner and a git-worker share. Each host needs its own name. */
  BLOOM_HOST_ID: z
    .string()
    .regex(/^(?!any$)[\w-]+$/, 'Use letters, digits and hyphens, and not "any"')
    .default('local'),
  /** Spreads workspaces over hosts. Set it on every agent-runner, git-worker and orchestrator. */
  BLOOM_SEVERAL_HOSTS: z.stringbool({ error: 'Use on or off' }).default(false),
  /** How long a host may be silent before the orchestrator moves its workspaces. */
  BLOOM_HOST_LOST_MINUTES: z.coerce
    .number({ error: 'Give a number of minutes, at least 0.2' })
    .min(0.2)
    .default(10),

  /** Overrides the key `provider`. */
  BLOOM_LLM_PROVIDER: Provider.optional(),
  /** Overrides the key `model`. */
  BLOOM_LLM_MODEL: z.string().optional(),
  /**
   * The address of the provider that `BLOOM_LLM_PROVIDER` names. With none named, it is
   * `anthropic`'s, and also `openai-compatible`'s unless `OPENAI_BASE_URL` is set.
   */
  BLOOM_LLM_BASE_URL: httpUrl.optional(),
  /** The key for that address. */
  BLOOM_LLM_API_KEY: secret,
  /** Set by a command that starts Bloom: the provider that the two variables above belong to. */
  BLOOM_LLM_ENDPOINT_OF: Provider.optional(),
  /** How many tools the Product Owner or a reviewer may call in one job, before it must answer. */
  BLOOM_LLM_MAX_TOOL_CALLS: count.default(60),
  /** How large one job's conversation may grow. With the reply, the default fits a context of 200,000. */
  BLOOM_LLM_MAX_JOB_TOKENS: count.default(150_000),
  /** Pays for the `anthropic` provider and for Claude Code. */
  ANTHROPIC_API_KEY: secret,
  /** Pays for Claude Code through a gateway, at `ANTHROPIC_BASE_URL`. */
  ANTHROPIC_AUTH_TOKEN: secret,
  /** Another address for Anthropic's API. */
  ANTHROPIC_BASE_URL: httpUrl.optional(),
  /** Pays for the `openai-compatible` provider and for Codex. */
  OPENAI_API_KEY: secret,
  /** The address of the `openai-compatible` provider. */
  OPENAI_BASE_URL: httpUrl.optional(),
  /** The gateway's `gateway.auth.token`. It controls the whole gateway, so give it to agent-runner alone. */
  OPENCLAW_GATEWAY_TOKEN: secret,
  /** The OpenClaw gateway's address. The default is `http://127.0.0.1:18789`. */
  OPENCLAW_GATEWAY_URL: httpUrl.optional(),
  /** `openclaw_pilot` has the OpenClaw gateway run two nodes of the lifecycle. */
  BLOOM_ORCHESTRATION_RUNTIME: RuntimeName.default('builtin'),
  /** Limits the pilot to `track_progress` or `prd_authoring`. Unset, it runs both. */
  BLOOM_OPENCLAW_NODES: z
    .string()
    .transform((list) => list.split(/[\s,]+/).filter(Boolean))
    .optional(),
  /** Where Claude Code keeps its sign-in and your own `CLAUDE.md`, if not in `~/.claude`. */
  CLAUDE_CONFIG_DIR: z.string().optional(),
  /** A subscription's token. Bloom gives it to Claude Code and to nothing else. */
  CLAUDE_CODE_OAUTH_TOKEN: secret,
  /** With `1`, Amazon Bedrock pays for Claude Code. */
  CLAUDE_CODE_USE_BEDROCK: z.stringbool({ error: 'Use 1 or 0' }).optional(),
  /** With `1`, Google Vertex AI pays for Claude Code. */
  CLAUDE_CODE_USE_VERTEX: z.stringbool({ error: 'Use 1 or 0' }).optional(),
  /** Overrides the key `default_agent`. */
  BLOOM_ENGINEER: z.string().optional(),
  /** Overrides the key `timezone`. */
  BLOOM_TIMEZONE: z.string().optional(),
  /** Overrides the key `collaborators`. Put commas between entries. */
  BLOOM_COLLABORATORS: Collaborators.optional(),
  /** Overrides the key `specialists`. Put commas between entries. */
  BLOOM_SPECIALIST_REVIEWERS: Specialists.optional(),
  /** Overrides the key `client_approval_kinds`. */
  BLOOM_CLIENT_APPROVAL_KINDS: Kinds.optional(),
  /** Overrides the key `design_surfaces`. */
  BLOOM_DESIGN_SURFACES: Surfaces.optional(),
  /**
   * Set by a command that starts Bloom: that shell's overrides as a query string, so that they reach
   * no later command.
   */
  BLOOM_STARTED_WITH: z
    .string()
    .transform((query) => Object.fromEntries(new URLSearchParams(query)))
    .optional(),

  /** For GitHub Enterprise, an address such as `https://git.example.com/api/v3`. */
  BLOOM_GITHUB_API_URL: httpUrl.default('https://api.github.com'),
  /** A token of an account with write access. To add the webhook, it must be an administrator's. */
  BLOOM_GITHUB_TOKEN: secret,
  /** In place of a token, the id of a GitHub App that is installed on the repo. */
  BLOOM_GITHUB_APP_ID: z.string().trim().optional(),
  /** The text of that App's `.pem` file. */
  BLOOM_GITHUB_PRIVATE_KEY: z.string().optional(),
  /** With this and `BLOOM_PUBLIC_URL`, connecting one of the operator's projects adds a webhook. */
  BLOOM_GITHUB_WEBHOOK_SECRET: z.string().optional(),

  ...channelVariables,

  /** A personal access token with `file_content:read`, `file_comments:read` and `file_comments:write`. */
  BLOOM_FIGMA_TOKEN: secret,
  /** Another address for Figma's API. */
  BLOOM_FIGMA_API_URL: httpUrl.default('https://api.figma.com'),
  /** Blender's name on PATH, or its full path. */
  BLOOM_BLENDER: z.string().default('blender'),
  /** How long Blender may take over one picture. */
  BLOOM_BLENDER_TIMEOUT_MINUTES: z.coerce
    .number('Give a number of minutes above 0')
    .positive()
    .default(5),

  /** Skills to add, with commas between: `name` for every role, or `role:name` for one. */
  BLOOM_AGENT_SKILLS: z.string().optional(),
  /** How many agents one agent-runner runs at once, over all projects. */
  BLOOM_AGENT_SLOTS: count.default(8),
  /**
   * How many runs of `setup` and `verify` one agent-runner has at once. Reviewers' commands get as
   * many again.
   */
  BLOOM_VERIFY_SLOTS: count.default(2),
  ...boundsVariables,
  ...accessVariables,
  ...telemetryVariables,
  /** The try, of at most nine, at which a job's unexpected error is kept as a dead letter. */
  BLOOM_JOB_MAX_ATTEMPTS: count.default(5),
  ...upkeepVariables,

  /** How often Bloom checks each project and polls GitHub. Give every orchestrator the same value. */
  BLOOM_SCHEDULER_INTERVAL_SECONDS: count.max(86_400, 'Give at most 86400 seconds').default(60),
  /** `off` stops nudges and digests in every project. */
  BLOOM_PROACTIVE: z.stringbool({ error: 'Use on or off' }).default(true),
  /** When Bloom holds nudges and digests back, as in `22:00-07:00`, in each project's time zone. */
  BLOOM_QUIET_HOURS: QuietHours.optional(),
});

export const VARIABLE_NAMES = Object.keys(Variables.shape);

const Environment = Variables.transform(completeAccess).transform(assignEndpoint);
export type Environment = z.infer<typeof Environment> & {
  /** The model key is one that a project's owner stored, so nothing of the server's may pay in its place. */
  isOwnersKey?: boolean;
};

/** Input that a person must mend. The message names every problem. */
export class SettingsError extends Error {
  override readonly name = 'SettingsError';
  /** The same, one by one. */
  problems = [this.message];
}

export const wrongVariables = (problems: string[]) =>
  Object.assign(
    new SettingsError(['Some environment variables are wrong:', ...problems].join('\n  ')),
    { problems },
  );

const choices = (issue: z.core.$ZodRawIssue) =>
  issue.code === 'invalid_value' ? `Use ${issue.values.join(' | ')}` : undefined;

/** An empty variable counts as unset, as it does for most programs. */
export function readEnvironment(source: NodeJS.ProcessEnv = process.env): Environment {
  const set = Object.entries(source).filter(([, value]) => value !== '');
  // Generating a parser for so large a schema would cost more than its few uses save.
  const parsed = Environment.safeParse(Object.fromEntries(set), { error: choices });
  const problems = (parsed.error?.issues ?? []).map(
    ({ path: [name], message }) => `${String(name)}: ${message}`,
  );
  problems.push(...accessProblems(source));
  if (parsed.success && problems.length === 0) return parsed.data;
  throw wrongVariables([...new Set(problems)]);
}
