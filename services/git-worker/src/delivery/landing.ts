import {
  aggregates,
  type Candidate,
  type CandidateEntry,
  type Change,
  type JobInput,
  type JobResult,
  treeToLandAtOnce,
} from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { fetchIfConnected } from '../github/upstream.ts';
import type { Host } from '../host.ts';
import { findBranch } from '../repository/branches.ts';
import { fingerprintsOfLanding } from '../repository/fingerprints.ts';
import { ownRefs } from '../repository/own-refs.ts';
import { Repository } from '../repository/repository.ts';
import { treeOf } from '../repository/trees.ts';
import { upToDate } from '../sharing/current.ts';
import { forgetWork, saveWork } from '../sharing/saving.ts';
import { noteTarget } from '../workspaces/seen-of-target.ts';
import { deliveryFor } from './delivery.ts';
import { tryToAdvance } from './plain-git/advance-branch.ts';
import { takenIn } from './plain-git/catching-up.ts';

// The merge queue's steps may each run on another host, so the candidate is saved between them.

export async function buildCandidate(
  host: Host,
  { changes, recalled }: JobInput<'BuildCandidate'>,
  job: JobContext,
): Promise<Candidate> {
  const [first] = changes;
  if (!first) throw new Error('A candidate needs a change');
  const heads = changes.flatMap(({ content }) => (content.kind === 'work' ? content.head : []));
  const repo = await upToDate(host, first.repo, heads);
  const here = changes.map((change) => ({ ...change, repo: { ...change.repo, path: repo.path } }));
  // A feature's branch moves by plain git, but what it catches up with is on GitHub.
  const catchUp = changes.find(({ content }) => content.kind === 'catch_up');
  if (catchUp && repo.github) {
    const asker = { aggregate: aggregates.project(catchUp.project), signal: job.signal };
    await fetchIfConnected(host, { ...repo, delivery: 'github' }, asker);
  }
  const delivery = deliveryFor(host, repo);
  // First, so that the build shows for good whether the change has landed.
  if (recalled) await delivery.recall?.({ ...first, repo }, job);
  const candidate = await delivery.buildCandidate({ ...first, repo }, here, job);

  const { target: branch, base: target } = first;
  if (branch !== target) {
    // The target may have just been made from its base, and may go back there as a change of its own.
    const repository = await Repository.open(repo.path, job.signal);
    const tip = await findBranch(repository, repo, target);
    // It is about to hold whatever these branches hold of its base.
    const others = changes.flatMap(({ from }) => from ?? []);
    if (tip) await noteTarget(host, repository, { repo, branch, target, tip, others });
  }

  const tip = candidate.entries.findLast((entry) => entry.outcome === 'built');
  if (tip) await saveWork(host, repo, { ref: ownRefs.candidate(first.target), commit: tip.commit });
  const entries = await withFingerprints(repo.path, candidate.entries, here, job);
  const passed = recalled ? undefined : treeToLandAtOnce(here);
  if (!tip || !passed) return { ...candidate, entries };

  const repository = await Repository.open(repo.path, job.signal);
  if ((await treeOf(repository, tip.commit)) !== passed) return { ...candidate, entries };
  const move = { repo, target: first.target, from: candidate.base, to: tip.commit };
  // If anything is in the way or goes wrong, it stays a candidate. The job that advances it then
  // tries again with this same commit, and knows how to wait, as for a full disk.
  const result = await repository
    .withLock(() => tryToAdvance(repository, move))
    .catch((error: unknown) => {
      job.signal.throwIfAborted();
      return String(error);
    });
  const hasLanded = typeof result !== 'string' && result.outcome === 'advanced';
  const landed = (entry: CandidateEntry): CandidateEntry =>
    hasLanded && entry.outcome === 'built' ? { ...entry, outcome: 'landed' } : entry;
  return { ...candidate, entries: entries.map(landed) };
}

async function withFingerprints(
  path: string,
  entries: CandidateEntry[],
  changes: readonly Change[],
  job: JobContext,
): Promise<CandidateEntry[]> {
  const repository = await Repository.open(path, job.signal);
  const marked = [];
  for (const entry of entries) {
    const change = changes.find(({ id }) => id === entry.change);
    if (change?.task === undefined || !('commit' in entry)) {
      marked.push(entry);
      continue;
    }
    const { repo, content } = change;
    const takesIn = content.kind === 'work' ? content.takesIn : undefined;
    const others = await takenIn(repository, repo, takesIn, entry.commit);
    const fingerprints = await fingerprintsOfLanding(repository, entry.commit, others);
    marked.push(fingerprints ? { ...entry, fingerprints } : entry);
  }
  return marked;
}

export async function advanceBranch(
  host: Host,
  input: JobInput<'AdvanceBranch'>,
  job: JobContext,
): Promise<JobResult<'AdvanceBranch'>> {
  const repo = await upToDate(host, input.repo);
  const change = input.change && { ...input.change, repo };
  const result = await deliveryFor(host, repo).advanceBranch({ ...input, repo, change }, job);
  if (result.outcome === 'advanced') {
    await forgetWork(host, repo, { ref: ownRefs.candidate(input.target), commit: input.to });
  }
  return result;
}
