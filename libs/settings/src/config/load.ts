import { dirname } from 'node:path';
import {
  type AgentProgram,
  agentNames,
  type Choices,
  EXTERNAL,
  NO_TESTER,
  type Grants,
  programOf,
  ProjectSettings,
  type Provider,
  type RepoSource,
  type Shell,
  TABLES,
} from '@bloom/contracts';
import { type Environment, SettingsError } from '../environment.ts';
import { homeLayout } from '../home.ts';
import { describeProblem, nearest } from '../yaml/problems.ts';
import { cloneUrl, gitHubUrl } from './clone-url.ts';
import { type CheckedConfig, readConfigFile, refuseErrors } from './file.ts';
import { findRoot, resolvePath, rootLayout } from './root.ts';
import { type GitProtocol, type RepoEntry, settingKeys } from './schema.ts';
import { teamFaults } from './team.ts';

/** A value in force, and where it came from: `default`, `system`, `file:line` or a variable. */
export interface Origin {
  value: unknown;
  from: string;
}

/** `path` is absolute. `url` is where a repo under the root's `repos/` is cloned from. */
export type ConfiguredRepo = RepoSource & { path: string };

export interface Config {
  root: string | null;
  /** `model` is null: `provider` and `model` are resolved where the keys are. */
  settings: ProjectSettings;
  provider?: Provider;
  model?: string;
  repos: ConfiguredRepo[];
  /** False where the file has no `repos` at all, and so is only some folder's own settings. */
  listsRepos: boolean;
  gitProtocol: GitProtocol;
  /** By the key that a file would use: `max_agents`, `agents.opencode`, `repos.backend`. */
  origins: Record<string, Origin>;
  /** What each source says by itself. */
  stated: Record<'own' | 'root' | 'variables', Choices>;
  /** Each names its file and line. */
  warnings: string[];
}

interface Where {
  cwd: string | null;
  env: Environment;
  /** False spares the time that loading the zones takes, for a caller that runs nothing. */
  systemTimezone?: boolean;
}

const SETTING_KEYS = Object.keys(settingKeys);

/** The variables that stand in for a key. */
export const SETTING_VARIABLES = {
  provider: 'BLOOM_LLM_PROVIDER',
  model: 'BLOOM_LLM_MODEL',
  default_agent: 'BLOOM_ENGINEER',
  timezone: 'BLOOM_TIMEZONE',
  collaborators: 'BLOOM_COLLABORATORS',
  specialists: 'BLOOM_SPECIALIST_REVIEWERS',
  client_approval_kinds: 'BLOOM_CLIENT_APPROVAL_KINDS',
  design_surfaces: 'BLOOM_DESIGN_SURFACES',
} as const;

export const camelCase = (key: string) =>
  key.replace(/_(.)/g, (_, next: string) => next.toUpperCase());

/**
 * The settings in force in `cwd`. Later sources win: the defaults, the user's config.yaml, the
 * root's bloom.config.yaml, the environment. With `cwd` null there is no root.
 */
export function loadConfig({ cwd, env, systemTimezone = true }: Where): Config {
  const root = cwd === null ? null : findRoot(cwd);
  const user = readConfigFile(homeLayout(env.BLOOM_HOME).config);
  const shared = root === null ? undefined : readConfigFile(rootLayout(root).config);
  const files = shared ? [user, shared] : [user];
  const problems = files.flatMap((file) => file.problems);
  if (user.values.repos?.length) {
    problems.push({
      severity: 'warning',
      ...user.yaml.locate(['repos']),
      message: 'Repos are ignored in this file.',
      hint: "List them in a root's bloom.config.yaml.",
    });
  }
  refuseErrors(problems);

  const timezone = (systemTimezone && fromSystem()) || { value: undefined, from: 'default' };
  const own = { timezone, ...originsIn(user) };
  const ofRoot = shared ? originsIn(shared) : {};
  const variables = fromEnvironment(env);
  const origins: Config['origins'] = { ...defaults(), ...own, ...ofRoot, ...variables };
  const settings = settingsFrom(origins);
  const gitProtocol = origins.git_protocol?.value as GitProtocol;
  const repos =
    root === null
      ? []
      : (shared?.values.repos ?? []).map((repo) => place(root, repo, gitProtocol, env));
  repos.forEach((value, index) => {
    if (shared) origins[`repos.${value.name}`] = { value, from: lineOf(shared, 'repos', index) };
  });
  return {
    root,
    settings,
    provider: origins.provider?.value as Provider | undefined,
    model: origins.model?.value as string | undefined,
    repos,
    listsRepos: shared?.values.repos !== undefined,
    gitProtocol,
    origins,
    stated: { own: choicesIn(own), root: choicesIn(ofRoot), variables: choicesIn(variables) },
    warnings: [
      ...problems.map(describeProblem),
      ...nearAgents(settings, origins.collaborators?.from),
    ],
  };
}

/** The fields with which a command starts or configures a project. Bloom resolves them. */
export function setUpFor({ root, stated }: Config, { listsRepo = true } = {}) {
  const shell: Shell = {
    own: stated.own,
    root: root === null ? undefined : { path: root, choices: stated.root, listsRepo },
  };
  return { ...stated.variables, shell };
}

export const choicesOfVariables = (env: Environment) => choicesIn(fromEnvironment(env));

