import {
  asStored,
  type Event,
  type EventData,
  type EventType,
  type Refusal,
  token,
} from '@bloom/contracts';

/** Far above any real command. Rules that undo each other would otherwise never stop. */
const MAX_ROUNDS = 5000;

interface Rules<State> {
  evolve(state: State, event: Event, time: string): State;
  /** Hears of each event as it is emitted, and may emit more. A replay never calls it. */
  react?(recorder: Recorder<State>, event: Event, before: State): void;
}

/** Collects the events that one command brings about. */
export class Recorder<State> {
  readonly events: Event[] = [];

  constructor(
    private current: State,
    readonly now: string,
    private readonly rules: Rules<State>,
  ) {}

  /** Includes the events emitted so far. */
  get state(): State {
    return this.current;
  }

  /**
   * Goes into every id that is counted from the log and is used outside it. After a restore from a
   * backup, the count goes back and repeats itself. The time does not.
   */
  get stamp(): string {
    return token(this.now, 8);
  }

  /** The event is folded as it will be read back, so the state is the one that a replay gives. */
  emit<T extends EventType>(type: T, data: EventData<T>): void {
    const [event, before] = [asStored({ type, data } as Event), this.current];
    this.events.push(event);
    this.current = this.rules.evolve(before, event, this.now);
    this.rules.react?.(this, event, before);
  }

  /** Repeats `rules` until they emit nothing. */
  settle(rules: () => void): void {
    for (let round = 0, before = -1; before < this.events.length; round++) {
      if (round === MAX_ROUNDS) {
        const last = this.events.slice(-5).map(({ type }) => type);
        throw new Error(`The rules do not settle. They keep emitting ${last.join(', ')}.`);
      }
      before = this.events.length;
      rules();
    }
  }

  /** Runs a rule, and takes its events back if it refuses. */
  attempt(rule: () => Verdict): Verdict {
    const [state, count] = [this.current, this.events.length];
    const refusal = rule();
    if (!refusal) return;
    this.current = state;
    this.events.length = count;
    return refusal;
  }
}

/** What a command's handler gives: a refusal, or nothing. */
export type Verdict = Refusal | void;

export const refuse = (code: Refusal['code'], message: string): Refusal => ({ code, message });

/** For what the rules guarantee and the types cannot. */
export function sure<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Error(`The state has no ${what}`);
  return value;
}

/** Folds an event into a draft of one part of the state. `before` is the whole state, as it was. */
export type Evolve<Part, State = Part> = (
  part: Part,
  event: Event,
  before: State,
  time: string,
) => void;

type Folds<Part, State> = {
  [T in EventType]?: (
    data: EventData<T>,
    part: Part,
    at: { before: State; time: string },
  ) => Partial<Part> | false | void;
};

/** Each entry of the table gives the fields that its event sets, or changes the draft itself. */
export const evolveBy =
  <Part extends object, State = unknown>(folds: Folds<Part, State>): Evolve<Part, State> =>
  (part, { type, data }, before, time) =>
    Object.assign(part, folds[type]?.(data as never, part, { before, time }));

/** Sets fields of a draft, if there is one. */
export function update<T extends object>(draft: T | null | undefined, fields: Partial<T>): void {
  if (draft) Object.assign(draft, fields);
}
