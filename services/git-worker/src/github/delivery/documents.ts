import type { Change, JobResult } from '@bloom/contracts';
import { DOCUMENT_BRANCHES } from '../../repository/branches.ts';
import type { Upstream } from '../upstream.ts';

type Result = JobResult<'AdvanceBranch'>;

/** Pushes the commit to its target or, where that is protected, proposes it. */
export async function landDocument(
  upstream: Upstream,
  change: Change,
  { from, to }: { from: string; to: string },
): Promise<Result> {
  const { target } = change;
  const branch = DOCUMENT_BRANCHES + change.id;
  await upstream.fetch();
  const [head, proposed] = [await upstream.head(target), await upstream.head(branch)];

  if (head === null || !(await upstream.repository.contains(head, to))) {
    if (proposed) return propose(upstream, change, branch, proposed);
    if (head !== from) return { outcome: 'moved' };
    // Asked first, since an administrator's token could push past the rules.
    const rules = await upstream.api.branchRules(target);
    const pushed = rules.protected ? undefined : await upstream.push(target, { from, to });
    if (pushed?.outcome === 'moved') return { outcome: 'moved' };
    if (pushed?.outcome !== 'pushed') {
      await upstream.create(branch, to);
      return propose(upstream, change, branch, to);
    }
    await upstream.fetch();
  }
  await upstream.follow(target);
  return { outcome: 'advanced' };
}

async function propose(
  { api, repository }: Upstream,
  change: Change,
  branch: string,
  head: string,
): Promise<Result> {
  const message = await repository.git([
    'rev-list',
    '-1',
    '--no-commit-header',
    '--format=%B',
    head,
  ]);
  const { number, url } = await api.ensurePullRequest({
    key: change.id,
    title: message.split('\n', 1)[0] ?? '',
    // With the trailers, which a person's squash may take from here.
    body: message.replace(/^.*\n\n/, ''),
    head: branch,
    base: change.target,
  });
  const evidence = `${change.target} is protected.`;
  return { outcome: 'returned', reason: 'proposed', evidence, pull: { number, url, head } };
}
