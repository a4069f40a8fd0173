// A project's events as sentences: one for each thing that a person would care about.
import type { Event, EventView, StoryEntry } from '@bloom/contracts';
import { shorten } from '../../kernel/wording.ts';
import { projectOf } from '../decider.ts';
import { processes } from '../processes.ts';
import { ofChecks } from './checks.ts';
import { ofPlans } from './plans.ts';
import { ofProject } from './project.ts';
import { ofQuestions } from './questions.ts';
import { Scene, type Tellers, type Told, type Words } from './sentences.ts';
import { ofWork } from './work.ts';

const REASON_CHARACTERS = 2000;

const TELLERS: Tellers = { ...ofProject, ...ofQuestions, ...ofPlans, ...ofWork, ...ofChecks };
type Teller = (data: Event['data'], scene: Scene) => Told | false | undefined;

/** Flat, with texts that follow each other joined. */
function flatten(words: Words, parts: StoryEntry['sentence'] = []): StoryEntry['sentence'] {
  const last = parts.at(-1);
  if (Array.isArray(words)) for (const each of words) flatten(each, parts);
  else if (typeof words === 'string' && typeof last === 'string') parts.splice(-1, 1, last + words);
  else if (words !== '') parts.push(words);
  return parts;
}

/** Give the function that this returns each of the project's events, in order, from its first. */
export function storyteller(project: string) {
  const rules = projectOf(processes);
  let state = rules.initialState(project);
  let commit = { position: 0, events: [] as Event[] };

  return (event: Event & Pick<EventView, 'id' | 'position' | 'time' | 'actor'>) => {
    const { id, position, time, actor } = event;
    if (position !== commit.position) commit = { position, events: [] };
    const before = state;
    state = rules.evolve(before, event, time);
    const teller = TELLERS[event.type] as Teller | undefined;
    const told = teller?.(event.data, new Scene(before, state, actor, commit.events));
    commit.events.push(event);
    if (!told) return undefined;
    const reason = told.reason && shorten(told.reason.trim(), REASON_CHARACTERS);
    const sentence = flatten(told.sentence);
    return { id, position, time, tone: told.tone, sentence, ...(reason && { reason }) };
  };
}
