import type { JobInput, JobResult } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { GitError } from '@bloom/git';
import { NO_TERMINAL, setupFailure, withRemote } from '../failures.ts';
import { credentialFor } from '../github/upstream.ts';
import type { Host } from '../host.ts';
import { transferLfs, usesLfs } from '../lfs/objects.ts';
import { branchHead, headsRef } from '../repository/branches.ts';
import { describeMissingRemote, remoteOf } from '../repository/remotes.ts';
import { Repository } from '../repository/repository.ts';
import { PUSH } from '../repository/transfers.ts';

/** Pushes this branch and nothing else, never by force, whatever the repo's push settings say. */
export async function pushBranch(
  host: Host,
  { repo, branch }: JobInput<'PushBranch'>,
  job: JobContext,
): Promise<JobResult<'PushBranch'>> {
  const repository = await Repository.open(repo.path, job.signal);
  const remote = remoteOf(repository, repo.remote);
  if (remote === null) throw setupFailure(describeMissingRemote(repository, repo.remote));
  const head = await branchHead(repository, branch);
  if (head === null) throw setupFailure(`${repo.path} has no branch ${branch} to push.`);

  const access = await credentialFor(
    host,
    repo,
    job,
    repository.config.get(`remote.${remote}.url`),
  );
  // LFS would do this in its pre-push hook, and no hook runs.
  if (await usesLfs(repository, head))
    await transferLfs(repository, ['push', remote, head], { config: access });

  const args = [...PUSH, '--', remote, `${head}:${headsRef(branch)}`];
  const config = { ...access, [`remote.${remote}.mirror`]: 'false' };
  const remedy = `Check that \`git push ${remote} ${branch}\` works in ${repo.path} with no prompt.`;

  await withRemote({ doing: `push ${branch} to ${remote}`, remedy }, async () => {
    const result = await repository.try(args, { ...NO_TERMINAL, config });
    if (result.exitCode === 0) return;
    const verdict = /^!\t\S+\t(.*)$/m.exec(result.stdout)?.[1];
    if (verdict?.startsWith('[rejected]')) {
      throw setupFailure(
        `${branch} on ${remote} has commits that ${repo.path} lacks, and Bloom never forces a ` +
          `push. The work is safe on the local branch: pull, then push it.`,
      );
    }
    if (verdict?.startsWith('[remote rejected]')) {
      const said = result.stderr.match(/^remote: .*\S/gm) ?? [];
      const advice =
        `${remote} refused ${branch}, which may be protected. The work is safe on the local ` +
        `branch: push it under another name and open a pull request, or use --into.`;
      throw setupFailure([advice, verdict, ...said.slice(-10)].join('\n'));
    }
    throw new GitError(args, result);
  });
  return { remote };
}
