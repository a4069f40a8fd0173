import { JobFailure } from '@bloom/contracts';
import { type EventLog, type JobContext, NotYetError, persist, request } from '@bloom/event-log';
import type { Adviser } from '@bloom/product-owner';

/** Charges each call as it ends, and asks the project before each further one. */
export function meterOf(log: EventLog, job: JobContext, task: string | undefined) {
  let [calls, checks] = [0, 0];
  const spend: Adviser['spend'] = (usage) =>
    // A job that runs again pays again, so its reports must not pass for repeats.
    job.report(`usage-${job.epoch}-${++calls}`, {
      type: 'ReportUsage',
      data: { job: job.id, task, usage },
    });

  async function requireBudget(): Promise<void> {
    // The project looked at its budget when it asked for the job.
    if (calls === 0 && job.epoch === 1) return;
    const { id, aggregate, logger, signal } = job;
    const envelope = {
      key: `${id}:go-on-${job.epoch}-${++checks}`,
      aggregate,
      actor: { kind: 'service', id: 'agent-runner' },
      command: { type: 'AskToGoOn', data: { job: id } },
    } as const;
    const trying = { logger, signal, doing: 'ask whether a job may go on' };
    const outcome = await persist(trying, () => request(log, envelope));
    if ('error' in outcome) throw new JobFailure({ kind: 'environment', message: outcome.error });
    // Once the project hears that the job waits, it cancels it, and asks the owner.
    if ('refusal' in outcome) throw new NotYetError(outcome.refusal.message, { needsPerson: true });
  }
  return { spend, requireBudget };
}
