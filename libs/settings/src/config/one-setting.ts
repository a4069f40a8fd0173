import { isAbsolute } from 'node:path';
import {
  type AgentProgram,
  type Configuration,
  DEFAULT_MODELS,
  type Grants,
  isTable,
  MergeStyle,
  Provider,
  type SettingChange,
  TABLES,
} from '@bloom/contracts';
import type { z } from 'zod';
import { SettingsError } from '../environment.ts';
import { checkYaml, field } from '../yaml/fields.ts';
import { nearest } from '../yaml/problems.ts';
import { parseYaml } from '../yaml/read.ts';
import { CONFIG_LIMITS } from './file.ts';
import { camelCase, placeAgent } from './load.ts';
import { resolvePath } from './root.ts';
import { ConfigFile, CopyEntry, GrantsEntry, settingKeys, SetupInputsEntry } from './schema.ts';

const REPO_KEYS = {
  setup: field.text,
  setup_inputs: SetupInputsEntry,
  verify: field.text,
  copy: CopyEntry,
  remote: field.text,
  merge_style: field.word(MergeStyle.options),
  'grants.env': GrantsEntry.out.shape.env,
  'grants.read': GrantsEntry.out.shape.read,
  'grants.write': GrantsEntry.out.shape.write,
  'grants.network': GrantsEntry.out.shape.network,
};
type RepoKey = keyof typeof REPO_KEYS;

/** Every key that a running project can change. One of a repo's may follow `repos.<name>.` */
export const CHANGEABLE_KEYS = [
  ...Object.keys({ ...settingKeys, ...REPO_KEYS }),
  ...['provider', 'model', ...TABLES.map((table) => `${table}.<name>`)],
];

const isRepoKey = (key: string): key is RepoKey => Object.hasOwn(REPO_KEYS, key);

/**
 * Reads one setting as a person types it, by the rules of a config file. An empty value unsets it.
 * A relative path starts from `folder`.
 */
export function readSetting(
  { key, value, folder }: { key: string; value: string; folder?: string },
  current: Configuration,
): SettingChange {
  const text = value.trim();
  const repo = current.repos.find(({ name }) => {
    const prefix = `repos.${name}.`;
    return key.startsWith(prefix) && isRepoKey(key.slice(prefix.length));
  });
  const ofRepo = repo ? key.slice(`repos.${repo.name}.`.length) : key;
  if (isRepoKey(ofRepo)) {
    const { name } = repo ?? onlyRepo(key, current);
    const path = ['repos', name, ...ofRepo.split('.').map(camelCase)];
    return { path, value: text ? readRepoValue(ofRepo, text, folder) : null };
  }
  if (key === 'provider' || key === 'model') {
    return { path: ['model'], value: readModel(key, text, current) };
  }
  if (Object.hasOwn(settingKeys, key)) {
    const schema = settingKeys[key as keyof typeof settingKeys];
    return { path: [camelCase(key)], value: text ? parse(key, text, schema) : null };
  }

  const [, table = '', name = ''] = /^(\w+)\.(.+)$/s.exec(key) ?? [];
  if (!isTable(table)) throw unknownKey(key, current);
  if (!text) return { path: [table, name], value: null };
  const schema = ConfigFile.out.shape[table as (typeof TABLES)[number]];
  const entries = parse(table, `{ ${JSON.stringify(name)}: ${asYaml(text)} }`, schema);
  const [entry] = Object.values(entries ?? {}) as unknown[];
  if (entry === undefined) throw unknownKey(key, current);
  const placed = table === 'agents' ? placeAgent(folder ?? '/', entry as AgentProgram) : entry;
  return { path: [table, name], value: placed };
}

/** A list or a mapping is written in brackets. All else is text, whatever YAML would make of it. */
const asYaml = (text: string) => (/^[[{]/.test(text) ? text : JSON.stringify(text));

function parse<S extends z.ZodType>(key: string, text: string, schema: S): z.output<S> {
  const written = schema === (field.text as z.ZodType) ? JSON.stringify(text) : asYaml(text);
  const yaml = parseYaml(`${JSON.stringify(key)}: ${written}\n`, key, CONFIG_LIMITS);
  const { data, problems } = checkYaml(yaml, field.mapping({ [key]: schema }));
  if (data && problems.length === 0) return data[key] as z.output<S>;
  const lines = problems.map(({ message, hint }) => [message, hint].filter(Boolean).join(' '));
  throw new SettingsError(lines.join('\n'));
}

function readRepoValue(key: RepoKey, text: string, folder: string | undefined) {
  // YAML would take a wildcard with no quotes for an alias.
  if (key === 'grants.network') text = text.replace(/(?<=^\[\s*|,\s*)\*[^\s,\]]*/g, '"$&"');
  if (key !== 'grants.read' && key !== 'grants.write') return parse(key, text, REPO_KEYS[key]);
  return parse(key, text, REPO_KEYS[key]).map((path) => {
    if (folder ?? isFullPath(path)) return resolvePath(folder ?? '/', path);
    throw new SettingsError(`${key}: Give a full path, or one from ~, and not "${path}".`);
  });
}

const isFullPath = (path: string) => isAbsolute(path) || /^~(\/|$)/.test(path);

const FullPaths = field.list(
  field.text
    .refine(isFullPath, 'Give a full path, or one from ~')
    .transform((path) => resolvePath('/', path)),
);

/** Reads one list of a repo's grants that comes from no file, and so has no folder to start from. */
export function readGrants(kind: keyof Grants, entries: string[]) {
  const schema = kind === 'read' || kind === 'write' ? FullPaths : REPO_KEYS[`grants.${kind}`];
  const { data = [], error } = schema.safeParse(entries);
  // By its place, since a wrong entry may be a variable with its secret value.
  const problems = error?.issues.map(
    ({ path, message }) => `Entry ${Number(path[0]) + 1}: ${message}.`,
  );
  return { granted: data, problems: problems ?? [] };
}

/** A model's name means nothing to another provider, so a new one starts with its usual model. */
function readModel(key: 'provider' | 'model', text: string, { settings }: Configuration) {
  if (!text) throw new SettingsError(`A project's ${key} cannot be unset. Name another.`);
  const now = settings.model;
  if (key === 'model') {
    if (now) return { ...now, model: text };
    throw new SettingsError('The project has no provider. Set `provider` first.');
  }
  const provider = parse(key, text, field.word(Provider.options));
  if (provider === now?.provider) return now;
  const model = DEFAULT_MODELS[provider] ?? now?.model;
  if (model) return { provider, model };
  throw new SettingsError(
    `${provider} has no usual model. Put \`provider\` and \`model\` in the config, and run \`bloom config apply\`.`,
  );
}

function onlyRepo(key: string, { repos }: Configuration) {
  const [only, other] = repos;
  if (only && !other) return only;
  if (!only) throw new SettingsError(`${key} belongs to a repo, and the project has none.`);
  const keys = repos.map(({ name }) => `repos.${name}.${key}`).join(' or ');
  throw new SettingsError(`The project has several repos. Say which, as in ${keys}.`);
}

function unknownKey(key: string, { repos }: Configuration): SettingsError {
  const ofRepos = repos.flatMap(({ name }) =>
    Object.keys(REPO_KEYS).map((each) => `repos.${name}.${each}`),
  );
  const meant = nearest(key, [...CHANGEABLE_KEYS, ...ofRepos]);
  const hint = meant ? `Did you mean "${meant}"?` : `Those are: ${CHANGEABLE_KEYS.join(', ')}.`;
  return new SettingsError(`"${key}" is not a setting that a project can change. ${hint}`);
}
