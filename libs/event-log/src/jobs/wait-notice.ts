import type { Tally } from './claims.ts';
import type { JobContext } from './context.ts';
import type { NotYetError } from './waiting.ts';

/** A peer that only restarts is back by then, and leaves nothing in the log. */
const UNSAID_WAITS = 3;

/** Tells a job's aggregate what it waits for: once, however often it looks again. */
export class WaitNotice {
  constructor(
    private readonly job: Pick<JobContext, 'id' | 'report'>,
    private readonly tally: Tally,
  ) {}

  async raise({ message, needsPerson }: NotYetError): Promise<void> {
    if (needsPerson || this.tally.waits > UNSAID_WAITS) await this.#say(message, needsPerson);
  }

  withdraw = () => this.#say(null, false);

  async #say(reason: string | null, needsPerson: boolean): Promise<void> {
    const { job, tally } = this;
    if (tally.waitsFor === reason) return;
    tally.waitsFor = reason;
    const data = { job: job.id, reason, needsPerson };
    await job.report(`${reason ? 'wait' : 'resume'}-${tally.epoch}`, { type: 'ReportWait', data });
  }
}
