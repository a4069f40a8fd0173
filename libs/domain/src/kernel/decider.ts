import type { Actor, Command, Decider, Event } from '@bloom/contracts';
import { produce } from 'immer';
import type { CommandRule, Process } from './process.ts';
import { type Evolve, Recorder, refuse, type Verdict } from './recorder.ts';

/** The rules of one kind of aggregate. */
interface Rules<State> extends Omit<Decider<State>, 'decide' | 'effects'> {
  /** As a refusal names it, such as "A chat". */
  name: string;
  commands: Process<State>['commands'];
  /** Why this actor may not give this command, if they may not. */
  admit?: (state: State, command: Command, actor: Actor) => Verdict;
  react?: Process<State>['on'];
  /** Records whatever should follow from a command that was taken. */
  advance?: (recorder: Recorder<State>, command: Command) => void;
  effects: NonNullable<Process<State>['effects']>;
}

export const deciderOf = <State>(rules: Rules<State>): Decider<State> => ({
  ...rules,
  decide(state, { command, actor, now }, keep) {
    const rule = rules.commands?.[command.type] as CommandRule<State, unknown> | undefined;
    if (!rule) return refuse('invalid', `${rules.name} takes no ${command.type}.`);
    const recorder = new Recorder(state, now, rules);
    const refusal = rules.admit?.(state, command, actor) ?? rule(recorder, command.data, actor);
    if (refusal) return refusal;
    rules.advance?.(recorder, command);
    keep?.(recorder.state);
    return recorder.events;
  },
  effects: (state, event) => [rules.effects(state, event) ?? []].flat(),
});

/** An aggregate's `evolve`, from the folds of its parts. */
export const evolverOf =
  <State>(...parts: Evolve<State>[]) =>
  (before: State, event: Event, time: string) =>
    produce(before, (draft) => parts.forEach((part) => part(draft as State, event, before, time)));
