import {
  type CommandData,
  type Effect,
  type Event,
  type EventData,
  type Failure,
  jobCatalogue,
  type JobOrder,
  type JobPurpose,
  type JobResult,
  type JobType,
} from '@bloom/contracts';
import { type Decision, later } from './decision.ts';

/** How long to wait after each failure of the environment. After the last, a person is asked. */
const RETRY_AFTER_MS = [15_000, 60_000, 300_000, 900_000];
/** A provider that reports a limit this often in a row is not going to lift it. */
const MAX_LIMITS = 24;

export type PendingJob = EventData<'JobRequested'> & { waitsFor?: string };

/** The failures of one purpose since its last success. */
export interface Trouble {
  failure: Failure;
  at: string;
  /** How many in a row were of this kind. */
  times: number;
}

/** The jobs that an aggregate waits for. A report from any other job is stale, and changes nothing. */
export interface Jobs {
  requested: number;
  pending: Record<string, PendingJob>;
  troubles: Record<string, Trouble>;
}

export interface WithJobs {
  id: string;
  jobs: Jobs;
}

export const noJobs = (): Jobs => ({ requested: 0, pending: {}, troubles: {} });

/** One name for a purpose or a question's purpose, whatever the order of its fields. */
export function slotOf(purpose: { kind: string }): string {
  const fields = Object.entries(purpose).sort(([a], [b]) => (a < b ? -1 : 1));
  return fields.map(([, value]) => value).join('|');
}

export const jobFor = ({ jobs }: WithJobs, purpose: JobPurpose) => jobs.pending[slotOf(purpose)];
export const troubleOf = ({ jobs }: WithJobs, purpose: JobPurpose) =>
  jobs.troubles[slotOf(purpose)];
export const pendingJobs = ({ jobs }: WithJobs) => Object.values(jobs.pending);
export const findJob = (state: WithJobs, id: string) =>
  pendingJobs(state).find(({ job }) => job === id);

/** It searches `before`, since every job that is looked at in a draft costs a proxy. */
export function evolveJobs({ jobs }: WithJobs, before: WithJobs, event: Event, time: string): void {
  switch (event.type) {
    case 'JobRequested':
      jobs.requested++;
      jobs.pending[slotOf(event.data.purpose)] = event.data;
      return;
    case 'JobWaiting': {
      const job = findJob(before, event.data.job);
      const waitsFor = event.data.reason ?? undefined;
      if (job) jobs.pending[slotOf(job.purpose)] = { ...job, waitsFor };
      return;
    }
    case 'FailuresForgiven':
      delete jobs.troubles[slotOf(event.data.purpose)];
      return;
    case 'JobSucceeded':
    case 'JobCancelled':
    case 'JobFailed': {
      const job = findJob(before, event.data.job);
      if (!job) return;
      const slot = slotOf(job.purpose);
      delete jobs.pending[slot];
      const last = troubleOf(before, job.purpose);
      if (event.type === 'JobSucceeded' && last) delete jobs.troubles[slot];
      if (event.type !== 'JobFailed') return;
      const { failure } = event.data;
      const times = last?.failure.kind === failure.kind ? last.times + 1 : 1;
      jobs.troubles[slot] = { failure, at: time, times };
      return;
    }
    default:
  }
}

/** Trying again is no use until a person has acted. A refused key holds its provider instead. */
export function isHopeless({ failure, times }: Trouble): boolean {
  if (failure.kind === 'environment') return times > RETRY_AFTER_MS.length;
  if (failure.kind === 'limit') return times > MAX_LIMITS;
  return failure.kind !== 'credential';
}

/** Asks for a job, unless its purpose has one already or is past hope. */
export function requestJob<State extends WithJobs>(
  decision: Decision<State>,
  request: Omit<PendingJob, 'job'>,
): void {
  const { state } = decision;
  const trouble = troubleOf(state, request.purpose);
  if (jobFor(state, request.purpose) || (trouble && isHopeless(trouble))) return;
  const notBefore = trouble && retryAt(trouble, request.provider);
  const job = `${state.id}-${state.jobs.requested + 1}-${decision.stamp}`;
  decision.emit('JobRequested', { job, ...request, ...(notBefore && { notBefore }) });
}

/** A provider's limit is waited out by a hold on all its jobs. GitHub's is waited out here. */
function retryAt({ failure, at, times }: Trouble, provider: string | undefined) {
  if (failure.kind === 'environment') return later(at, RETRY_AFTER_MS[times - 1] ?? 0);
  if (failure.kind === 'limit' && !provider) return failure.resetsAt ?? later(at, 60_000);
}

/** Has the aggregate woken at `at`. */
export function wakeAt<State extends WithJobs>(decision: Decision<State>, at: string): void {
  requestJob(decision, { type: 'Wake', purpose: { kind: 'wake', at }, notBefore: at });
}

export function cancelJob<State extends WithJobs>(decision: Decision<State>, purpose: JobPurpose) {
  const job = jobFor(decision.state, purpose);
  if (job) decision.emit('JobCancelled', { job: job.job });
}

export function forgive<State extends WithJobs>(decision: Decision<State>, purpose: JobPurpose) {
  if (troubleOf(decision.state, purpose)) decision.emit('FailuresForgiven', { purpose });
}

/** A job with its result, told apart by `type`. */
export type Finished = {
  [T in JobType]: { type: T; result: JobResult<T>; purpose: JobPurpose };
}[JobType];

/** For a purpose that has only one type of job. */
export function resultOf<T extends JobType>(job: Finished, type: T): JobResult<T> {
  if (job.type !== type) throw new Error(`${job.type} gave the result that ${type} should`);
  return job.result as JobResult<T>;
}

/** Closes the job that a result belongs to. Gives nothing for a stale or repeated one. */
export function acceptResult<State extends WithJobs>(
  decision: Decision<State>,
  report: CommandData<'ReportResult'>,
): Finished | undefined {
  const job = findJob(decision.state, report.job);
  if (job?.type !== report.type) return;
  const result = jobCatalogue[job.type].result.parse(report.result);
  decision.emit('JobSucceeded', { job: job.job });
  return { type: job.type, purpose: job.purpose, result } as Finished;
}

export function acceptFailure<State extends WithJobs>(
  decision: Decision<State>,
  report: CommandData<'ReportFailure'>,
): { job: PendingJob; trouble: Trouble } | undefined {
  const job = findJob(decision.state, report.job);
  if (!job) return;
  // With no provider to hold, a refused credential is one more thing for a person to mend.
  const kind =
    report.failure.kind === 'credential' && !job.provider ? 'setup' : report.failure.kind;
  decision.emit('JobFailed', { job: job.job, failure: { ...report.failure, kind } });
  const trouble = troubleOf(decision.state, job.purpose);
  return trouble && { job, trouble };
}

/** The effects of the job events. `orderFor` writes a job's input from the state as it is now. */
export function jobEffects(
  state: WithJobs,
  event: Event,
  orderFor: (job: PendingJob) => JobOrder,
): Effect[] {
  if (event.type === 'JobCancelled') return [{ kind: 'cancel', job: event.data.job }];
  const job = event.type === 'JobRequested' && findJob(state, event.data.job);
  if (!job) return [];
  const order: JobOrder = job.type === 'Wake' ? { type: 'Wake', input: {} } : orderFor(job);
  return [{ kind: 'job', id: job.job, order, notBefore: job.notBefore }];
}

/** For what the rules guarantee and the types cannot. */
export function sure<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Error(`The state has no ${what}`);
  return value;
}
