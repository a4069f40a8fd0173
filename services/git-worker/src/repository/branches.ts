import { posix } from 'node:path';
import type { Repo } from '@bloom/contracts';
import { setupFailure } from '../failures.ts';
import { emptyTree, writeCommit } from './commits.ts';
import { ownRefs } from './own-refs.ts';
import { remoteOf } from './remotes.ts';
import type { Repository } from './repository.ts';

/** Always spelt out, or a tag of the same name would win. */
export const headsRef = (branch: string) => `refs/heads/${branch}`;

export const branchHead = (repository: Repository, branch: string) =>
  repository.resolve(headsRef(branch));

/** How the branch of a document's pull request begins. */
export const DOCUMENT_BRANCHES = 'bloom/docs-';

type Whereabouts = Partial<Pick<Repo, 'remote' | 'into' | 'defaultBranch'>> & {
  /** Only a name, before the repo is connected. */
  github?: Repo['github'] | string;
};

const nameOnGitHub = ({ github }: Whereabouts) =>
  typeof github === 'object' ? github.name : undefined;

/** GitHub's branch, as it was last fetched. Null on plain git. */
export async function gitHubHead(repository: Repository, repo: Whereabouts, branch: string) {
  const name = nameOnGitHub(repo);
  return name === undefined ? null : repository.resolve(ownRefs.gitHubBranch(name, branch));
}

/** The heads of the documents that Bloom has proposed on GitHub, as last fetched. */
export async function proposedHeads(repository: Repository, repo: Repo): Promise<string[]> {
  if (!repo.github) return [];
  const pattern = ownRefs.gitHubBranch(repo.github.name, `${DOCUMENT_BRANCHES}*`);
  const heads = await repository.git(['for-each-ref', '--format=%(objectname)', pattern]);
  return heads.split('\n').filter(Boolean);
}

/**
 * The main target is always GitHub's. Another branch stays local while it is ahead, or has changes
 * that Bloom landed here and GitHub lacks, since later tasks build on those.
 */
async function currentHead(repository: Repository, repo: Whereabouts, branch: string) {
  const theirs = await gitHubHead(repository, repo, branch);
  if (theirs && branch === (repo.into ?? repo.defaultBranch)) return theirs;
  const local = await branchHead(repository, branch);
  if (!theirs || !local) return local ?? theirs;
  if (await repository.contains(local, theirs)) return local;
  const args = ['rev-list', '-1', '--grep=^Bloom-Change: ', local, `^${theirs}`];
  return (await repository.git(args)) === '' ? theirs : local;
}

/**
 * The head of the first of `branches` that exists: here, on GitHub if the repo is connected or, as
 * after a clone, on the remote. It fetches nothing.
 */
export async function findBranch(
  repository: Repository,
  repo: Whereabouts,
  ...branches: string[]
): Promise<string | null> {
  const remote = remoteOf(repository, repo.remote);
  for (const branch of branches) {
    const head =
      (await currentHead(repository, repo, branch)) ??
      (remote === null ? null : await repository.resolve(`refs/remotes/${remote}/${branch}`));
    if (head) return head;
  }
  return null;
}

/** Fails unless the branch is still at `from`; null means that it must not exist. */
export async function moveBranch(
  repository: Repository,
  branch: string,
  { from, to }: { from: string | null; to: string },
): Promise<void> {
  await repository.moveRefs({ ref: headsRef(branch), to, from }).catch(async (error: unknown) => {
    if (from === null) refuseClash(repository, branch, await branchUnder(repository, branch));
    throw error;
  });
}

/** git keeps branches as files, so `a` and `a/b` cannot both exist. */
export async function requireFreeName(repository: Repository, branch: string): Promise<void> {
  for (let above = posix.dirname(branch); above !== '.'; above = posix.dirname(above)) {
    if (await branchHead(repository, above)) refuseClash(repository, branch, above);
  }
  // Nobody else names branches under one of Bloom's own. If they have, making it says so.
  if (!branch.startsWith('bloom/'))
    refuseClash(repository, branch, await branchUnder(repository, branch));
}

const branchUnder = (repository: Repository, branch: string) =>
  repository.git([
    'for-each-ref',
    '--count=1',
    '--format=%(refname:lstrip=2)',
    `${headsRef(branch)}/`,
  ]);

function refuseClash(repository: Repository, branch: string, clash: string): void {
  if (clash === '') return;
  throw setupFailure(
    `git cannot have a branch ${branch} beside ${clash} in ${repository.path}. ` +
      `Rename that one with \`git branch -m\`.`,
  );
}

/** Where work for `target` starts. An empty repo gets its first commit here, so take the turn. */
export async function startingPoint(
  repository: Repository,
  { repo, target, base }: { repo: Repo; target: string; base: string },
): Promise<string> {
  const found = await findBranch(repository, repo, target, base);
  if (found) return found;
  // A feature starts from the main target, which itself may have yet to start.
  if (base === repo.into && base !== repo.defaultBranch)
    return startingPoint(repository, { repo, target: base, base: repo.defaultBranch });
  if (base !== repo.defaultBranch || (await hasCommits(repository))) {
    throw setupFailure(
      `${repo.path} has no branch ${base} to start from. Create or fetch it, or name another.`,
    );
  }
  // Its tree is empty, so a checkout that waits on this branch stays true to it.
  const tree = await emptyTree(repository);
  const root = await writeCommit(repository, { tree, parents: [], message: 'Initial commit\n' });
  await moveBranch(repository, base, { from: null, to: root });
  return root;
}

async function hasCommits(repository: Repository): Promise<boolean> {
  const args = ['rev-list', '--ignore-missing', '-1', 'HEAD', '--branches', '--remotes', '--'];
  return (await repository.git(args)) !== '';
}
