import type { Command, CommandData, Event, Input, Refusal } from '@bloom/contracts';
import { retryNow } from '../kernel/dead-jobs.ts';
import {
  acceptFailure,
  acceptResult,
  findJob,
  type Finished,
  jobFor,
  sure,
} from '../kernel/jobs.ts';
import { EventRecorder } from '../kernel/recorder.ts';
import { refuse, type Verdict } from '../kernel/refusals.ts';
import { isOutOfRetries } from '../kernel/retries.ts';
import {
  advanceQueue,
  BATCH,
  endBatch,
  type QueueRecorder,
  reject,
  sizeToVerify,
  takeAdvance,
  takeCandidate,
} from './batch.ts';
import { evolve, findQueued, inBatch, type QueueState } from './state.ts';

export function decide(state: QueueState, { command, now }: Input): Event[] | Refusal {
  const recorder = new EventRecorder(state, now, evolve);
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
    case 'ReportObstacle':
      if (!findJob(state, data.job) || state.obstacle === data.reason) return;
      return recorder.emit('BranchObstructed', { reason: data.reason });
    case 'ReportWait':
      if (!findJob(state, data.job) || state.obstacle === data.reason) return;
      if (data.reason === null) return recorder.emit('BranchCleared', {});
      return recorder.emit('BranchObstructed', { reason: data.reason });
    case 'RetryJob':
      return retryNow(recorder, data);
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

function takeFailure(recorder: QueueRecorder, report: CommandData<'ReportFailure'>): void {
  const failed = acceptFailure(recorder, report);
  if (!failed || !isOutOfRetries(failed.failures)) return;
  const [only, ...others] = inBatch(recorder.state);
  // One change may be the cause, so the others get their own try.
  if (only && others.length === 0) {
    reject(recorder, only.change, { reason: 'trouble', evidence: report.failure.message });
  }
  endBatch(recorder, true);
}
