import { identityIn } from './config.ts';
import type { Repository } from './repository.ts';
import { signCommit, signsCommits } from './signing.ts';

export interface Commit {
  tree: string;
  parents: string[];
  message: string;
}

const argumentsOf = ({ tree, parents }: Commit) => [...parents.flatMap((id) => ['-p', id]), tree];

/** A commit for a branch. It is signed where the owner signs theirs. */
export function writeCommit(repository: Repository, commit: Commit): Promise<string> {
  if (!signsCommits(repository)) return writeScratchCommit(repository, commit);
  const options = { input: commit.message, config: identityIn(repository) };
  return signCommit(repository, argumentsOf(commit), options);
}

/** Never signed: for a commit that only Bloom reads. */
export function writeScratchCommit(repository: Repository, commit: Commit): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', ...argumentsOf(commit)];
  return repository.git(args, { input: commit.message, config: identityIn(repository) });
}

/** Whether the repo has these commits, with everything that they refer to. */
export async function hasWhole(repository: Repository, ...commits: string[]): Promise<boolean> {
  const named = commits.map((commit) => `${commit}^{commit}`);
  for (const name of named) if (!(await repository.resolve(name))) return false;
  const args = ['rev-list', '--objects', '--quiet', ...named, '--not', '--all'];
  return commits.length === 0 || (await repository.try(args)).exitCode === 0;
}

export const writeBlob = (repository: Repository, text: string) =>
  repository.git(['hash-object', '-w', '--stdin'], { input: text });

export const emptyTree = (repository: Repository) => repository.git(['mktree']);

/**
 * The blob of `path` as a person last committed it on the line of `revision`. Files that name
 * servers are read so, because git-worker would take the owner's credentials to them.
 */
export async function ownersVersion(repository: Repository, revision: string, path: string) {
  const notBlooms = ['--first-parent', '--invert-grep', '--grep=^Bloom-Change: '];
  const args = ['rev-list', '--ignore-missing', '-1', ...notBlooms, revision, '--', path];
  const commit = await repository.git(args);
  return commit === '' ? null : repository.resolve(`${commit}:${path}`);
}
