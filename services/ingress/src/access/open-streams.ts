import { onLoss } from '@bloom/access';
import type { EventLog } from '@bloom/event-log';
import { hangUpSignal, HttpProblem } from '@bloom/http';
import type { FastifyReply } from 'fastify';

/** For a loss that nobody announced, such as a session that ran out. */
const RECHECK_MS = 15_000;

interface Stream {
  holder: string;
  reply: FastifyReply;
  admit: () => Promise<unknown>;
}

/** A stream is admitted once and read for hours, so each is checked again, and cut if it fails. */
export class OpenStreams {
  readonly #streams = new Set<Stream>();
  readonly #timer = setInterval(() => this.#recheck(), RECHECK_MS).unref();
  readonly #stopListening: () => void;
  #losses = 0;

  constructor(log: EventLog) {
    this.#stopListening = onLoss(log, () => {
      this.#losses++;
      this.#recheck();
    });
  }

  /** Rises with each loss that is announced. */
  get losses(): number {
    return this.#losses;
  }

  countOf(holder: string): number {
    return [...this.#streams].filter((stream) => stream.holder === holder).length;
  }

  /** `admittedAt` is `losses` as it was before the stream was admitted. */
  add(stream: Stream, admittedAt: number): void {
    const hungUp = hangUpSignal(stream.reply);
    if (hungUp.aborted) return;
    this.#streams.add(stream);
    hungUp.addEventListener('abort', () => this.#streams.delete(stream));
    if (admittedAt !== this.#losses) this.#recheck([stream]);
  }

  close(): void {
    clearInterval(this.#timer);
    this.#stopListening();
  }

  #recheck(streams: Iterable<Stream> = this.#streams): void {
    for (const { admit, reply } of streams) {
      admit().catch((error: unknown) => {
        // An outage takes nobody's rights away.
        if (error instanceof HttpProblem && error.status < 500) reply.raw.destroy();
      });
    }
  }
}
