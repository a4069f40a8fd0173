import { existsSync } from 'node:fs';
import { SettingsError } from '../environment.ts';
import { checkYaml } from '../yaml/fields.ts';
import { byPosition, describeProblem, type FileProblem, isError } from '../yaml/problems.ts';
import { parseYaml, readYaml, type YamlFile } from '../yaml/read.ts';
import { isMapping } from '../yaml/value.ts';
import { ConfigFile } from './schema.ts';

export const CONFIG_LIMITS = { maxBytes: 2 ** 20 };

export interface CheckedConfig {
  yaml: YamlFile;
  /** Empty if any problem is an error. */
  values: ConfigFile;
  problems: FileProblem[];
}

/** A file that does not exist is an empty one. */
export function readConfigFile(file: string): CheckedConfig {
  return checkConfig(
    existsSync(file) ? readYaml(file, CONFIG_LIMITS) : parseYaml('', file, CONFIG_LIMITS),
  );
}

export function checkConfig(yaml: YamlFile): CheckedConfig {
  const { data, problems } = checkYaml(yaml, ConfigFile);
  return {
    yaml,
    values: data ?? {},
    problems: [...problems, ...repeatedRepos(yaml)].sort(byPosition),
  };
}

/** Case is ignored, as two such names would share a folder on macOS. */
function repeatedRepos(yaml: YamlFile): FileProblem[] {
  const repos = isMapping(yaml.value) && Array.isArray(yaml.value.repos) ? yaml.value.repos : [];
  const lines = new Map<string, number>();
  return repos.flatMap((repo, index) => {
    if (!isMapping(repo) || typeof repo.name !== 'string') return [];
    const place = yaml.locate(['repos', index, 'name']);
    const name = repo.name.trim().toLowerCase();
    const first = lines.get(name);
    lines.set(name, first ?? place.line);
    if (first === undefined) return [];
    const message = `The repo "${repo.name}" is already listed on line ${first}.`;
    return { severity: 'error', ...place, message, hint: 'Rename or remove one of the two.' };
  });
}

export function refuseErrors(problems: FileProblem[]): void {
  if (!problems.some(isError)) return;
  const lines = problems.map(describeProblem);
  throw new SettingsError(['The settings have mistakes:', ...lines].join('\n  '));
}
