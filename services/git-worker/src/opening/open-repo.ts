import { existsSync } from 'node:fs';
import {
  type JobInput,
  type JobResult,
  type RepoLocation,
  type RepoSource,
  splitAggregate,
} from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { GitError, gitProblem, repoLocation, type RepoPlace } from '@bloom/git';
import { readRecordsOn } from '../decisions/read-records.ts';
import { setupFailure } from '../failures.ts';
import type { Host } from '../host.ts';
import { findBranch } from '../repository/branches.ts';
import { remotesIn } from '../repository/config.ts';
import { savedHosts } from '../repository/hosts.ts';
import { describeMissingRemote, remoteOf } from '../repository/remotes.ts';
import { Repository } from '../repository/repository.ts';
import { openShared } from '../sharing/open.ts';
import { clonedRepo, newRepo } from './own-repos.ts';
import { tidySubfolder } from './subfolder.ts';

/** Finds, clones or makes the repo, and checks what was asked of it. Changes no one's checkout. */
export async function openRepo(
  host: Host,
  { source }: JobInput<'OpenRepo'>,
  job: JobContext,
): Promise<JobResult<'OpenRepo'>> {
  const problem = await gitProblem();
  if (problem) throw setupFailure(problem);

  const location = await (host.isOneOfSeveral ? openShared : openHere)(host, source, job);
  const { path, defaultBranch } = location;
  const repository = await Repository.open(path, job.signal);
  await checkSubfolder(repository, source, defaultBranch);
  const wanted = { branch: source.into ?? defaultBranch, known: '' };
  const decisions = await readRecordsOn(
    repository,
    { ...source, ...location, github: undefined },
    wanted,
  );
  const hasRemote = remotesIn(repository.config).size > 0;
  const network = savedHosts(repository.config);
  return {
    ...location,
    hasRemote,
    ...(network.length > 0 && { network }),
    ...(decisions && { decisions }),
  };
}

async function openHere(host: Host, source: RepoSource, job: JobContext): Promise<RepoLocation> {
  const folder = source.path ?? (await ownRepo(host, source, job));
  const { path, defaultBranch } = await locate(folder, source);
  if (source.remote !== undefined) {
    const repository = await Repository.open(path, job.signal);
    if (!remoteOf(repository, source.remote)) {
      throw setupFailure(describeMissingRemote(repository, source.remote));
    }
  }
  return { path, defaultBranch, host: host.id, delivery: 'git' };
}

async function ownRepo(host: Host, { name, url, github }: RepoSource, job: JobContext) {
  if (github !== undefined) {
    const access = await (
      await host.gitHub(splitAggregate(job.aggregate).id)
    )
      .repo(github)
      .gitAccess();
    return clonedRepo(host, access, job);
  }
  return url === undefined ? newRepo(host, name, job) : clonedRepo(host, { url }, job);
}

async function locate(folder: string, { url }: RepoSource): Promise<RepoPlace> {
  if (!existsSync(folder)) {
    const remedy = url === undefined ? 'Check the path.' : 'Clone it with `bloom repo sync`.';
    throw setupFailure(`There is no repo at ${folder}, which does not exist. ${remedy}`);
  }
  const place = await repoLocation(folder).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    throw setupFailure(`Bloom cannot open the repo at ${folder}.\n${error.stderr}`, error);
  });
  if (!place) {
    throw setupFailure(
      `${folder} is not a git repo. Run \`git init\` in it, and commit its files.`,
    );
  }
  // It may be meant as a repo of its own, and the one around it must not be changed on a guess.
  if (place.subfolder !== '') {
    throw setupFailure(
      `${folder} is a folder inside the repo at ${place.path}. To work on that part of it, ` +
        `use --repo ${place.path} --path ${place.subfolder}; to make it a repo, run \`git init\` in it.`,
    );
  }
  return place;
}

async function checkSubfolder(repository: Repository, source: RepoSource, defaultBranch: string) {
  const subfolder = tidySubfolder(source.subfolder);
  if (subfolder === '') return;
  const head = await findBranch(repository, source, source.into ?? defaultBranch, defaultBranch);
  // In a repo with no commits, every folder is still to come.
  if (head === null || (await repository.resolve(`${head}:${subfolder}/`))) return;
  throw setupFailure(
    `${repository.path} has no committed folder ${subfolder} on ${source.into ?? defaultBranch}. ` +
      `Check --path, which starts at the repo's top, or commit a file in that folder.`,
  );
}
