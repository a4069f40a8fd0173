import type { JobInput, JobResult, Return } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { mergeTrees } from '../../delivery/plain-git/merging.ts';
import type { Host } from '../../host.ts';
import { writeCommit } from '../../repository/commits.ts';
import { Upstream } from '../upstream.ts';

/** A pull request at `head`, whose target is at `from`. */
interface Behind {
  pull: number;
  head: string;
  target: string;
  from: string;
}

/** For a check that has been mended on the base. */
export async function updateWithBase(
  host: Host,
  { repo, ...input }: JobInput<'UpdatePull'>,
  job: JobContext,
): Promise<JobResult<'UpdatePull'>> {
  const upstream = await Upstream.open(host, repo, job);
  await upstream.fetch([input.pull]);
  const from = await upstream.head(input.target);
  const { state, head: side } = await upstream.api.readPullRequest(input.pull);
  const theirs = state === 'open' && (await upstream.head(side.branch));
  if (!from || !theirs || (await upstream.repository.contains(input.head, from)))
    return { head: null };
  const behind = { ...input, from };
  const update = await (theirs === input.head
    ? updatePull(upstream, behind)
    : findUpdate(upstream, behind, theirs));
  return { head: update?.pull?.head ?? null };
}

const updated = (target: string, pull: NonNullable<Return['pull']>): Return => ({
  reason: 'updated',
  evidence: `${target} takes only a pull request that holds its newest commit, which is now merged in.`,
  pull,
});

/** Merges the base into Bloom's own pull request. A person's stays theirs. */
export async function updatePull(upstream: Upstream, behind: Behind): Promise<Return> {
  const { repository, api } = upstream;
  const { pull: number, head, target, from } = behind;
  const { key, fork, url, head: side } = await api.readPullRequest(number);
  const merged = key !== null && !fork && (await mergeTrees(repository, head, from));
  if (!merged || 'conflicts' in merged) {
    const evidence =
      `${target} takes only a pull request that holds its newest commit, and #${number} is ` +
      `behind it. Merge ${target} into ${side.branch}: Bloom does not push to a person's branch.`;
    return { reason: 'conflict', evidence, targetHead: from };
  }

  const message = `Merge ${target} into ${side.branch}\n`;
  const to = await writeCommit(repository, { tree: merged.tree, parents: [head, from], message });
  const pushed = await upstream.push(side.branch, { from: head, to });
  if (pushed.outcome === 'refused') throw upstream.refusal(side.branch, pushed.reason);
  if (pushed.outcome === 'moved') {
    return { reason: 'stale', evidence: `Someone has pushed to pull request #${number}.` };
  }
  await upstream.fetch([number]);
  return updated(target, { number, url, head: to });
}

/** Knows an update that was pushed before a crash by its content, which nobody can feign. */
export async function findUpdate(
  upstream: Upstream,
  { pull: number, head, target, from }: Behind,
  newHead: string,
): Promise<Return | null> {
  const { repository, api } = upstream;
  const merged = await mergeTrees(repository, head, from);
  const found = await repository.try(['rev-parse', `${newHead}^{tree}`, `${newHead}^@`]);
  if ('conflicts' in merged || found.stdout !== [merged.tree, head, from].join('\n')) return null;
  const { key, url } = await api.readPullRequest(number);
  return key === null ? null : updated(target, { number, url, head: newHead });
}
