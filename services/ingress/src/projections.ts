import { type Address, addressesOf, type EventLog } from '@bloom/event-log';

/** How soon a replica that has come, or is no longer ready, is noticed. */
const FRESH_MS = 2000;

/** The replicas of projection that run now. Those that are ready take turns. */
export class Projections {
  #known: Address[] = [];
  #askedAt = 0;
  #asking?: Promise<void>;
  #turn = 0;

  constructor(private readonly log: EventLog) {}

  async next(): Promise<Address | undefined> {
    const isStale = performance.now() - this.#askedAt > FRESH_MS && this.log.connected;
    if (isStale || !this.#known.some(({ ready }) => ready)) {
      await (this.#asking ??= this.#ask().finally(() => (this.#asking = undefined)));
    }
    const ready = this.#known.filter(({ ready }) => ready);
    // One that is not ready can still say why.
    return ready[this.#turn++ % ready.length] ?? this.#known[0];
  }

  /** It is tried again once it answers again. */
  drop(address: Address): void {
    const at = this.#known.indexOf(address);
    if (at >= 0) this.#known.splice(at, 1);
  }

  /** Resolves at the first answer. The others join as they come. */
  async #ask(): Promise<void> {
    const answers = addressesOf(this.log, 'projection');
    const first = await answers.next();
    const known = (this.#known = first.done ? [] : [first.value]);
    this.#askedAt = performance.now();
    (async () => {
      for await (const address of answers) known.push(address);
    })().catch((err: unknown) => this.log.logger.debug({ err }, 'Missed a projection'));
  }
}
