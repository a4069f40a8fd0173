import {
  type Config,
  type GitProtocol,
  homeLayout,
  loadConfig,
  readEnvironment,
  setGitProtocol,
  withoutCredentials,
} from '@bloom/settings';
import { print, table, tell, warn } from '../terminal/index.ts';

/** The settings in force in the current folder, with their warnings told. */
export function configHere(): Config {
  const config = loadConfig({ cwd: process.cwd(), env: readEnvironment() });
  config.warnings.forEach((warning) => tell(warning));
  return config;
}

export function showConfig(): void {
  const { root, origins, warnings } = configHere();
  const settings = Object.entries(origins).map(
    ([key, { value, from }]) => [key, { value: asWritten(value), from }] as const,
  );
  const short = (text: string) => (root === null ? text : text.replace(`${root}/`, ''));
  print({ root, settings: Object.fromEntries(settings), warnings }, () => {
    const rows = settings.flatMap(([key, { value, from }]) =>
      flatten(key, value).map(([name, text]) => [name, short(text), short(from)]),
    );
    const place = root ?? 'none here; `bloom init` makes one';
    return `Root: ${place}\n\n${table([['SETTING', 'VALUE', 'FROM'], ...rows])}`;
  });
}

export async function setProtocol(protocol: GitProtocol): Promise<void> {
  const home = readEnvironment().BLOOM_HOME;
  await setGitProtocol(home, protocol);
  const file = homeLayout(home).config;
  print({ gitProtocol: protocol, file }, `git_protocol is ${protocol}, in ${file}.`);
  const { gitProtocol, origins } = configHere();
  if (gitProtocol !== protocol) warn(`Here, ${origins.git_protocol?.from} overrides it.`);
}

/** A value under the keys that a config file uses, with no credential in it. */
function asWritten(value: unknown): unknown {
  if (typeof value === 'string') return withoutCredentials(value);
  if (Array.isArray(value)) return value.map(asWritten);
  if (typeof value !== 'object' || value === null) return value ?? null;
  // A collaborator or a specialist.
  if ('role' in value) return Object.values(value).join(':');
  const { kind, argv, name: _inTheKey, ...rest } = value as Record<string, unknown>;
  return Object.fromEntries(
    Object.entries({ [String(kind)]: argv, ...rest })
      .filter(([, inner]) => inner !== undefined)
      .map(([key, inner]) => [key.replace(/[A-Z]/g, '_$&').toLowerCase(), asWritten(inner)]),
  );
}

function flatten(key: string, value: unknown): [key: string, text: string][] {
  if (value === null) return [[key, '(unset)']];
  if (Array.isArray(value)) return value.length === 0 ? [] : [[key, `[${value.join(', ')}]`]];
  if (typeof value !== 'object') {
    return [[key, typeof value === 'string' ? value : JSON.stringify(value)]];
  }
  return Object.entries(value).flatMap(([inner, item]) => flatten(`${key}.${inner}`, item));
}
