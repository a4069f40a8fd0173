import type { Sandbox } from '@bloom/sandbox';

export interface Limits {
  /** Its bounds are limits too. */
  sandbox?: Pick<Sandbox, 'onOverrun'>;
  timeoutMinutes: number;
  /** How long it may go without a sign of life. */
  stallMinutes?: number;
  /** Asked only while it is silent. Time spent waiting for a person counts against no limit. */
  waitsForPerson?: () => boolean;
}

const MINUTE_MS = 60_000;
const LONGEST_TICK_MS = 5000;

const minutes = (count: number) => `${count} ${count === 1 ? 'minute' : 'minutes'}`;

/** Counts ticks and reads no clock, so that a night of a laptop's sleep is a single tick. */
export class Watchdog {
  /** Once a limit has run out: which, as in "ran past its time limit of 5 minutes". */
  verdict: string | undefined;
  /** The limit was one of the sandbox's bounds, and not one of time. */
  isOverrun = false;
  readonly #expiry = new AbortController();
  readonly signal = this.#expiry.signal;
  readonly #timer;
  readonly #stopListening;
  #heard = false;
  #isBusy = () => false;

  constructor({ timeoutMinutes, stallMinutes = Infinity, waitsForPerson, sandbox }: Limits) {
    this.#stopListening = sandbox?.onOverrun((overrun) => {
      this.isOverrun = true;
      this.#expire(overrun);
    });
    const shortestMs = Math.min(timeoutMinutes, stallMinutes) * MINUTE_MS;
    const tickMs = Math.max(1, Math.min(shortestMs / 10, LONGEST_TICK_MS));
    let [spentMs, silentMs] = [0, 0];
    this.#timer = setInterval(() => {
      const heard = this.#heard;
      const waiting = !heard && waitsForPerson?.();
      this.#heard = false;
      spentMs += waiting ? 0 : tickMs;
      silentMs = heard || waiting || this.#isBusy() ? 0 : silentMs + tickMs;
      if (spentMs >= timeoutMinutes * MINUTE_MS) {
        this.#expire(`ran past its time limit of ${minutes(timeoutMinutes)}`);
      } else if (silentMs >= stallMinutes * MINUTE_MS) {
        this.#expire(`stalled, with no sign of life for ${minutes(stallMinutes)}`);
      }
    }, tickMs);
  }

  noteLife(): void {
    this.#heard = true;
  }

  /** While `isBusy`, silence is no stall. The time limit runs on. */
  excuseSilence(isBusy: () => boolean): void {
    this.#isBusy = isBusy;
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#stopListening?.();
  }

  #expire(verdict: string): void {
    this.stop();
    this.verdict = verdict;
    this.#expiry.abort(new Error(`It ${verdict}.`));
  }
}
