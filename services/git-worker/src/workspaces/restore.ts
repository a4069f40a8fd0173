import type { JobInput } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { NO_TERMINAL, setupFailure } from '../failures.ts';
import { credentialFor } from '../github/upstream.ts';
import type { Host } from '../host.ts';
import { findBranch, headsRef } from '../repository/branches.ts';
import { remoteOf } from '../repository/remotes.ts';
import type { Repository } from '../repository/repository.ts';

/** Makes sure that the repo has a branch to restore from, fetching it if only the remote does. */
export async function requireBranch(
  host: Host,
  repository: Repository,
  { repo, branch }: JobInput<'CutWorkspace'>,
  job: JobContext,
): Promise<void> {
  if (await findBranch(repository, repo, branch)) return;
  const gone = `Restoring needs the branch ${branch}, which ${repo.path} no longer has.`;
  const remote = remoteOf(repository, repo.remote);
  if (remote === null) throw setupFailure(gone);

  const url = repository.config.get(`remote.${remote}.url`);
  const config = await credentialFor(host, repo, job, url);
  const refspec = `+${headsRef(branch)}:refs/remotes/${remote}/${branch}`;
  const args = ['fetch', '--no-tags', '--no-recurse-submodules', '--', remote, refspec];
  const { exitCode, stderr } = await repository.try(args, { ...NO_TERMINAL, config });
  if (exitCode !== 0) throw setupFailure(`${gone} Nor did ${remote} give it: ${stderr.trim()}`);
}
