import { basename } from 'node:path';
import { isOperator } from '@bloom/access';
import {
  type Choices,
  DEFAULT_MODELS,
  type Filed,
  mergeChoices,
  NO_MODEL_NAME,
  ProjectSettings,
  type Provider,
  type RepoSource,
  type RouteResponse,
  type Shell,
  usualAgents,
} from '@bloom/contracts';
import { afterReading } from '@bloom/domain';
import type { Write } from '../writes/write.ts';
import { boundFor, refuseOperatorsOwn } from './operators-own.ts';
import { askRunner, refuseUnready } from './readiness.ts';
import { type RepoSources, repoSources, serverSources } from './sources.ts';

// The one place where a project's settings are worked out, whichever way the request came in.

type Request = Choices & { shell?: Shell; repos?: RepoSource[]; planFile?: string };

interface Needs {
  /** The project cannot run without a model, whatever its settings. */
  model?: boolean;
  /** Only these are checked: a missing program that no task uses stops nothing. */
  agents: 'default' | string[];
  /** The default agent is checked beside those that are named. */
  defaultAgent?: boolean;
  /** A project whose own changes outlast this request, so that they are what must be ready. */
  keeping?: RouteResponse<'getSettings'>;
  /** It is only a repo so far, so whatever the machine lacks stops nothing yet. */
  nothing?: boolean;
  /** Its idea is the demo's. */
  isDemo?: boolean;
}

const given = <T extends object>(fields: T) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;

/** What the request says of a repo outranks its entry, but for a name that is only its folder's. */
function withEntry({ repo, entry = {} }: RepoSources): RepoSource {
  const place = basename(repo.path ?? repo.url ?? repo.github ?? '').replace(/\.git$/, '');
  const name = repo.name === place ? (entry.name ?? repo.name) : repo.name;
  return { ...given(entry), ...given(repo), name };
}

/** What the files alone say. `provider` serves a `model` that they name without one. */
export function filedFrom(
  choices: Choices,
  repos: RepoSources[],
  { root, provider: inForce }: { root?: string; provider?: Provider },
): Filed {
  const provider = choices.provider ?? (choices.model ? inForce : undefined);
  const model = provider && (choices.model ?? DEFAULT_MODELS[provider]);
  return {
    root,
    settings: ProjectSettings.parse({ ...choices.settings, model: model && { provider, model } }),
    repos: repos.map(({ repo: { name, path, url }, entry }) => ({ ...entry, name, path, url })),
  };
}

/** A root that lists the repo holds. Otherwise the repo's own file does, and failing that, the root. */
async function readFiles(write: Write<Request>, inspect: boolean) {
  const { repos = [], shell } = write.body;
  const root = shell?.root;
  const found = await Promise.all(
    repos.map(async (repo): Promise<RepoSources> => {
      if (inspect && !root?.listsRepo) return repoSources(write, repo);
      const listed = { repo, entry: repo, warnings: [] };
      // Its path is checked all the same.
      if (!inspect || repo.path === undefined) return listed;
      return {
        ...listed,
        ...(await repoSources(write, repo, root?.path)),
        choices: undefined,
        warnings: [],
      };
    }),
  );
  const own = found[0]?.choices;
  return { found, choices: own ?? root?.choices, root: own ? undefined : root?.path };
}

/** What a project will run under once it is given `settings`. A clash is for the domain to refuse. */
function inForce(settings: ProjectSettings, { keeping }: Needs): ProjectSettings {
  if (!keeping) return settings;
  const { filed } = keeping;
  const next = afterReading({ settings, repos: filed.repos }, { filed, current: keeping });
  return 'code' in next ? settings : next.settings;
}

/**
 * Later sources win: config.yaml, a bloom.config.yaml, the variables, and the request. A command
 * brings its own files and variables, so those of the server only fill its gaps.
 */
async function work(write: Write<Request>, needs: Needs, inspect: boolean) {
  const { body, caller } = write;
  const { shell } = body;
  const server = serverSources(write.env);
  const requested = mergeChoices(shell?.own, shell?.root?.choices, body);
  if (!isOperator(caller)) refuseOperatorsOwn({ ...body, ...requested }, server.settings);

  const files = await readFiles(write, inspect);
  const [servers, callers] = shell
    ? [mergeChoices(server.file, server.variables), mergeChoices(shell.own, files.choices, body)]
    : [mergeChoices(server.file, files.choices, server.variables, server.startedWith), body];
  const choices = mergeChoices(servers, callers);
  const asked = ProjectSettings.parse(choices.settings);
  const { settings, warnings: overruled } = boundFor(caller, asked, server.settings);

  const used = inForce(settings, needs);
  const agents = needs.agents === 'default' ? usualAgents(used) : [...needs.agents];
  if (needs.defaultAgent) agents.push(used.defaultAgent);
  const ready = await askRunner(write, used, {
    provider: choices.provider,
    agents,
    isDemo: needs.isDemo,
  });
  const { provider, problems, warnings } = ready;
  if (ready.runtime === 'openclaw_pilot') settings.runtime ??= ready.runtime;
  if (provider) {
    // The server's model means nothing to a provider other than the server's.
    const serverModel = (servers.provider ?? provider) === provider ? servers.model : undefined;
    const model = callers.model ?? serverModel ?? DEFAULT_MODELS[provider];
    if (model) settings.model = { provider, model };
    else problems.unshift(NO_MODEL_NAME);
  }
  const own = inForce(settings, needs).model?.provider ?? provider;
  const thinker =
    own === provider
      ? ready
      : await askRunner(write, used, { provider: own ?? undefined, agents: [] });
  if (!thinker.provider) {
    const missing = thinker.providerProblem ?? 'No model is set up. Set BLOOM_LLM_PROVIDER.';
    if (needs.model || used.review === 'product-owner') problems.unshift(missing);
    else if (own ?? choices.provider) warnings.push(`Changes will not be reviewed. ${missing}`);
  }

  const repos = files.found.map(withEntry);
  const named = files.found.map((found, at) => ({ ...found, repo: repos[at] ?? found.repo }));
  const filed = filedFrom(mergeChoices(server.file, files.choices), named, {
    root: files.root,
    provider: settings.model?.provider,
  });
  warnings.push(...files.found.flatMap((found) => found.warnings), ...overruled);
  return { provider, problems, settings, repos, filed, warnings, found: files.found };
}

/** `inspect` has the repos found, and their own files read. A plan file's root stands in for that. */
export async function resolveSettings(
  write: Write<Request>,
  needs: Needs,
  { inspect = false } = {},
) {
  const { problems, warnings, ...resolved } = await work(write, needs, inspect);
  if (!needs.nothing) refuseUnready(problems);
  return { ...resolved, warnings: [...problems, ...warnings] };
}

/** What stands between the caller and a project from an idea. */
export async function readiness(write: Write<unknown>): Promise<RouteResponse<'getReadiness'>> {
  const found = await work({ ...write, body: {} }, { model: true, agents: 'default' }, false);
  return { provider: found.provider, problems: found.problems, warnings: found.warnings };
}
