// A process is one kind of work that a project does over several jobs, with all its rules in one place.
import {
  type Actor,
  aggregates,
  type CommandData,
  type CommandType,
  type Effect,
  type Event,
  type EventData,
  type EventType,
  type Failure,
  type JobOrder,
  type JobPurpose,
  type JobType,
  type QuestionPurpose,
} from '@bloom/contracts';
import type { Finished } from './jobs.ts';
import type { Evolve, Recorder, Verdict } from './recorder.ts';

export type JobRequest = Pick<EventData<'JobRequested'>, 'type' | 'purpose' | 'provider'>;

export type Asking = Pick<EventData<'QuestionAsked'>, 'type' | 'text' | 'purpose'> &
  Partial<EventData<'QuestionAsked'>>;

/**
 * What to do now, or why to wait. It follows from the state alone, so a pause or a crash loses no
 * place. A job that is running, or a question that is open, is not asked for a second time.
 */
export type Next<State> =
  | { job: JobRequest; wait?: string }
  | { ask: Asking; wait?: string }
  /** `todo` is set where only a person can end the wait. It goes on their list until they have. */
  | { wait: string; todo?: string }
  /** Events to record. */
  | ((recorder: Recorder<State>) => void)
  | undefined;

/** The choice that a person made, and whatever they said with it. */
export interface Answer {
  choice: string;
  detail: string;
  by: string;
}

export type Failed = Failure & {
  type: JobType;
  /** What Bloom could not do, and why, for the owner. */
  why: string;
};

export type JobPurposeOf<Kind> = Extract<JobPurpose, { kind: Kind }>;
export type QuestionPurposeOf<Kind> = Extract<QuestionPurpose, { kind: Kind }>;

export interface JobRules<State, Purpose> {
  /** The job's input, written from the state as it is when the job is published. */
  order: (state: State, purpose: Purpose, type: JobType) => JobOrder;
  result: (recorder: Recorder<State>, purpose: Purpose, job: Finished) => void;
  /** Called once there is to be no further try. Unset: the owner is asked whether to try again. */
  failure?: (recorder: Recorder<State>, purpose: Purpose, failed: Failed) => void;
  /** Someone is waiting for it, or it may hold nothing up, so it is retried only briefly. */
  urgent?: boolean | ((state: State) => boolean);
  /** The owner may then also say to do without it. */
  skip?: (recorder: Recorder<State>, purpose: Purpose) => void;
}

export type AnswerRule<State, Purpose> = (
  recorder: Recorder<State>,
  purpose: Purpose,
  answer: Answer,
  question: EventData<'QuestionAsked'>,
) => Verdict;

export type CommandRule<State, Data> = (
  recorder: Recorder<State>,
  data: Data,
  actor: Actor,
) => Verdict;

export interface Process<State, Item = unknown, Task = never> {
  /** Cancels the jobs, and withdraws the questions, that have lost their cause. */
  prune?: (recorder: Recorder<State>) => void;
  /**
   * What it works on, such as tasks, the most urgent first. Unset: `next` is asked just once.
   * `latest` includes the steps taken for earlier items, so that a long list can end early.
   */
  items?(state: State, latest: () => State): Iterable<Item>;
  next?(state: State, item: Item): Next<State>;
  /** It moves only once the others have settled, and so sees no state that lasts no time. */
  late?: boolean;
  /** By the purposes that it owns. */
  jobs?: { [K in JobPurpose['kind']]?: JobRules<State, JobPurposeOf<K>> };
  answers?: { [K in QuestionPurpose['kind']]?: AnswerRule<State, QuestionPurposeOf<K>> };
  commands?: { [T in CommandType]?: CommandRule<State, CommandData<T>> };
  /** Hears each event as it is emitted, so that a lower subject need not know of this one. */
  on?: (recorder: Recorder<State>, event: Event, before: State) => void;
  /** At each tick of the clock, once the rules have settled. */
  tick?: (recorder: Recorder<State>, server: CommandData<'Tick'>) => void;
  /** Changes a draft of its own part of the state. */
  evolve?: Evolve<State>;
  /** The same for what it keeps on a task, at each event that names one. */
  evolveTask?(task: Task, event: Event, before: State, time: string): void;
  effects?: (state: State, event: Event) => Effect | Effect[] | undefined;
  probes?: (state: State) => JobOrder[];
}

/** The step of recording one event. */
export const emit =
  <T extends EventType>(type: T, data: EventData<T>) =>
  (recorder: Recorder<unknown>) =>
    recorder.emit(type, data);

/** The effect of giving another aggregate a command. */
export const send = <T extends CommandType>(aggregate: string, type: T, data: CommandData<T>) =>
  ({ kind: 'command', aggregate, command: { type, data } }) as Effect;

/** The effect of having a project look outside now, and not at its next tick. */
export const probe = (project: string): Effect => ({
  kind: 'probe',
  aggregate: aggregates.project(project),
});
