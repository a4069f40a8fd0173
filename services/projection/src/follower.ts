import { EventEmitter, once } from 'node:events';
import { Readable } from 'node:stream';
import type { Commit } from '@bloom/contracts';
import {
  type EventLog,
  followLog,
  type FollowOptions,
  logEnd,
  messageOf,
  persist,
} from '@bloom/event-log';
import type { Logger } from 'pino';
import type { Writer } from './models/writer.ts';
import { observeLag, tracedWrite } from './observing.ts';

const COMMITS_PER_BATCH = 500;

/** A batch is whatever arrived while the last was written: one commit when idle, many under load. */
async function* batches(log: EventLog, options: FollowOptions): AsyncGenerator<Commit[]> {
  const commits = Readable.from(followLog(log, options), { highWaterMark: COMMITS_PER_BATCH });
  for await (const first of commits) {
    const waiting = Array.from({ length: commits.readableLength }, () => commits.read() as Commit);
    yield [first as Commit, ...waiting];
  }
}

/** Keeps the read models up with LOG, through outages of either, and says how far they have got. */
export class Follower {
  /** Reads include every commit up to here. */
  position = 0;
  /** Why the read models are not moving, if they are not. */
  trouble: string | null = null;
  /** LOG's end as the tables were last opened. Reads wait for it, so they never go back in time. */
  #floor = Infinity;
  #round = new AbortController();
  readonly #moves = new EventEmitter().setMaxListeners(0);
  readonly #stopping = new AbortController();
  readonly #following: Promise<void>;

  constructor(
    private readonly log: EventLog,
    private readonly writer: Writer,
    logger: Logger,
  ) {
    const { signal } = this.#stopping;
    const follow = async () => {
      const trying = { logger, signal, doing: 'keep the read models' };
      while (!signal.aborted) await persist(trying, () => this.#followOnce());
    };
    signal.addEventListener('abort', observeLag(log, this));
    this.#following = follow().catch((err: unknown) => {
      if (!signal.aborted) logger.error({ err }, 'The read models have stopped');
    });
  }

  get ready(): boolean {
    return this.position >= this.#floor;
  }

  /** Resolves once reads include `position`. Rejects if `signal` aborts first. */
  async reach(position: number, signal: AbortSignal): Promise<void> {
    while (!this.ready || this.position < position) await once(this.#moves, 'moved', { signal });
  }

  /** A read failed, so the database may have been lost: look at it afresh. */
  reopen(): void {
    if (this.ready) this.#round.abort();
  }

  async rebuild(): Promise<{ position: number; events: number }> {
    const { log } = this;
    const { signal } = this.#stopping;
    const rebuilt = await this.writer.rebuild(async function* () {
      yield* batches(log, { after: 0, until: (await logEnd(log)).position, signal });
    });
    this.#moveTo(Math.max(this.position, rebuilt.position));
    return rebuilt;
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#round.abort();
    await this.#following;
  }

  async #followOnce(): Promise<void> {
    const round = (this.#round = new AbortController());
    try {
      const { position: floor } = await logEnd(this.log);
      let after = await this.writer.prepare(() => logEnd(this.log));
      this.#floor = floor;
      this.trouble = null;
      this.#moveTo(after);
      for await (const commits of batches(this.log, { after, signal: round.signal })) {
        // What was in LOG before is history, and its traces have long ended.
        const news = commits.filter(({ position }) => position > floor);
        after = await tracedWrite(news, () => this.writer.append(after, commits)).catch(
          (error: unknown) => {
            // Leaving the loop waits for the reader, which may be waiting for a commit.
            round.abort();
            throw error;
          },
        );
        this.#moveTo(after);
      }
    } catch (error) {
      this.trouble = messageOf(error);
      throw error;
    } finally {
      this.#floor = Infinity;
    }
  }

  #moveTo(position: number): void {
    this.position = position;
    this.#moves.emit('moved');
  }
}
