import type { Candidate, Change, JobResult, Return } from '@bloom/contracts';
import { cancelJob, clearFailures, jobFor, requestJob } from '../kernel/jobs.ts';
import { type Recorder, sure } from '../kernel/recorder.ts';
import { some } from '../kernel/wording.ts';
import { type Batch, findQueued, inBatch, type Queued, type QueueState } from './state.ts';

const MAX_BATCH = 16;
export const BATCH = { kind: 'batch' } as const;

export type QueueRecorder = Recorder<QueueState>;

const names = ({ id, project }: Change) => ({ change: id, project });

/** How many of the built changes to verify next: all, then halves until the first bad one is found. */
export function sizeToVerify({ candidate, passed, failed }: Batch): number | null {
  const all = candidate?.built.length ?? 0;
  if (!failed) return passed < all ? all : null;
  return failed.size - passed > 1 ? Math.floor((passed + failed.size) / 2) : null;
}

/** How many may land. Changes with no checks share a batch only with one another. */
export function sizeToLand(state: QueueState): number {
  const batch = sure(state.batch, 'batch');
  return inBatch(state)[0]?.change.checks ? batch.passed : (batch.candidate?.built.length ?? 0);
}

/** Asks for whichever of the three jobs comes next: build, verify, advance. */
export function advanceQueue(recorder: QueueRecorder): void {
  const { state } = recorder;
  const { batch } = state;
  if (jobFor(state, BATCH)) return;
  if (!batch) return formBatch(recorder);
  if (!batch.candidate) return requestJob(recorder, { type: 'BuildCandidate', purpose: BATCH });

  // Halving only works if the branch itself passes. If it fails, any one change might mend it.
  if (batch.failed?.verification.baseRed && batch.failed.size > 1) return endBatch(recorder, true);
  if (inBatch(state)[0]?.change.checks && sizeToVerify(batch) !== null) {
    return requestJob(recorder, { type: 'Verify', purpose: BATCH });
  }
  if (sizeToLand(state) > 0) return requestJob(recorder, { type: 'AdvanceBranch', purpose: BATCH });
  finishBatch(recorder);
}

function formBatch(recorder: QueueRecorder): void {
  const { queued } = recorder.state;
  const first = queued.find(({ recalled }) => recalled) ?? queued[0];
  if (!first) return;
  // GitHub merges one pull request at a time, so each tree on the way has to have passed.
  const alone = ({ apart, recalled, change }: Queued) =>
    apart || recalled || change.repo.delivery === 'github';
  // A granted variable's value may be one project's own.
  const proof = ({ change: { checks, repo, project } }: Queued) =>
    JSON.stringify([
      checks,
      repo.setupInputs,
      repo.copy,
      repo.grants,
      repo.grants?.env.length ? project : null,
    ]);
  const fellows = queued.filter((other) => !alone(other) && proof(other) === proof(first));
  const batch = alone(first) ? [first] : fellows.slice(0, MAX_BATCH);
  recorder.emit('BatchFormed', { changes: batch.map(({ change }) => change.id) });
}

export function takeCandidate(recorder: QueueRecorder, candidate: Candidate): void {
  recorder.emit('CandidateBuilt', { candidate });
  let builtAny = false;
  for (const entry of candidate.entries) {
    const { change, recalled } = sure(findQueued(recorder.state, entry.change), 'such change');
    if (entry.outcome === 'landed') {
      const { commit, path, fingerprints } = entry;
      recorder.emit('ChangeMerged', { ...names(change), commit, path, flaky: false, fingerprints });
    } else if (recalled) {
      recorder.emit('ChangeWithdrawn', names(change));
      return endBatch(recorder);
    } else if (entry.outcome === 'built') {
      builtAny = true;
    } else if (builtAny) {
      // A change that conflicts behind another one waits, because that other change may yet fail.
    } else if (entry.outcome === 'needless') {
      const evidence =
        change.content.kind === 'catch_up'
          ? `${change.target} has it already.`
          : `${change.target} no longer holds anything of the change.`;
      reject(recorder, change, { reason: 'needless', evidence });
    } else if (entry.outcome === 'behind') {
      const evidence = `${change.target} has moved since the checks ran.`;
      reject(recorder, change, { reason: 'conflict', evidence, targetHead: candidate.base });
    } else {
      const other = change.content.kind === 'catch_up' ? change.content.revision : change.target;
      const evidence =
        entry.files.length > 0
          ? `It conflicts with ${other} in ${some(entry.files, 20)}.`
          : `It does not fit the history of ${other}, which has been rewritten.`;
      reject(recorder, change, { reason: 'conflict', evidence, targetHead: candidate.base });
    }
  }
}

export function takeAdvance(recorder: QueueRecorder, result: JobResult<'AdvanceBranch'>): void {
  if (result.outcome === 'advanced') return finishBatch(recorder, result.commit);
  if (result.outcome === 'returned') {
    const { outcome, ...why } = result;
    const { change } = sure(inBatch(recorder.state)[0], 'change in its batch');
    const path = recorder.state.batch?.candidate?.built[0]?.path;
    reject(recorder, change, { ...why, path });
  }
  endBatch(recorder);
}

/** After the branch has moved, or when nothing could land. `made` is a commit of GitHub's own. */
function finishBatch(recorder: QueueRecorder, made?: string): void {
  const { candidate, failed, flaky } = sure(recorder.state.batch, 'batch');
  const { base, built } = sure(candidate, 'candidate');
  const landed = built.slice(0, sizeToLand(recorder.state));
  const changeOf = (id: string) => sure(findQueued(recorder.state, id), 'such change').change;

  for (const { change, commit, path, fingerprints } of landed) {
    const merged = { commit: made ?? commit, path, flaky, fingerprints };
    recorder.emit('ChangeMerged', { ...names(changeOf(change)), ...merged });
  }
  const culprit = failed && built[failed.size - 1];
  if (culprit) {
    reject(recorder, changeOf(culprit.change), {
      reason: failed.verification.baseRed ? 'base_red' : 'verify_failed',
      evidence: failed.verification.output,
      timedOut: failed.verification.cause?.kind === 'timeout' || undefined,
      targetHead: landed.at(-1)?.commit ?? base,
    });
  }
  endBatch(recorder);
}

export function reject(recorder: QueueRecorder, change: Change, why: Return): void {
  recorder.emit('ChangeRejected', { ...names(change), ...why });
}

/** For when the job that waited has ended. */
export function clearWait(recorder: QueueRecorder): void {
  if (recorder.state.obstacle) recorder.emit('BranchCleared', {});
}

export function endBatch(recorder: QueueRecorder, apart = false): void {
  cancelJob(recorder, BATCH);
  clearFailures(recorder, BATCH);
  clearWait(recorder);
  recorder.emit('BatchEnded', { apart });
}
