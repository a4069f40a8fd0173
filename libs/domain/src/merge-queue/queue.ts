import { type CommandData, treeToLandAtOnce } from '@bloom/contracts';
import { retryNow } from '../kernel/dead-jobs.ts';
import { deciderOf, evolverOf } from '../kernel/decider.ts';
import { acceptFailure, acceptResult, evolveJobs, findJob, jobFor } from '../kernel/jobs.ts';
import { sure } from '../kernel/recorder.ts';
import { isOutOfRetries, isRetriedSoon } from '../kernel/retries.ts';
import { oneLine, shorten } from '../kernel/wording.ts';
import {
  advanceQueue,
  BATCH,
  clearWait,
  endBatch,
  type QueueRecorder,
  reject,
  sizeToVerify,
  takeAdvance,
  takeCandidate,
} from './batch.ts';
import { effects } from './effects.ts';
import { evolveQueue, findQueued, inBatch, initialState, type QueueState } from './state.ts';

export const queue = deciderOf<QueueState>({
  name: 'A merge queue',
  initialState,
  evolve: evolverOf<QueueState>(evolveJobs, evolveQueue),
  commands: {
    EnqueueChange(recorder, data) {
      const { state } = recorder;
      const { id } = data.change;
      if (!findQueued(state, id) && !state.settled.includes(id))
        recorder.emit('ChangeEnqueued', data);
    },
    WithdrawChange(recorder, data) {
      const { state } = recorder;
      if (state.settled.includes(data.change) || findQueued(state, data.change)?.recalled) return;
      if (!state.batch?.changes.includes(data.change))
        return recorder.emit('ChangeWithdrawn', data);
      const job = jobFor(state, BATCH)?.type;
      const changes = inBatch(state).map(({ change }) => change);
      const mayHaveLanded =
        job === 'AdvanceBranch' ||
        (job === 'BuildCandidate' && treeToLandAtOnce(changes) !== undefined);
      recorder.emit(mayHaveLanded ? 'WithdrawalRequested' : 'ChangeWithdrawn', data);
      endBatch(recorder);
    },
    ReportResult(recorder, report) {
      const job = acceptResult(recorder, report);
      if (job) clearWait(recorder);
      if (job?.type === 'BuildCandidate') return takeCandidate(recorder, job.result);
      if (job?.type === 'AdvanceBranch') return takeAdvance(recorder, job.result);
      if (job?.type !== 'Verify') return;
      const size = sure(sizeToVerify(sure(recorder.state.batch, 'batch')), 'size to verify');
      recorder.emit('CandidateVerified', { size, verification: job.result });
    },
    ReportFailure(recorder, report) {
      const failed = acceptFailure(recorder, report);
      if (!failed) return;
      clearWait(recorder);
      if (isRetriedSoon(failed.failures)) return;
      if (!isOutOfRetries(failed.failures)) return explainRetry(recorder, report.failure.message);
      const [only, ...others] = inBatch(recorder.state);
      // One change may be the cause, so the others get their own try.
      if (only && others.length === 0) {
        reject(recorder, only.change, { reason: 'trouble', evidence: report.failure.message });
      }
      endBatch(recorder, true);
    },
    ReportWait: takeWait,
    RetryJob: (recorder, data) => retryNow(recorder, data) ?? clearWait(recorder),
  },
  advance: (recorder) => recorder.settle(() => advanceQueue(recorder)),
  effects,
});

function takeWait(recorder: QueueRecorder, wait: CommandData<'ReportWait'>): void {
  const job = findJob(recorder.state, wait.job);
  if (!job) return;
  const isKnown =
    recorder.state.obstacle === wait.reason && (job.needsPerson ?? false) === wait.needsPerson;
  if (!isKnown) recorder.emit('JobWaiting', wait);
}

/** A project cannot see the queue's failures, so it is told of a retry that it would notice. */
function explainRetry(recorder: QueueRecorder, message: string): void {
  advanceQueue(recorder);
  const { job } = sure(jobFor(recorder.state, BATCH), 'job to retry with');
  const reason = `The merge queue met a failure, and tries again: ${shorten(oneLine(message), 300)}`;
  takeWait(recorder, { job, reason, needsPerson: false });
}
