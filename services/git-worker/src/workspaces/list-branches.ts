import type { HostInput, HostResult } from '@bloom/contracts';
import type { Host } from '../host.ts';
import { remoteOf } from '../repository/remotes.ts';
import { Repository } from '../repository/repository.ts';
import { upToDate } from '../sharing/current.ts';

const MAX_BRANCHES = 1000;

/** A branch that only the remote has counts too, as far as the repo has fetched it. */
export async function listBranches(
  host: Host,
  { repo: given }: HostInput<'ListBranches'>,
): Promise<HostResult<'ListBranches'>> {
  const repo = await upToDate(host, given);
  const repository = await Repository.open(repo.path);
  const remote = remoteOf(repository, repo.remote);
  const folders = ['refs/heads/', ...(remote === null ? [] : [`refs/remotes/${remote}/`])];
  const args = ['for-each-ref', '--sort=-committerdate', '--format=%(refname)', ...folders];
  const names = (await repository.git(args)).split('\n').flatMap((ref) => {
    const folder = folders.find((each) => ref.startsWith(each));
    return folder ? ref.slice(folder.length) : [];
  });
  const branches = new Set(names.filter((name) => name !== 'HEAD' && !name.startsWith('bloom/')));
  return { branches: [...branches].slice(0, MAX_BRANCHES) };
}
