import type { Command, CommandData, Event, Input, Refusal } from '@bloom/contracts';
import { Decision, refuse, type Verdict } from '../decision.ts';
import {
  acceptFailure,
  acceptResult,
  findJob,
  type Finished,
  isHopeless,
  jobFor,
  sure,
} from '../jobs.ts';
import { hasten } from '../dead-jobs.ts';
import {
  advanceQueue,
  BATCH,
  endBatch,
  type QueueDecision,
  reject,
  sizeToVerify,
  takeAdvance,
  takeCandidate,
} from './batch.ts';
import { evolve, findQueued, inBatch, type QueueState } from './state.ts';

export function decide(state: QueueState, { command, now }: Input): Event[] | Refusal {
  const decision = new Decision(state, now, evolve);
  const refusal = handle(decision, command);
  if (refusal) return refusal;
  decision.settle(advanceQueue);
  return decision.events;
}

function handle(decision: QueueDecision, { type, data }: Command): Verdict {
  const { state } = decision;
  switch (type) {
    case 'EnqueueChange': {
      const { id } = data.change;
      if (findQueued(state, id) || state.settled.includes(id)) return;
      return decision.emit('ChangeEnqueued', data);
    }
    case 'WithdrawChange':
      return withdraw(decision, data);
    case 'ReportResult':
      return takeResult(decision, acceptResult(decision, data));
    case 'ReportFailure':
      return takeFailure(decision, data);
    case 'ReportObstacle':
      if (!findJob(state, data.job) || state.obstacle === data.reason) return;
      return decision.emit('BranchObstructed', { reason: data.reason });
    case 'ReportWait':
      if (!findJob(state, data.job) || state.obstacle === data.reason) return;
      if (data.reason === null) return decision.emit('BranchCleared', {});
      return decision.emit('BranchObstructed', { reason: data.reason });
    case 'RetryJob':
      return hasten(decision, data);
    default:
      return refuse('invalid', `A merge queue takes no ${type}.`);
  }
}

function withdraw(decision: QueueDecision, data: CommandData<'WithdrawChange'>): void {
  const { state } = decision;
  if (state.settled.includes(data.change) || findQueued(state, data.change)?.recalled) return;
  if (!state.batch?.changes.includes(data.change)) return decision.emit('ChangeWithdrawn', data);
  const mayHaveLanded = jobFor(state, BATCH)?.type === 'AdvanceBranch';
  decision.emit(mayHaveLanded ? 'WithdrawalRequested' : 'ChangeWithdrawn', data);
  endBatch(decision);
}

function takeResult(decision: QueueDecision, job: Finished | undefined): void {
  switch (job?.type) {
    case 'BuildCandidate':
      return takeCandidate(decision, job.result);
    case 'Verify': {
      const size = sure(sizeToVerify(sure(decision.state.batch, 'batch')), 'size to verify');
      return decision.emit('CandidateVerified', { size, verification: job.result });
    }
    case 'AdvanceBranch':
      return takeAdvance(decision, job.result);
    default:
  }
}

function takeFailure(decision: QueueDecision, report: CommandData<'ReportFailure'>): void {
  const failed = acceptFailure(decision, report);
  if (!failed || !isHopeless(failed.trouble)) return;
  const [only, ...others] = inBatch(decision.state);
  // One change may be the cause, so the others get their own try.
  if (only && others.length === 0) {
    reject(decision, only.change, { reason: 'trouble', evidence: report.failure.message });
  }
  endBatch(decision, true);
}
