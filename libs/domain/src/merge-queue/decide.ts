import type { Command, CommandData, Event, Input, Refusal } from '@bloom/contracts';
import { retryNow } from '../kernel/dead-jobs.ts';
import { acceptFailure, acceptResult, findJob, type Finished, jobFor } from '../kernel/jobs.ts';
import { Recorder, refuse, sure, type Verdict } from '../kernel/recorder.ts';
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
import { evolve, findQueued, inBatch, type QueueState } from './state.ts';

export function decide(state: QueueState, { command, now }: Input): Event[] | Refusal {
  const recorder = new Recorder(state, now, { evolve });
  const refusal = handle(recorder, command);
  if (refusal) return refusal;
  recorder.settle(() => advanceQueue(recorder));
  return recorder.events;
}

function handle(recorder: QueueRecorder, { type, data }: Command): Verdict {
  const { state } = recorder;
  switch (type) {
    case 'EnqueueChange': {
      const { id } = data.change;
      if (findQueued(state, id) || state.settled.includes(id)) return;
      return recorder.emit('ChangeEnqueued', data);
    }
    case 'WithdrawChange':
      return withdraw(recorder, data);
    case 'ReportResult':
      return takeResult(recorder, acceptResult(recorder, data));
    case 'ReportFailure':
      return takeFailure(recorder, data);
    case 'ReportWait':
      return takeWait(recorder, data);
    case 'RetryJob': {
      const refusal = retryNow(recorder, data);
      return refusal ?? clearWait(recorder);
    }
    default:
      return refuse('invalid', `A merge queue takes no ${type}.`);
  }
}

function withdraw(recorder: QueueRecorder, data: CommandData<'WithdrawChange'>): void {
  const { state } = recorder;
  if (state.settled.includes(data.change) || findQueued(state, data.change)?.recalled) return;
  if (!state.batch?.changes.includes(data.change)) return recorder.emit('ChangeWithdrawn', data);
  const mayHaveLanded = jobFor(state, BATCH)?.type === 'AdvanceBranch';
  recorder.emit(mayHaveLanded ? 'WithdrawalRequested' : 'ChangeWithdrawn', data);
  endBatch(recorder);
}

function takeResult(recorder: QueueRecorder, job: Finished | undefined): void {
  if (job) clearWait(recorder);
  switch (job?.type) {
    case 'BuildCandidate':
      return takeCandidate(recorder, job.result);
    case 'Verify': {
      const size = sure(sizeToVerify(sure(recorder.state.batch, 'batch')), 'size to verify');
      return recorder.emit('CandidateVerified', { size, verification: job.result });
    }
    case 'AdvanceBranch':
      return takeAdvance(recorder, job.result);
    default:
  }
}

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

function takeFailure(recorder: QueueRecorder, report: CommandData<'ReportFailure'>): void {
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
}
