import type {
  Candidate,
  CandidateEntry,
  Change,
  ChangeContent,
  Convention,
} from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { findDecision, placeDecision } from '../../decisions/placing.ts';
import { setupFailure } from '../../failures.ts';
import {
  branchHead,
  moveBranch,
  requireFreeName,
  startingPoint,
} from '../../repository/branches.ts';
import { holdersOf } from '../../repository/checkouts.ts';
import { writeScratchCommit } from '../../repository/commits.ts';
import { ownRefs } from '../../repository/own-refs.ts';
import { Repository } from '../../repository/repository.ts';
import { asSuccessorOf, droppedFrom } from '../../repository/rewrites.ts';
import { forgetSquashes } from '../../repository/squashes.ts';
import { readConvention } from '../../rules/convention.ts';
import type { Destination } from '../delivery.ts';
import { commitMessage } from '../message.ts';
import { buildCatchUp } from './catching-up.ts';
import { writeLanding } from './commits.ts';
import { placeDocument } from './documents.ts';
import { findLanded } from './landed.ts';
import { mergeTrees, type TreeResult } from './merging.ts';
import { revertLandings } from './reverting.ts';

/** Touches no checkout: every commit is made from objects alone. */
export async function buildCandidate(
  destination: Destination,
  changes: readonly Change[],
  job: JobContext,
): Promise<Candidate> {
  const repository = await Repository.open(destination.repo.path, job.signal);
  const base = await repository.withLock(() => ensureTarget(repository, destination));
  const ref = ownRefs.candidate(destination.target);
  const convention = await readConvention(repository, base);
  if (await repository.resolve(ref)) await forgetSquashes(repository, `${base}..${ref}`);

  const entries: CandidateEntry[] = [];
  let tip = base;
  for (const change of changes) {
    const { id, content } = change;
    const landed =
      content.kind === 'decision'
        ? await findDecision(repository, base, id, content)
        : await findLanded(repository, change, base);
    const entry = landed ?? (await build(repository, change, tip, convention));
    if (entry.outcome === 'built') tip = entry.commit;
    entries.push(entry);
  }

  if (tip !== base) await repository.withLock(() => repository.moveRefs({ ref, to: tip }));
  return { base, entries };
}

async function ensureTarget(repository: Repository, destination: Destination): Promise<string> {
  const { target } = destination;
  const head = await startingPoint(repository, destination);
  if (await branchHead(repository, target)) return head;

  await requireFreeName(repository, target);
  const [orphan] = await holdersOf(repository, target);
  if (orphan) {
    throw setupFailure(`${target} has no commit yet in ${orphan.path}. Make its first one there.`);
  }
  await moveBranch(repository, target, { from: null, to: head });
  return head;
}

async function build(
  repository: Repository,
  change: Change,
  tip: string,
  convention: Convention,
): Promise<CandidateEntry> {
  const { content, pull, target } = change;
  if (content.kind === 'catch_up') return buildCatchUp(repository, change, { ...content, tip });
  const dropped =
    content.kind === 'work' && content.branch
      ? await droppedFrom(
          repository,
          { branch: content.branch, target },
          { head: content.head, tip },
        )
      : [];
  // GitHub would merge the dropped commits back, so the work's branch has to lose them first.
  if (dropped.length > 0 && pull !== undefined) {
    return { outcome: 'conflict', change: change.id, files: [] };
  }
  const result = await treeAfter(
    repository,
    { ...change, content },
    await asSuccessorOf(repository, dropped, tip),
  );
  if ('conflicts' in result) {
    return { outcome: 'conflict', change: change.id, files: result.conflicts };
  }
  const { tree, ...document } = result;
  if (content.kind === 'revert' && tree === (await repository.resolve(`${tip}^{tree}`))) {
    return { outcome: 'needless', change: change.id };
  }
  if (
    content.kind === 'work' &&
    content.exact &&
    tree !== (await repository.resolve(`${content.head}^{tree}`))
  ) {
    return { outcome: 'behind', change: change.id };
  }
  // GitHub makes a pull request's commit itself, so this one is only verified, and needs no key.
  const commit =
    content.kind === 'work' && pull !== undefined
      ? await writeScratchCommit(repository, {
          tree,
          parents: [tip, content.head],
          message: commitMessage(change),
        })
      : await writeLanding(repository, change, { tip, tree, convention, dropped });
  return { outcome: 'built', change: change.id, commit, ...document };
}

function treeAfter(
  repository: Repository,
  change: Change & { content: Exclude<ChangeContent, { kind: 'catch_up' }> },
  tip: string,
): Promise<TreeResult> {
  const { content } = change;
  switch (content.kind) {
    case 'work':
      return mergeTrees(repository, tip, content.head);
    case 'revert':
      return revertLandings(repository, tip, content);
    case 'document':
      return placeDocument(repository, tip, { ...change, content });
    case 'decision':
      return placeDecision(repository, tip, change, content);
  }
}
