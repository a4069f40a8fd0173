import {
  type CommandData,
  type Effect,
  type Event,
  type EventData,
  jobCatalogue,
  type JobOrder,
  type JobPurpose,
  type JobResult,
  type JobType,
  type Repo,
} from '@bloom/contracts';
import type { Recorder } from './recorder.ts';
import { type Failures, isOutOfRetries, retryAt } from './retries.ts';

export type PendingJob = EventData<'JobRequested'> & { waitsFor?: string; needsPerson?: boolean };

/** The jobs that an aggregate waits for. A report from any other job is stale, and changes nothing. */
export interface Jobs {
  requested: number;
  pending: Record<string, PendingJob>;
  failures: Record<string, Failures>;
}

export interface WithJobs {
  id: string;
  jobs: Jobs;
}

export const noJobs = (): Jobs => ({ requested: 0, pending: {}, failures: {} });

/** One name for a purpose or a question's purpose, whatever the order of its fields. */
export function slotOf(purpose: { kind: string }): string {
  const names = Object.keys(purpose).sort() as (keyof typeof purpose)[];
  return names.map((name) => purpose[name]).join('|');
}

export const jobFor = ({ jobs }: WithJobs, purpose: JobPurpose) => jobs.pending[slotOf(purpose)];
export const failuresOf = ({ jobs }: WithJobs, purpose: JobPurpose) =>
  jobs.failures[slotOf(purpose)];
export const pendingJobs = ({ jobs }: WithJobs) => Object.values(jobs.pending);
export const findJob = (state: WithJobs, id: string) =>
  pendingJobs(state).find(({ job }) => job === id);

/** It searches `before`, since every job that is looked at in a draft costs a proxy. */
export function evolveJobs({ jobs }: WithJobs, event: Event, before: WithJobs, time: string): void {
  switch (event.type) {
    case 'JobRequested':
      jobs.requested++;
      jobs.pending[slotOf(event.data.purpose)] = event.data;
      return;
    case 'JobWaiting': {
      const job = findJob(before, event.data.job);
      const { reason, needsPerson } = event.data;
      if (!job) return;
      jobs.pending[slotOf(job.purpose)] = { ...job, waitsFor: reason ?? undefined, needsPerson };
      return;
    }
    case 'FailuresForgiven':
      delete jobs.failures[slotOf(event.data.purpose)];
      return;
    case 'JobSucceeded':
    case 'JobCancelled':
    case 'JobFailed': {
      const job = findJob(before, event.data.job);
      if (!job) return;
      const slot = slotOf(job.purpose);
      delete jobs.pending[slot];
      const last = failuresOf(before, job.purpose);
      if (event.type === 'JobSucceeded' && last) delete jobs.failures[slot];
      if (event.type !== 'JobFailed') return;
      const { failure } = event.data;
      const times = last?.failure.kind === failure.kind ? last.times + 1 : 1;
      jobs.failures[slot] = { failure, at: time, times };
      return;
    }
    default:
  }
}

/** Asks for a job, unless its purpose has one already or is past hope. */
export function requestJob(recorder: Recorder<WithJobs>, request: Omit<PendingJob, 'job'>): void {
  const { state } = recorder;
  const failures = failuresOf(state, request.purpose);
  if (jobFor(state, request.purpose) || (failures && isOutOfRetries(failures))) return;
  const notBefore = failures && retryAt(failures, request.provider);
  const job = `${state.id}-${state.jobs.requested + 1}-${recorder.stamp}`;
  recorder.emit('JobRequested', { job, ...request, ...(notBefore && { notBefore }) });
}

/** Has the aggregate woken at `at`. */
export function wakeAt(recorder: Recorder<WithJobs>, at: string): void {
  requestJob(recorder, { type: 'Wake', purpose: { kind: 'wake', at }, notBefore: at });
}

export function cancelJob(recorder: Recorder<WithJobs>, purpose: JobPurpose) {
  const job = jobFor(recorder.state, purpose);
  if (job) recorder.emit('JobCancelled', { job: job.job });
}

export function cancelJobs(recorder: Recorder<WithJobs>, moot: (job: PendingJob) => boolean) {
  const jobs = pendingJobs(recorder.state).filter(moot);
  for (const { job } of jobs) recorder.emit('JobCancelled', { job });
}

export function clearFailures(recorder: Recorder<WithJobs>, purpose: JobPurpose) {
  if (failuresOf(recorder.state, purpose)) recorder.emit('FailuresForgiven', { purpose });
}

/** A job with its result, told apart by `type`. */
export type Finished<Type extends JobType = JobType> = {
  [T in Type]: { type: T; result: JobResult<T>; purpose: JobPurpose };
}[Type];

/** For a purpose that has only one type of job. */
export function resultOf<T extends JobType>(job: Finished, type: T): JobResult<T> {
  if (job.type !== type) throw new Error(`${job.type} gave the result that ${type} should`);
  return job.result as JobResult<T>;
}

/** Closes the job that a result belongs to. Gives nothing for a stale or repeated one. */
export function acceptResult(
  recorder: Recorder<WithJobs>,
  report: CommandData<'ReportResult'>,
): Finished | undefined {
  const job = findJob(recorder.state, report.job);
  if (job?.type !== report.type) return;
  const result = jobCatalogue[job.type].result.parse(report.result);
  recorder.emit('JobSucceeded', { job: job.job });
  return { type: job.type, purpose: job.purpose, result } as Finished;
}

export function acceptFailure(
  recorder: Recorder<WithJobs>,
  report: CommandData<'ReportFailure'>,
): { job: PendingJob; failures: Failures } | undefined {
  const job = findJob(recorder.state, report.job);
  if (!job) return;
  // With no provider to hold, a refused credential is one more thing for a person to mend.
  const kind =
    report.failure.kind === 'credential' && !job.provider ? 'setup' : report.failure.kind;
  recorder.emit('JobFailed', { job: job.job, failure: { ...report.failure, kind } });
  const failures = failuresOf(recorder.state, job.purpose);
  return failures && { job, failures };
}

/**
 * The effects of the job events. `orderFor` writes a job's input from the state as it is now. A job
 * that names no host goes to that of its input's repo.
 */
export function jobEffects(
  state: WithJobs,
  event: Event,
  orderFor: (job: PendingJob) => JobOrder,
): Effect[] {
  if (event.type === 'JobCancelled') return [{ kind: 'cancel', job: event.data.job }];
  const job = event.type === 'JobRequested' && findJob(state, event.data.job);
  if (!job) return [];
  const written = orderFor(job);
  const { repo } = written.input as { repo?: Repo };
  const order = { ...written, host: written.host ?? repo?.host };
  const last = failuresOf(state, job.purpose);
  const retry = last?.failure.kind === 'environment' && { retry: last.times };
  return [{ kind: 'job', id: job.job, order, notBefore: job.notBefore, ...retry }];
}
