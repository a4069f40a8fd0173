import type { Return } from '@bloom/contracts';
import { mergeTrees } from '../../delivery/plain-git/merging.ts';
import { writeCommit } from '../../repository/commits.ts';
import type { Upstream } from '../upstream.ts';
import type { Offer } from './merge-pull.ts';

const updated = (target: string, pull: NonNullable<Return['pull']>): Return => ({
  reason: 'updated',
  evidence: `${target} takes only a pull request that holds its newest commit, which is now merged in.`,
  pull,
});

/** Under strict protection, merges the base into Bloom's own pull request. A person's stays theirs. */
export async function updatePull(upstream: Upstream, offer: Offer): Promise<Return> {
  const { repository, api } = upstream;
  const { pull: number, head, from } = offer;
  const { target } = offer.change;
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
  { change, pull: number, head, from }: Offer,
  newHead: string,
): Promise<Return | null> {
  const { repository, api } = upstream;
  const merged = await mergeTrees(repository, head, from);
  const found = await repository.try(['rev-parse', `${newHead}^{tree}`, `${newHead}^@`]);
  if ('conflicts' in merged || found.stdout !== [merged.tree, head, from].join('\n')) return null;
  const { key, url } = await api.readPullRequest(number);
  return key === null ? null : updated(change.target, { number, url, head: newHead });
}