function defaults(): Config['origins'] {
  const settings: Record<string, unknown> = ProjectSettings.parse({});
  const unset = (value?: unknown) => ({ value, from: 'default' });
  return {
    git_protocol: unset('https'),
    provider: unset(),
    model: unset(),
    ...Object.fromEntries(SETTING_KEYS.map((key) => [key, unset(settings[camelCase(key)])])),
  };
}

function fromSystem(): Origin | undefined {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const { data } = ProjectSettings.shape.timezone.safeParse(timeZone);
  return data === undefined ? undefined : { value: data, from: 'system' };
}

function lineOf({ yaml }: CheckedConfig, ...path: PropertyKey[]) {
  return `${yaml.file}:${yaml.locate(path).line}`;
}

/** Agents, prices and models are merged name by name, so that a root adds to the user's own. */
export function originsIn(file: CheckedConfig): Config['origins'] {
  const { repos: _placedByRoot, agents = {}, prices = {}, models = {}, ...plain } = file.values;
  const folder = dirname(file.yaml.file);
  const entry = (value: unknown, ...path: string[]): [string, Origin] => [
    path.join('.'),
    { value, from: lineOf(file, ...path) },
  ];
  return Object.fromEntries([
    ...Object.entries(plain).map(([key, value]) => entry(value, key)),
    ...Object.entries(agents).map(([name, agent]) =>
      entry(placeAgent(folder, agent), 'agents', name),
    ),
    ...Object.entries(prices).map(([model, price]) => entry(price, 'prices', model)),
    ...Object.entries(models).map(([role, model]) => entry(model, 'models', role)),
  ]);
}

function fromEnvironment(env: Environment): Config['origins'] {
  return Object.fromEntries(
    Object.entries(SETTING_VARIABLES)
      .filter(([, name]) => env[name] !== undefined)
      .map(([key, name]) => [key, { value: env[name], from: name }]),
  );
}

export function choicesIn(origins: Config['origins']): Choices {
  const table = (name: string) =>
    Object.entries(origins)
      .filter(([key]) => key.startsWith(`${name}.`))
      .map(([key, { value }]) => [key.slice(name.length + 1), value] as const);
  const stated = SETTING_KEYS.filter((key) => origins[key]?.value !== undefined);
  const tables = TABLES.filter((name) => table(name).length > 0);
  return {
    provider: origins.provider?.value as Provider | undefined,
    model: origins.model?.value as string | undefined,
    settings: Object.fromEntries([
      ...stated.map((key) => [camelCase(key), origins[key]?.value] as const),
      ...tables.map((name) => [name, Object.fromEntries(table(name))] as const),
    ]),
  };
}

function settingsFrom(origins: Config['origins']): ProjectSettings {
  const parsed = ProjectSettings.safeParse(choicesIn(origins).settings);
  if (!parsed.success) {
    // The files are checked already, so what is left came from a variable.
    const faults = parsed.error.issues.map(
      ({ path: [key], message }) => `${origins[String(key)]?.from}: ${message}.`,
    );
    throw new SettingsError(faults.join('\n'));
  }
  const { defaultAgent, tester = NO_TESTER } = parsed.data;
  for (const [key, name, nobody] of [
    ['default_agent', defaultAgent, EXTERNAL],
    ['tester', tester, NO_TESTER],
  ] as const) {
    if (name === nobody || programOf(parsed.data, name)) continue;
    const known = [...agentNames(parsed.data), nobody];
    const meant = nearest(name, known);
    throw new SettingsError(
      `${origins[key]?.from}: There is no agent named "${name}". ` +
        (meant ? `Did you mean "${meant}"?` : `Add it under agents, or use ${known.join(' | ')}.`),
    );
  }
  const faults = teamFaults(parsed.data).map((fault) => `${origins.collaborators?.from}: ${fault}`);
  if (faults.length > 0) throw new SettingsError(faults.join('\n'));
  return parsed.data;
}

/** A slip in an agent's name would leave its tasks waiting for a person of that name. */
function nearAgents(settings: ProjectSettings, from = ''): string[] {
  const agents = agentNames(settings);
  return settings.collaborators.flatMap(({ name }) => {
    const meant = !programOf(settings, name) && nearest(name, agents);
    return meant ? `${from}: "${name}" is taken for a GitHub login. Did you mean "${meant}"?` : [];
  });
}

export const sourceOf = ({
  merge_style: mergeStyle,
  setup_inputs: setupInputs,
  ...repo
}: RepoEntry): RepoSource => ({
  ...repo,
  ...(mergeStyle && { mergeStyle }),
  ...(setupInputs && { setupInputs }),
});

function place(
  root: string,
  repo: RepoEntry,
  protocol: GitProtocol,
  env: Environment,
): ConfiguredRepo {
  return {
    ...sourceOf(repo),
    ...(repo.github &&
      !repo.path && { url: gitHubUrl(repo.github, protocol, env.BLOOM_GITHUB_API_URL) }),
    path: repo.path ? resolvePath(root, repo.path) : rootLayout(root).bareRepo(repo.name),
    ...(repo.url && { url: cloneUrl(repo.url, protocol, root) }),
    ...(repo.grants && { grants: placeGrants(root, repo.grants) }),
  };
}

export function placeAgent(folder: string, agent: AgentProgram): AgentProgram {
  if (!('grants' in agent) || !agent.grants) return agent;
  return { ...agent, grants: placeGrants(folder, agent.grants) };
}

function placeGrants(folder: string, { read, write, ...others }: Grants): Grants {
  const absolute = (path: string) => resolvePath(folder, path);
  return { ...others, read: read.map(absolute), write: write.map(absolute) };
}
