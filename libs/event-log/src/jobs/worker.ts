import { type Command, JobMessage, type Queue } from '@bloom/contracts';
import type { JsMsg } from '@nats-io/jetstream';
import pLimit from 'p-limit';
import { z } from 'zod';
import { unpack } from '../blobs.ts';
import type { EventLog } from '../connection.ts';
import { consume, HEARTBEAT_MS } from '../consume.ts';
import { deadLetter, failJob } from '../dead-letters.ts';
import { send } from '../inbox/send.ts';
import { tracedJob } from '../observing/jobs.ts';
import { PermanentError, permanently, persist } from '../persist.ts';
import { type Running, together } from '../service.ts';
import { ANY_HOST, subjects } from '../topology.ts';
import { cancelJob, claim, isProbe, type Lease, type Report } from './claims.ts';
import type { WorkerOptions } from './context.ts';
import { type Ending, type Run, runClaimed } from './run.ts';

/** The server's timers stand still while a laptop sleeps, so long waits look at the clock again. */
const LONGEST_NAK_MS = 60_000;

/** Enough to report on a job that cannot be run, such as one from a newer Bloom. */
export const Sender = JobMessage.pick({
  id: true,
  aggregate: true,
  causedBy: true,
  retry: true,
}).extend({
  type: z.string(),
});

class Worker<Q extends Queue> {
  readonly running = new Map<string, AbortController>();
  readonly #limit;

  constructor(
    private readonly log: EventLog,
    private readonly options: WorkerOptions<Q>,
  ) {
    this.#limit = pLimit(options.concurrency);
  }

  async handle(message: JsMsg, stopping: AbortSignal): Promise<void> {
    const job = await this.#read(message);
    if (!job) return message.ack();
    const early = job.notBefore ? Date.parse(job.notBefore) - Date.now() : 0;
    if (early > 0) return message.nak(Math.min(early, LONGEST_NAK_MS));
    // This process is still running the job, even if a sleep or an outage made its lease look expired.
    if (this.running.has(job.id)) return message.nak(HEARTBEAT_MS);

    const abort = new AbortController();
    this.running.set(job.id, abort);
    try {
      await this.#limit(() => this.#claimAndRun(message, job, abort, stopping));
    } finally {
      this.running.delete(job.id);
    }
  }

  async #read(message: JsMsg): Promise<JobMessage | null> {
    const { log, options } = this;
    let sender: z.infer<typeof Sender> | undefined;
    try {
      const value = await unpack(log, message.data);
      sender = Sender.safeParse(value).data;
      if (sender && !Object.hasOwn(options.handlers, sender.type)) {
        throw new PermanentError(`This ${options.service} has no handler for ${sender.type}.`);
      }
      return permanently(() => JobMessage.parse(value));
    } catch (error) {
      if (!(error instanceof PermanentError)) throw error;
      if (sender && isProbe(sender.id)) {
        log.logger.warn({ reason: error.message }, 'Dropping a probe');
        await cancelJob(log, sender.id);
        return null;
      }
      if (!sender?.retry) await deadLetter(log, message, error);
      const actor = { kind: 'service', id: options.service } as const;
      const failure = { kind: 'environment', message: error.message } as const;
      if (sender) await failJob(log, { ...sender, actor }, sender.id, failure);
      return null;
    }
  }

  async #claimAndRun(message: JsMsg, job: JobMessage, abort: AbortController, stop: AbortSignal) {
    if (stop.aborted) return message.nak();
    const trying = { logger: this.log.logger, signal: stop, doing: 'claim a job' };
    const claimed = await persist(trying, () => claim(this.log, job));
    switch (claimed.outcome) {
      case 'cancelled':
        return message.ack();
      case 'later':
        // Do not acknowledge: if the worker that holds the job dies, this may be the only copy left.
        return message.nak(claimed.inMs);
      case 'finished':
        await this.#end(job, claimed.report, stop);
        return message.ack();
      case 'taken':
        return tracedJob(message, job, claimed.lease.tally.epoch, (ended) =>
          this.#run(message, job, claimed.lease, abort, stop, ended),
        );
    }
  }

  async #run(
    message: JsMsg,
    job: JobMessage,
    lease: Lease,
    abort: AbortController,
    signal: AbortSignal,
    ended: (ending: Ending) => void,
  ) {
    const { log, options } = this;
    const handlers = options.handlers as unknown as Record<typeof job.type, Run['handler']>;
    const ending = await runClaimed(log, {
      job,
      lease,
      abort,
      deadLetterAt: options.deadLetterAt,
      disk: options.disk,
      handler: handlers[job.type],
      report: (name, command) => this.#send(job, `said:${name}`, command, signal),
    });
    ended(ending);

    const trying = { logger: log.logger, signal, doing: 'record the end of a job' };
    if (ending.kind === 'again') {
      await persist(trying, () => lease.release(ending.inMs));
      return message.nak(ending.inMs);
    }
    if (ending.deadLetter) await persist(trying, () => deadLetter(log, message, ending.deadLetter));
    // If the lease is gone, the next delivery learns from the claim what became of the job.
    if (!(await persist(trying, () => lease.finish(ending.report)))) return message.nak();
    await this.#end(job, ending.report, signal);
    message.ack();
  }

  async #end(job: JobMessage, report: Report, signal: AbortSignal): Promise<void> {
    if (!isProbe(job.id)) await this.#send(job, 'end', report, signal);
  }

  #send(job: JobMessage, name: string, command: Command, signal: AbortSignal): Promise<void> {
    const { aggregate, causedBy } = job;
    const actor = { kind: 'service', id: this.options.service } as const;
    const envelope = { key: `${job.id}:${name}`, aggregate, actor, causedBy, command };
    const trying = { logger: this.log.logger, signal, doing: 'report on a job' };
    return persist(trying, () => send(this.log, envelope));
  }
}

/** Runs a queue's jobs: claims each before its handler sees it, and reports how it ended. */
export async function runWorker<Q extends Queue>(
  log: EventLog,
  options: WorkerOptions<Q>,
): Promise<Running> {
  const { queue, host, concurrency, drainMs = 3000 } = options;
  const worker = new Worker(log, options);

  const cancellations = log.nats.subscribe(subjects.cancel('*'), {
    callback(error, message) {
      if (error) return log.logger.error({ err: error }, 'Cannot hear cancellations');
      const job = message.subject.slice(subjects.cancel('').length);
      worker.running.get(job)?.abort(new Error('The job was cancelled'));
    },
  });

  const consumers = await Promise.all(
    (host ? [ANY_HOST, host] : [ANY_HOST]).map((name) =>
      consume(log, {
        stream: 'JOBS',
        durable: `${queue}-${name}`,
        subject: subjects.jobs(queue, name),
        // Jobs that wait for their time count as in flight, and must not hold up the rest.
        inFlight: 100_000,
        capacity: concurrency,
        handle: (message, stopping) => worker.handle(message, stopping),
      }),
    ),
  );

  return {
    async stop() {
      const impatience = setTimeout(() => {
        for (const job of worker.running.values()) job.abort(new Error('The service is stopping'));
      }, drainMs);
      await together(consumers).stop();
      clearTimeout(impatience);
      cancellations.unsubscribe();
    },
  };
}
