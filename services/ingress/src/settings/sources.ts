import { isOperator } from '@bloom/access';
import {
  type Choices,
  type HostInput,
  type HostResult,
  JobFailure,
  mergeChoices,
  ProjectSettings,
  type RepoSource,
  snakeCase,
} from '@bloom/contracts';
import { ANY_HOST, askHost, NotYetError, persist } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import {
  choicesOfVariables,
  type Environment,
  loadConfig,
  readEnvironment,
  SettingsError,
} from '@bloom/settings';
import { accountOf, type Write } from '../writes/write.ts';
import { BOUNDS } from './operators-own.ts';

// Where settings come from besides a request: the server's file and variables, and a repo's file.

/** Long enough for another service to start beside ingress, or to restart. */
export const PATIENCE_MS = 15_000;
const INSPECT_MS = 120_000;

/** Gives a mistake in the settings to the caller, who can mend it. */
export function asProblem<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof SettingsError ? new HttpProblem(422, error.message) : error;
  }
}

/** Read at each use, so that an edit to config.yaml needs no restart. */
export function serverSources(env: Environment) {
  // The agent that a variable names may be one that a repo's file defines.
  const unnamed = { ...env, BLOOM_ENGINEER: undefined };
  const file = asProblem(() => loadConfig({ cwd: null, env: unnamed })).stated.own;
  const variables = choicesOfVariables(env);
  return {
    file,
    variables,
    /** Those of the shell from which a command started this Bloom. */
    startedWith: choicesOfVariables(readEnvironment(env.BLOOM_STARTED_WITH ?? {})),
    settings: ProjectSettings.parse(mergeChoices(file, variables).settings),
  };
}

export interface RepoSources extends Omit<HostResult<'InspectRepo'>, 'config'> {
  /** Unset where no file holds for it. */
  choices?: Choices;
  entry?: Partial<RepoSource>;
}

/** Asks git-worker where a repo is, and what its file says. A wrong path is refused here. */
export async function repoSources(
  write: Write<unknown>,
  repo: RepoSource,
  root?: string,
): Promise<RepoSources> {
  if ((repo.path ?? repo.url ?? repo.github ?? root) === undefined) return { repo, warnings: [] };
  const { config, ...found } = await inspect(write, { repo, root, account: accountOf(write) });
  if (!config) return found;
  if (config.local && isOperator(write.caller)) return { ...found, ...config };
  const { ignored, ...safe } = withinSandbox(config);
  const warning = `${config.file} came from a remote, so Bloom ignores its ${ignored.join(', ')}. The operator can set those with \`bloom config set\`.`;
  return { ...found, ...safe, warnings: [...found.warnings, ...(ignored.length ? [warning] : [])] };
}

async function inspect({ log, logger }: Write<unknown>, input: HostInput<'InspectRepo'>) {
  const trying = { logger, signal: AbortSignal.timeout(PATIENCE_MS), doing: 'ask git-worker' };
  const answer = await persist(trying, () =>
    askHost(log, ANY_HOST, 'InspectRepo', input, INSPECT_MS).catch((error: Error) => {
      if (error instanceof NotYetError) throw error;
      return error;
    }),
  ).catch((error: Error) => error);
  if (!(answer instanceof Error)) return answer;
  // git-worker's own errors come as plain ones, and silence as one of NATS's kinds.
  if (answer.constructor === Error) throw new HttpProblem(500, answer.message, { cause: answer });
  if (!(answer instanceof JobFailure)) {
    throw new HttpProblem(503, 'git-worker does not answer. Is it running?', { cause: answer });
  }
  throw new HttpProblem(answer.failure.kind === 'setup' ? 422 : 424, answer.message);
}

/** Whoever can push to a repo writes its file, so it may not lend them this machine or its money. */
function withinSandbox({ choices, entry }: NonNullable<HostResult<'InspectRepo'>['config']>) {
  const { agents = {}, ...settings } = choices.settings ?? {};
  const programs = Object.keys(agents).filter((name) => agents[name] && 'argv' in agents[name]);
  const unsafe = new Set<string>([...BOUNDS, 'pushToRemote', 'copy', 'grants', 'github', 'remote']);
  for (const key of ['defaultAgent', 'tester'] as const)
    if (programs.includes(settings[key] ?? '')) unsafe.add(key);
  const without = <T extends object>(fields: T, keys: Set<string>) =>
    Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.has(key))) as Partial<T>;
  const { path, url, ...ofRepo } = entry ?? {};
  const safeAgents = without(agents, new Set(programs)) as typeof agents;
  return {
    choices: { ...choices, settings: { ...without(settings, unsafe), agents: safeAgents } },
    entry: without(ofRepo, unsafe),
    ignored: [
      ...Object.keys({ ...settings, ...ofRepo }).flatMap((key) =>
        unsafe.has(key) ? snakeCase(key) : [],
      ),
      ...programs.map((name) => `agents.${name}`),
    ],
  };
}
