import type { Usage } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';

/** Reports each model call at once, whether or not its job has been stopped meanwhile. */
export class UsageReports {
  readonly #reports: Promise<void>[] = [];

  constructor(
    private readonly job: JobContext,
    private readonly task: string,
  ) {}

  spend(usage: Usage): void {
    const { job, task } = this;
    // Without the epoch, a second run's calls would pass for repeats of the first's.
    const name = `usage-${job.epoch}-${this.#reports.length + 1}`;
    const report = job.report(name, { type: 'ReportUsage', data: { job: job.id, task, usage } });
    this.#reports.push(
      report.catch((err: unknown) =>
        job.logger.error({ err, usage }, 'A model call went uncounted'),
      ),
    );
  }

  /** Resolves when every call is stored, so that none arrives after the turn's result. */
  async close(): Promise<void> {
    await Promise.all(this.#reports);
  }
}
