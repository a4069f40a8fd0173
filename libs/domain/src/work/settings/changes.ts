import { Configuration, isTable, keyOf, type Refusal, type SettingChange } from '@bloom/contracts';
import { refuse } from '../../kernel/recorder.ts';

type Fields = Record<string, unknown>;

const fieldsOf = (value: unknown) => (value ?? {}) as Fields;

function withValue(fields: Fields, [key = '', ...rest]: string[], value: unknown): Fields {
  const { [key]: old, ...others } = fields;
  if (rest.length > 0) return { ...fields, [key]: withValue(fieldsOf(old), rest, value) };
  return value === null || value === undefined ? others : { ...fields, [key]: value };
}

/** The configuration with these changes, or why it would not be a valid one. */
export function withChanges(
  current: Configuration,
  changes: readonly SettingChange[],
): Configuration | Refusal {
  let settings: Fields = current.settings;
  let repos: Fields[] = current.repos;
  for (const { path, value } of changes) {
    const [first, name, ...inRepo] = path;
    if (first !== 'repos') settings = withValue(settings, path, value);
    else if (!repos.some((repo) => repo.name === name)) {
      return refuse('not_found', `The project has no repo ${JSON.stringify(name)}.`);
    } else
      repos = repos.map((repo) => (repo.name === name ? withValue(repo, inRepo, value) : repo));
  }
  const { data, error } = Configuration.safeParse({ settings, repos });
  const faults = error?.issues.map(({ path, message }) => `${path.join('.')}: ${message}.`);
  return data ?? refuse('invalid', faults?.join('\n') ?? '');
}

export function valueAt({ settings, repos }: Configuration, path: string[]): unknown {
  const byName = Object.fromEntries(repos.map((repo) => [repo.name, repo]));
  return path.reduce<unknown>((value, key) => fieldsOf(value)[key], { ...settings, repos: byName });
}

/** Sorted, since the order of a mapping's keys means nothing. An empty list is as good as none. */
const canonical = (value: unknown) =>
  JSON.stringify(value ?? [], (_, inner: unknown) =>
    inner && typeof inner === 'object' && !Array.isArray(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );

export const isSame = (a: unknown, b: unknown) => canonical(a) === canonical(b);

function differences(before: unknown, after: unknown, path: string[]): SettingChange[] {
  const [old, next] = [fieldsOf(before), fieldsOf(after)];
  return Object.keys({ ...old, ...next }).flatMap((key) => {
    const hasParts = path.length === 0 ? isTable(key) : path[0] === 'repos' && key === 'grants';
    if (hasParts) return differences(old[key], next[key], [...path, key]);
    // An empty `copy` copies nothing, and an unset one copies the usual files.
    const same = key === 'copy' ? isSame([old[key]], [next[key]]) : isSame(old[key], next[key]);
    return same ? [] : { path: [...path, key], value: next[key] ?? null };
  });
}

/** What makes `after` of `before`, for the repos that are in both. */
export const changesBetween = (before: Configuration, after: Configuration): SettingChange[] => [
  ...differences(before.settings, after.settings, []),
  ...after.repos.flatMap((repo) => {
    const old = before.repos.find(({ name }) => name === repo.name);
    return old ? differences(old, repo, ['repos', repo.name]) : [];
  }),
];

/**
 * The configuration once its files have been read again. Of each setting the latest change wins: one
 * that was made by a command or a variable stands until the files change that same setting.
 */
export function afterReading(
  files: Configuration,
  { filed, current }: { filed: Configuration; current: Configuration },
): Configuration | Refusal {
  const edited = new Set(changesBetween(filed, files).map(({ path }) => keyOf(path)));
  const isListed = ([first, name]: string[]) =>
    first !== 'repos' || files.repos.some((repo) => repo.name === name);
  const standing = changesBetween(filed, current).filter(
    ({ path }) => !edited.has(keyOf(path)) && isListed(path),
  );
  return withChanges(files, standing);
}

/** As in `max_agents: 2`. */
export function describeChange({ path, value }: SettingChange): string {
  if (value === null) return `${keyOf(path)}: (unset)`;
  if (path[0] === 'model') return `model: ${Object.values(fieldsOf(value)).join('/')}`;
  return `${keyOf(path)}: ${typeof value === 'string' ? value : JSON.stringify(value)}`;
}
