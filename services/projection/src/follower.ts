import { EventEmitter, once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { Commit } from '@bloom/contracts';
import { addressesOf, type EventLog, logEnd, messageOf, persist } from '@bloom/event-log';
import type { Logger } from 'pino';
import { batches } from './batches.ts';
import { TAKEN_OVER } from './models/checkpoint.ts';
import type { Rebuilt } from './models/rebuild.ts';
import type { Writer } from './models/writer.ts';
import { observeLag, tracedWrite } from './observing.ts';

/** Keeps the read models up with LOG, through outages of either, and says how far they have got. */
export class Follower {
  /** Reads include every commit up to here. */
  position = 0;
  /** Why the read models are not moving, if they are not. */
  trouble: string | null = null;
  /** LOG's end as the tables were last opened. Reads wait for it, so they never go back in time. */
  #floor = Infinity;
  #hasServed = false;
  /** The last commit that was held back because nobody had asked. Every read waits for its batch. */
  #held?: { position: number; wanted: AbortController };
  #round = new AbortController();
  readonly #moves = new EventEmitter().setMaxListeners(0);
  readonly #stopping = new AbortController();
  readonly #following: Promise<void>;

  constructor(
    private readonly log: EventLog,
    private readonly writer: Writer,
    private readonly logger: Logger,
    private readonly lingerMs = 250,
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
    const least = Math.max(position, this.#held?.position ?? 0);
    this.#held?.wanted.abort();
    while (!this.ready || this.position < least) await once(this.#moves, 'moved', { signal });
  }

  /** A read failed, so the database may have been lost: look at it afresh. */
  reopen(): void {
    if (this.ready) this.#round.abort();
  }

  async rebuild(): Promise<Rebuilt> {
    const rebuilt = await this.#rebuild({ asked: true });
    this.#moveTo(Math.max(this.position, rebuilt.position));
    return rebuilt;
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#round.abort();
    this.#held?.wanted.abort();
    await this.#following;
  }

  async #followOnce(): Promise<void> {
    const round = (this.#round = new AbortController());
    try {
      const { position: floor } = await logEnd(this.log);
      let after = await this.#open();
      this.#floor = floor;
      this.trouble = null;
      this.#moveTo(after);
      const following = { after, signal: round.signal };
      for await (const commits of batches(this.log, following, (first) => this.#linger(first))) {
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
      this.#held = undefined;
    }
  }

  /** A write costs about the same for one commit as for many, so with no reader, more may gather. */
  async #linger({ position }: Commit): Promise<void> {
    const awaited = this.#moves.listenerCount('moved') > 0;
    if (awaited || !this.ready || this.#round.signal.aborted) return;
    const wanted = new AbortController();
    this.#held = { position, wanted };
    await delay(this.lingerMs, undefined, wanted).catch(() => undefined);
  }

  /** Makes the tables fit this log and these rules. Gives their position. */
  async #open(): Promise<number> {
    for (;;) {
      const opened = await this.writer.open(() => logEnd(this.log));
      if (opened.position !== null) {
        this.#hasServed = true;
        return opened.position;
      }
      // Taking the tables back would set two versions rebuilding them in turn.
      if (this.#hasServed && (await this.#anotherRuns(opened.rules))) throw new Error(TAKEN_OVER);
      if (opened.rules)
        this.logger.info('The read models are of another log or version; rebuilding');
      this.trouble = 'They are being rebuilt.';
      await this.#rebuild({ asked: false });
    }
  }

  async #anotherRuns(rules: string | undefined): Promise<boolean> {
    if (rules === undefined || rules === this.writer.rules) return false;
    for await (const { version } of addressesOf(this.log, 'projection')) {
      if (version === rules) return true;
    }
    return false;
  }

  #rebuild({ asked }: { asked: boolean }): Promise<Rebuilt> {
    const { log } = this;
    const { signal } = this.#stopping;
    return this.writer.rebuild({
      asked,
      signal,
      readEnd: () => logEnd(log),
      readLog: (after, until) => batches(log, { after, until, signal }),
    });
  }

  #moveTo(position: number): void {
    this.position = position;
    this.#moves.emit('moved');
  }
}
