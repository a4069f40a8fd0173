import { type Caller, isOperator } from '@bloom/access';
import {
  type AgentProgram,
  agentNames,
  DEFAULT_MODELS,
  EXTERNAL,
  type HostInput,
  NO_MODEL_NAME,
  programOf,
  ProjectSettings,
  type RouteResponse,
  type Routes,
} from '@bloom/contracts';
import { ANY_HOST, askHost, persist, type ServiceContext } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { type Environment, loadConfig, SettingsError, setUpFor } from '@bloom/settings';
import type { z } from 'zod';
import { accountOf, type Write } from './write.ts';
import { refuseOperatorsOwn, withinServersBudget } from './operators-own.ts';

/** Long enough for agent-runner to start beside ingress, or to restart. */
const PATIENCE_MS = 15_000;

type Asked = Omit<z.infer<Routes['configure']['body']>, 'needs'> & { planFile?: string };

interface Needs {
  /** The project cannot run without a model, whatever its settings. */
  model?: boolean;
  /** Only these are checked: a missing program that no task uses stops nothing. */
  agents: 'default' | string[];
}

/** Read at each use, so that an edit to config.yaml needs no restart. */
export function serverDefaults(env: Environment) {
  try {
    const config = loadConfig({ cwd: null, env });
    return { ...setUpFor(config, env), repos: config.repos };
  } catch (error) {
    throw error instanceof SettingsError ? new HttpProblem(422, error.message) : error;
  }
}

export function programsOf(
  settings: ProjectSettings,
  names: string[],
): Record<string, AgentProgram> {
  const programs = names
    .filter((name) => name !== EXTERNAL)
    .map((name): [string, AgentProgram] => {
      const program = programOf(settings, name);
      if (program) return [name, program];
      const known = agentNames(settings).join(', ');
      const remedy = `Add it under \`agents\` in the config, or use one of: ${known}.`;
      throw new HttpProblem(422, `There is no agent ${JSON.stringify(name)}. ${remedy}`);
    });
  return Object.fromEntries(programs);
}

function askRunner({ log, logger }: ServiceContext, input: HostInput<'Readiness'>) {
  const trying = { logger, signal: AbortSignal.timeout(PATIENCE_MS), doing: 'ask agent-runner' };
  return persist(trying, () => askHost(log, ANY_HOST, 'Readiness', input)).catch(
    (cause: unknown) => {
      throw new HttpProblem(503, 'agent-runner does not answer. Is it running?', { cause });
    },
  );
}

/** The settings that this caller may have, of those that they ask for. */
export const boundFor = (
  caller: Caller,
  settings: ProjectSettings,
  server: Omit<ProjectSettings, 'model'>,
) => (isOperator(caller) ? { settings, warnings: [] } : withinServersBudget(settings, server));

async function inspect(write: Write<Asked>, needs: Needs) {
  const { body, caller } = write;
  const server = serverDefaults(write.env);
  if (!isOperator(caller)) refuseOperatorsOwn(body, server.settings);
  const asked = ProjectSettings.parse({ ...server.settings, ...body.settings });
  const { settings, warnings: overruled } = boundFor(caller, asked, server.settings);
  const named = body.provider ?? server.provider;
  const { provider, providerProblem, problems, warnings, runtime } = await askRunner(write, {
    provider: named ?? 'auto',
    others: [...new Set(Object.values(settings.models).flatMap((own) => own.provider ?? []))],
    agents: programsOf(
      settings,
      needs.agents === 'default' ? [settings.defaultAgent] : needs.agents,
    ),
    holder: { account: accountOf(write), project: write.params.id || undefined },
  });
  warnings.push(...overruled);
  if (runtime === 'openclaw_pilot') settings.runtime ??= runtime;

  if (provider) {
    // The server's model means nothing to a provider other than the server's.
    const serverModel = (server.provider ?? provider) === provider ? server.model : undefined;
    const model = body.model ?? serverModel ?? DEFAULT_MODELS[provider];
    if (model) settings.model = { provider, model };
    else problems.unshift(NO_MODEL_NAME);
  } else {
    const missing = providerProblem ?? 'No model is set up. Set BLOOM_LLM_PROVIDER.';
    if (needs.model || settings.review === 'product-owner') problems.unshift(missing);
    else if (named) warnings.push(`Changes will not be reviewed. ${missing}`);
  }
  const repos = body.repos ?? (isOperator(caller) ? server.repos : []);
  return { provider, problems, settings, repos, warnings };
}

/** What the caller asked for, completed from the server's settings and checked with a runner. */
export async function setUp(write: Write<Asked>, needs: Needs) {
  const { problems, settings, repos, warnings } = await inspect(write, needs);
  // The request is sound, and will pass as it is once the machine has what it lacks.
  if (problems.length > 0) throw new HttpProblem(409, [...new Set(problems)].join('\n'));
  return { settings, repos, warnings };
}

/** What stands between the caller and a project from an idea. */
export async function readiness(write: Write<unknown>): Promise<RouteResponse<'getReadiness'>> {
  const found = await inspect({ ...write, body: {} }, { model: true, agents: 'default' });
  return { provider: found.provider, problems: found.problems, warnings: found.warnings };
}
