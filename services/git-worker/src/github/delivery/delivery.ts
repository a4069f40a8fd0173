import { aggregates, type Change } from '@bloom/contracts';
import { type JobContext, NotYetError } from '@bloom/event-log';
import type { Delivery } from '../../delivery/delivery.ts';
import { buildCandidate } from '../../delivery/plain-git/build-candidate.ts';
import type { Host } from '../../host.ts';
import { ownRefs } from '../../repository/own-refs.ts';
import { Upstream } from '../upstream.ts';
import { landDocument } from './documents.ts';
import { mergePull, takeMerge } from './merge-pull.ts';

/** A batch is one change here, since GitHub merges one pull request at a time. */
export function gitHubDelivery(host: Host): Delivery {
  const open = ({ repo, project }: Change, { signal }: JobContext) =>
    Upstream.open(host, repo, { aggregate: aggregates.project(project), signal });

  return {
    async recall(change, job) {
      const { pull } = change;
      if (pull === undefined || (await (await open(change, job)).api.leaveQueue(pull))) return;
      throw new NotYetError(
        `GitHub will not let Bloom take pull request #${pull} out of its merge queue. Remove it there, or it will merge.`,
        { needsPerson: true },
      );
    },

    async buildCandidate({ repo, target, base }, [change, ...others], job) {
      if (!change || others.length > 0) throw new Error('A batch for GitHub is one change');
      const upstream = await open(change, job);
      const pull = change.pull && (await upstream.api.readPullRequest(change.pull));
      if (pull && pull.mergedCommit && pull.base.branch === target) {
        const commit = pull.mergedCommit;
        await takeMerge(upstream, { pull: pull.number, target, commit });
        const entries = [{ outcome: 'landed' as const, change: change.id, commit }];
        return { base: (await upstream.head(target)) ?? commit, entries };
      }
      await upstream.fetch(pull ? [pull.number] : []);
      await upstream.ensureTarget({ target, base });
      // As the main target, it is GitHub's branch even where the local one is ahead.
      return buildCandidate({ repo: { ...repo, into: target }, target, base }, [change], job);
    },

    async advanceBranch({ target, from, to, change }, job) {
      if (!change) throw new Error('GitHub needs the change that is to land');
      const upstream = await open(change, job);
      const { content, pull } = change;
      if (content.kind === 'work' ? pull === undefined : pull !== undefined) {
        throw new Error('Work, and only work, reaches GitHub by a pull request of its own');
      }
      const result =
        content.kind === 'work' && pull !== undefined
          ? await mergePull(upstream, { change, pull, head: content.head, from }, job)
          : await landDocument(upstream, change, { from, to });
      await upstream.repository.dropRef(ownRefs.candidate(target), to);
      return result;
    },
  };
}
