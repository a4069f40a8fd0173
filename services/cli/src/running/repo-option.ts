import { existsSync, realpathSync } from 'node:fs';
import { basename, isAbsolute, join, normalize, relative } from 'node:path';
import { isBranchName, type RepoSource } from '@bloom/contracts';
import { repoLocation } from '@bloom/git';
import {
  type Config,
  type Environment,
  loadConfig,
  resolvePath,
  withoutCredentials,
} from '@bloom/settings';
import { gitHubNameIn } from '../github/name.ts';
import { UsageError } from '../terminal/errors.ts';
import { warn } from '../terminal/output.ts';

export interface RepoOptions {
  repo?: string;
  path?: string;
  into?: string;
  github?: string;
}

interface Chosen {
  /** The settings that the project runs under. */
  config: Config;
  repo: RepoSource;
}

const URL_LIKE = /^([a-z][a-z0-9+.-]*:\/\/|[\w.-]+@[\w.-]+:)/i;
const plainUrl = (url: string) => url.replace(/(\.git)?\/*$/, '');

/** The repo that `bloom new` works in, with the owner's settings for it. `name` names a new one. */
export async function chooseRepo(
  options: RepoOptions,
  { name, cwd, env }: { name: string; cwd: string; env: Environment },
): Promise<Chosen> {
  const { into, path } = options;
  if (into !== undefined && !isBranchName(into)) {
    throw new UsageError(`--into takes a branch, and git refuses the name "${into}".`);
  }
  const github = options.github === undefined ? undefined : gitHubNameIn(options.github);
  const here = loadConfig({ cwd, env });
  const { config, repo } =
    options.repo === undefined
      ? { config: here, repo: github ? fromGitHub(github, here) : { name } }
      : await findRepo(options.repo, here, cwd, env);
  const subfolder = path === undefined ? repo.subfolder : subfolderOf(repo, path);
  return {
    config,
    repo: { ...repo, subfolder, into: into ?? repo.into, ...(github && { github }) },
  };
}

/** The root's entry for it gives its setup and verify. Bloom clones what is not on this machine. */
function fromGitHub(github: string, { repos }: Config): RepoSource {
  const listed = repos.find((repo) => repo.github?.toLowerCase() === github.toLowerCase());
  if (!listed) return { name: basename(github) };
  return existsSync(listed.path) ? listed : { ...listed, path: undefined };
}

async function findRepo(text: string, here: Config, cwd: string, env: Environment) {
  if (text.trim() === '') throw new UsageError('--repo is empty. Give a path or a URL.');
  if (withoutCredentials(text) !== text) {
    throw new UsageError(
      `The log would keep the credentials in that URL for ever. Use ${withoutCredentials(text)}, ` +
        "and leave them to git's credential helper.",
    );
  }
  const isUrl = URL_LIKE.test(text);
  const listed = here.repos.find(({ name, url }) =>
    isUrl ? url !== undefined && plainUrl(url) === plainUrl(text) : name === text,
  );
  const folder = resolvePath(cwd, text);
  if (isUrl && !listed) {
    const name = plainUrl(text).split(/[/:]/).at(-1) || 'repo';
    return { config: here, repo: { name, url: text } };
  }
  if (!listed || (!isUrl && existsSync(folder) && (await repoLocation(folder))?.subfolder === '')) {
    return atFolder(folder, here, env);
  }
  if (existsSync(listed.path)) return { config: here, repo: listed };
  const remedy = listed.url ? '`bloom repo sync` clones it.' : 'Mend its path in the config.';
  throw new UsageError(`The repo ${listed.name} is not at ${listed.path}. ${remedy}`);
}

/** The entry for it in the root where the command runs, or else in the repo's own config. */
async function atFolder(folder: string, here: Config, env: Environment): Promise<Chosen> {
  if (!existsSync(folder)) {
    const remedy = 'Give the path or URL of a repo, or leave --repo out to have a new one made.';
    throw new UsageError(`There is nothing at ${folder}. ${remedy}`);
  }
  const place = await repoLocation(folder);
  if (!place) throw new UsageError(`${folder} is not a git repo. \`git init\` makes it one.`);

  const own = () => loadConfig({ cwd: place.path, env });
  const entryIn = ({ repos }: Config) =>
    repos.find(({ path }) => existsSync(path) && realpathSync(path) === place.path);
  const config = entryIn(here) ? here : own();
  const entry = entryIn(config);
  const applies = entry !== undefined || config.root === place.path;
  if (!entry && applies && config.repos.length > 0) {
    warn(
      `No repo in ${config.root}/bloom.config.yaml has "path: .", so none gives setup or verify.`,
    );
  }
  const name = basename(place.path).replace(/(?<=.)\.git$/, '');
  const subfolder = place.subfolder || entry?.subfolder;
  return { config: applies ? config : here, repo: { name, ...entry, path: place.path, subfolder } };
}

function subfolderOf(repo: RepoSource, given: string): string | undefined {
  const inside = repo.path && isAbsolute(given) ? relative(repo.path, given) : given;
  const subfolder = normalize(inside).replace(/\/+$/, '');
  if (isAbsolute(inside) || subfolder.split('/')[0] === '..') {
    throw new UsageError(`--path takes a folder inside the repo, and ${given} is outside it.`);
  }
  const checkout = repo.path && existsSync(join(repo.path, '.git')) ? repo.path : null;
  if (checkout && !existsSync(join(checkout, subfolder))) {
    warn(`${checkout} has no ${subfolder}, so the project will make that folder.`);
  }
  return subfolder === '.' ? undefined : subfolder;
}
