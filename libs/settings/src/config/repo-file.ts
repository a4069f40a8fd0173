import { existsSync, realpathSync } from 'node:fs';
import { normalize } from 'node:path';
import type { Choices, RepoSource } from '@bloom/contracts';
import { readEnvironment } from '../environment.ts';
import { describeProblem } from '../yaml/problems.ts';
import { parseYaml } from '../yaml/read.ts';
import { checkConfig, CONFIG_LIMITS, refuseErrors } from './file.ts';
import { choicesIn, type Config, loadConfig, originsIn, sourceOf } from './load.ts';
import { rootLayout } from './root.ts';

/** What a bloom.config.yaml says of one repo. */
export interface RepoFile {
  file: string;
  choices: Choices;
  /** Unset where it does not list the repo. */
  entry?: RepoSource;
  warnings: string[];
}

/** The entry for the repo whose real path this is. */
export const entryFor = ({ repos }: Config, path: string) =>
  repos.find((repo) => existsSync(repo.path) && realpathSync(repo.path) === path);

const unlisted = (file: string, repos: number) =>
  repos > 0 ? [`No repo in ${file} has "path: .", so none gives setup or verify.`] : [];

/**
 * The file that holds for a repo on this machine: that of `root` if one is given, and otherwise the
 * repo's own, or that of a root above it which lists it.
 */
export function readRepoFile(
  repo: Pick<RepoSource, 'name' | 'path'>,
  { home, root }: { home: string; root?: string },
): RepoFile | null {
  const env = readEnvironment({ BLOOM_HOME: home });
  const config = loadConfig({ cwd: root ?? repo.path ?? null, env, systemTimezone: false });
  if (config.root === null) return null;
  const entry = repo.path
    ? entryFor(config, repo.path)
    : config.repos.find(({ name }) => name === repo.name);
  const isOwn = config.root === repo.path;
  if (!entry && !isOwn && config.root !== root) return null;
  const file = rootLayout(config.root).config;
  const warnings = [
    ...config.warnings,
    ...(isOwn && !entry ? unlisted(file, config.repos.length) : []),
  ];
  return { file, choices: config.stated.root, entry, warnings };
}

/** The same, from the text of a file that was committed at a repo's top. */
export function parseRepoFile(text: string, file: string): RepoFile {
  const checked = checkConfig(parseYaml(text, file, CONFIG_LIMITS));
  refuseErrors(checked.problems);
  const { repos = [] } = checked.values;
  const own = repos.find(({ path }) => path && /^\.\/?$/.test(normalize(path)));
  return {
    file,
    choices: choicesIn(originsIn(checked)),
    entry: own && sourceOf(own),
    warnings: [
      ...checked.problems.map(describeProblem),
      ...(own ? [] : unlisted(file, repos.length)),
    ],
  };
}
