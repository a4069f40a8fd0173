import { type Event, type EventData, type EventType, type Refusal, token } from '@bloom/contracts';

/** The events of one decision. `state` already includes those emitted so far. */
export class Decision<State> {
  readonly events: Event[] = [];

  constructor(
    public state: State,
    readonly now: string,
    private readonly evolve: (state: State, event: Event, time: string) => State,
  ) {}

  /**
   * Goes into every id that is counted from the log and is used outside it. After a restore from a
   * backup, the count goes back and repeats itself. The time does not.
   */
  get stamp(): string {
    return token(this.now, 8);
  }

  emit<T extends EventType>(type: T, data: EventData<T>): void {
    this.emitAll([{ type, data } as Event]);
  }

  emitAll(events: readonly Event[]): void {
    for (const event of events) {
      this.events.push(event);
      this.state = this.evolve(this.state, event, this.now);
    }
  }

  /** Applies `rules` until they have nothing to add. */
  settle(rules: (decision: this) => void): void {
    for (let before = -1; before < this.events.length;) {
      before = this.events.length;
      rules(this);
    }
  }
}

/** What a command's handler gives: a refusal, or nothing. */
export type Verdict = Refusal | void;

export const refuse = (code: Refusal['code'], message: string): Refusal => ({ code, message });

export const later = (time: string, ms: number) => new Date(Date.parse(time) + ms).toISOString();

export const isPast = (time: string, now: string) => Date.parse(time) <= Date.parse(now);
