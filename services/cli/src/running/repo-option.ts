import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, isAbsolute, join, normalize, relative } from 'node:path';
import { isBranchName, type RepoSource, URL_LIKE } from '@bloom/contracts';
import { repoLocation } from '@bloom/git';
import {
  type Config,
  entryFor,
  type Environment,
  loadConfig,
  resolvePath,
  setUpFor,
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
  /** The root where the command runs lists it. */
  listsRepo: boolean;
  repo: RepoSource;
}

const REMEDY = 'Give --repo the folder of a git repo, or its name in the config.';

const plainUrl = (url: string) => url.replace(/(\.git)?\/*$/, '');

/** The repo that a command works in, and what its shell says of settings. `name` names a new repo. */
export async function chooseRepo(
  options: RepoOptions,
  { name, cwd, env }: { name: string; cwd: string; env: Environment },
) {
  const { into, path } = options;
  if (into !== undefined && !isBranchName(into)) {
    throw new UsageError(`--into takes a branch, and git refuses the name "${into}".`);
  }
  const github = options.github === undefined ? undefined : gitHubNameIn(options.github);
  const here = loadConfig({ cwd, env });
  const made: Chosen = { listsRepo: false, repo: { name } };
  const { listsRepo, repo } =
    options.repo === undefined
      ? github
        ? fromGitHub(github, here)
        : made
      : await findRepo(options.repo, here, cwd);
  const subfolder = path === undefined ? repo.subfolder : subfolderOf(repo, path);
  return {
    setUp: setUpFor(here, { listsRepo }),
    warnings: here.warnings,
    repo: { ...repo, subfolder, into: into ?? repo.into, ...(github && { github }) },
  };
}

/** The root's entry for it gives its setup and verify. Bloom clones what is not on this machine. */
function fromGitHub(github: string, { repos }: Config): Chosen {
  const listed = repos.find((repo) => repo.github?.toLowerCase() === github.toLowerCase());
  if (!listed) return { listsRepo: false, repo: { name: basename(github) } };
  return {
    listsRepo: true,
    repo: existsSync(listed.path) ? listed : { ...listed, path: undefined },
  };
}

async function findRepo(text: string, here: Config, cwd: string): Promise<Chosen> {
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
    return { listsRepo: false, repo: { name, url: text } };
  }
  if (!listed || (!isUrl && existsSync(folder) && (await repoLocation(folder))?.subfolder === '')) {
    return atFolder(folder, here);
  }
  if (existsSync(listed.path)) return { listsRepo: true, repo: listed };
  const remedy = listed.url ? '`bloom repo sync` clones it.' : 'Mend its path in the config.';
  throw new UsageError(`The repo ${listed.name} is not at ${listed.path}. ${remedy}`);
}

/** With its entry in the root where the command runs, if it has one. Bloom reads the repo's own config. */
async function atFolder(folder: string, here: Config): Promise<Chosen> {
  if (!existsSync(folder)) {
    throw new UsageError(`There is nothing at ${folder}. ${REMEDY}`);
  }
  if (!statSync(folder).isDirectory()) throw new UsageError(`${folder} is a file. ${REMEDY}`);
  const place = await repoLocation(folder);
  if (!place && !relative(folder, homedir()).startsWith('..')) {
    // `git init` would put all of the owner's files in a repo.
    throw new UsageError(`${folder} is not a git repo. ${REMEDY}`);
  }
  if (!place) throw new UsageError(`${folder} is not a git repo. \`git init\` makes it one.`);

  const entry = entryFor(here, place.path);
  const name = basename(place.path).replace(/(?<=.)\.git$/, '');
  const subfolder = place.subfolder || entry?.subfolder;
  return { listsRepo: entry !== undefined, repo: { name, ...entry, path: place.path, subfolder } };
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
