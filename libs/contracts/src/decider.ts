import type { Command } from './commands.ts';
import type { Event } from './events/catalogue.ts';
import type { Refusal } from './failure.ts';
import type { JobOrder } from './jobs/catalogue.ts';
import type { Actor } from './names.ts';

export interface Input {
  command: Command;
  actor: Actor;
  now: string;
}

/** What an event asks of the world outside its aggregate. */
export type Effect =
  | { kind: 'job'; id: string; order: JobOrder; notBefore?: string; retry?: number }
  | { kind: 'cancel'; job: string }
  | { kind: 'command'; aggregate: string; command: Command }
  /** Publishes that aggregate's probes now, without waiting for its next tick. */
  | { kind: 'probe'; aggregate: string }
  /** Starts or stops this aggregate's ticks. */
  | { kind: 'clock'; running: boolean }
  /** The event's commit is a tombstone: all that came before it goes, objects and transcripts too. */
  | { kind: 'purge' };

/** The rules of one kind of aggregate. Every function is pure, and every state is plain JSON. */
export interface Decider<State> {
  initialState(id: string): State;
  evolve(state: State, event: Event, time: string): State;
  /** Rules that fold their events as they decide hand the result to `keep`, to spare a second fold. */
  decide(state: State, input: Input, keep?: (after: State) => void): Event[] | Refusal;
  /**
   * `state` includes `event`, and may include later ones, so that what is no longer wanted is not
   * asked for. Effects may arrive twice, and in any order.
   */
  effects(state: State, event: Event): Effect[];
  /** Read-only jobs that compare the state with the world. Only what differs reaches the log. */
  probes?(state: State): JobOrder[];
}
