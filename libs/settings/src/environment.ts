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

const Variables = z.object({
  BLOOM_HOME: z
    .string()
    .default(() => join(homedir(), '.bloom'))
    .transform((path) => resolve(path)),
  BLOOM_PORT: port.default(7420),
  BLOOM_HOST: z.string().default('127.0.0.1'),
  BLOOM_PUBLIC_URL: httpUrl.optional(),
  /** One address for all of ingress's replicas, by which agents reach it. */
  BLOOM_INGRESS_URL: httpUrl.optional(),
  BLOOM_DRAIN_SECONDS: z.coerce
    .number('Give a number of seconds, from 0 to 86400')
    .min(0)
    .max(86_400)
    .optional(),
  BLOOM_URL: httpUrl.optional(),
  BLOOM_TOKEN: z.string().optional(),
  BLOOM_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),

  BLOOM_BRIDGE_SOCKET: z
    .string()
    .transform((path) => resolve(path))
    .optional(),
  BLOOM_BRIDGE_TOKEN: secret,
  BLOOM_BRIDGE_ROLE: McpRole.optional(),

  ...natsVariables,
  BLOOM_DATABASE_URL: secret,
  /** Names the machine or pod whose disk holds workspaces. */
  BLOOM_HOST_ID: z
    .string()
    .regex(/^(?!any$)[\w-]+$/, 'Use letters, digits and hyphens, and not "any"')
    .default('local'),
  BLOOM_SEVERAL_HOSTS: z.stringbool({ error: 'Use on or off' }).default(false),
  BLOOM_HOST_LOST_MINUTES: z.coerce
    .number({ error: 'Give a number of minutes, at least 0.2' })
    .min(0.2)
    .default(10),

  BLOOM_LLM_PROVIDER: Provider.optional(),
  BLOOM_LLM_MODEL: z.string().optional(),
  BLOOM_LLM_BASE_URL: httpUrl.optional(),
  BLOOM_LLM_API_KEY: secret,
  /** Whose those two are, where it is not `BLOOM_LLM_PROVIDER`'s. */
  BLOOM_LLM_ENDPOINT_OF: Provider.optional(),
  BLOOM_LLM_MAX_TOOL_CALLS: count.default(60),
  /** With the reply, this still fits a context of 200,000. */
  BLOOM_LLM_MAX_JOB_TOKENS: count.default(150_000),
  ANTHROPIC_API_KEY: secret,
  ANTHROPIC_AUTH_TOKEN: secret,
  ANTHROPIC_BASE_URL: httpUrl.optional(),
  OPENAI_API_KEY: secret,
  OPENAI_BASE_URL: httpUrl.optional(),
  OPENCLAW_GATEWAY_TOKEN: secret,
  OPENCLAW_GATEWAY_URL: httpUrl.optional(),
  BLOOM_ORCHESTRATION_RUNTIME: RuntimeName.default('builtin'),
  /** Narrows the pilot. Unset, it has every node that the capability policy allows. */
  BLOOM_OPENCLAW_NODES: z
    .string()
    .transform((list) => list.split(/[\s,]+/).filter(Boolean))
    .optional(),
  CLAUDE_CONFIG_DIR: z.string().optional(),
  CLAUDE_CODE_OAUTH_TOKEN: secret,
  CLAUDE_CODE_USE_BEDROCK: z.stringbool({ error: 'Use 1 or 0' }).optional(),
  CLAUDE_CODE_USE_VERTEX: z.stringbool({ error: 'Use 1 or 0' }).optional(),
  BLOOM_ENGINEER: z.string().optional(),
  BLOOM_TIMEZONE: z.string().optional(),
  BLOOM_COLLABORATORS: Collaborators.optional(),
  BLOOM_SPECIALIST_REVIEWERS: Specialists.optional(),
  BLOOM_CLIENT_APPROVAL_KINDS: Kinds.optional(),
  BLOOM_DESIGN_SURFACES: Surfaces.optional(),
  /** On a Bloom that a command started: that shell's variables for settings, as a query string. */
  BLOOM_STARTED_WITH: z
    .string()
    .transform((query) => Object.fromEntries(new URLSearchParams(query)))
    .optional(),

  BLOOM_GITHUB_API_URL: httpUrl.default('https://api.github.com'),
  BLOOM_GITHUB_TOKEN: secret,
  BLOOM_GITHUB_APP_ID: z.string().trim().optional(),
  BLOOM_GITHUB_PRIVATE_KEY: z.string().optional(),
  BLOOM_GITHUB_WEBHOOK_SECRET: z.string().optional(),

  ...channelVariables,

  BLOOM_FIGMA_TOKEN: secret,
  BLOOM_FIGMA_API_URL: httpUrl.default('https://api.figma.com'),
  BLOOM_BLENDER: z.string().default('blender'),
  BLOOM_BLENDER_TIMEOUT_MINUTES: z.coerce
    .number('Give a number of minutes above 0')
    .positive()
    .default(5),

  BLOOM_AGENT_SKILLS: z.string().optional(),
  BLOOM_AGENT_SLOTS: count.default(8),
  BLOOM_VERIFY_SLOTS: count.default(2),
  ...boundsVariables,
  ...accessVariables,
  ...telemetryVariables,
  BLOOM_JOB_MAX_ATTEMPTS: count.default(5),
  ...upkeepVariables,

  BLOOM_SCHEDULER_INTERVAL_SECONDS: count.max(86_400, 'Give at most 86400 seconds').default(60),
  BLOOM_PROACTIVE: z.stringbool({ error: 'Use on or off' }).default(true),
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
