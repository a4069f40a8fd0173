import { z } from 'zod';
import type { EventView } from '../api/resources.ts';
import { Actor, Aggregate, Time } from '../names.ts';
import { acceptanceEvents } from './acceptance.ts';
import { featureEvents } from './features.ts';
import { accountEvents } from './account.ts';
import { chatEvents } from './chat.ts';
import { type EventDefinition, upcast, versionOf } from './definition.ts';
import { bindingEvents, gitHubEvents } from './github.ts';
import { jobEvents } from './job.ts';
import { decisionEvents, heartbeatEvents, proposalEvents } from './living-plan.ts';
import { designEvents } from './design.ts';
import { memoryEvents } from './memory.ts';
import { mergeQueueEvents } from './merge-queue.ts';
import { NewerLogError, parseKnown } from './newer.ts';
import {
  budgetEvents,
  conversationEvents,
  lifecycleEvents,
  planEvents,
  projectEvents,
} from './project.ts';
import { replacedEvents } from './replaced.ts';
import { attemptEvents, changeEvents, taskEvents } from './task.ts';
import { sessionEvents, workspaceEvents } from './workspace.ts';

export { type EventDefinition, NewerLogError, versionOf };

/** Every event, under the heading that it has in the reference. */
export const eventGroups = {
  Projects: projectEvents,
  Conversation: conversationEvents,
  Lifecycle: lifecycleEvents,
  Plans: planEvents,
  Proposals: proposalEvents,
  Decisions: decisionEvents,
  Tasks: taskEvents,
  Attempts: attemptEvents,
  Changes: changeEvents,
  Acceptance: acceptanceEvents,
  Features: featureEvents,
  Designs: designEvents,
  Workspaces: workspaceEvents,
  Sessions: sessionEvents,
  GitHub: gitHubEvents,
  Heartbeat: heartbeatEvents,
  Budgets: budgetEvents,
  Jobs: jobEvents,
  'Merge queues': mergeQueueEvents,
  Accounts: accountEvents,
  'Repo bindings': bindingEvents,
  Chats: chatEvents,
  Memory: memoryEvents,
} satisfies Record<string, Record<string, EventDefinition>>;

type Groups = typeof eventGroups;
type EventsOf<Group> =
  Group extends Record<string, EventDefinition>
    ? { [T in keyof Group]: { type: T; data: z.infer<Group[T]['schema']> } }[keyof Group]
    : never;

export type Event = EventsOf<Groups[keyof Groups]>;
export type EventType = Event['type'];
export type EventOf<T extends EventType> = Extract<Event, { type: T }>;
export type EventData<T extends EventType> = EventOf<T>['data'];

const definitions = new Map<string, EventDefinition>(
  Object.values(eventGroups).flatMap((group) => Object.entries<EventDefinition>(group)),
);

const COMMIT_FORMAT = 1;

/** One message of LOG: the events of one decision. */
export interface Commit {
  /** Its sequence in LOG. */
  position: number;
  aggregate: string;
  /** The key of the command that was decided. */
  key: string;
  time: string;
  actor: Actor;
  causedBy?: string;
  events: Event[];
}

const Outline = z.looseObject({ format: z.int() });

const Fields = z.looseObject({});

const StoredCommit = z.object({
  aggregate: Aggregate,
  key: z.string(),
  time: Time,
  actor: Actor,
  causedBy: z.string().optional(),
  events: z.array(z.object({ type: z.string(), version: z.int().positive(), data: z.unknown() })),
});

function definitionOf(type: string): EventDefinition {
  const definition = definitions.get(type);
  if (!definition) throw new NewerLogError(`the event ${type}`);
  return definition;
}

/** Validates as it goes, so that nothing is written that could not be read. */
export function writeCommit(
  commit: Omit<Commit, 'position'>,
): z.infer<typeof StoredCommit> & { format: number } {
  const events = commit.events.map(({ type, data }) => {
    const definition = definitionOf(type);
    return { type, version: versionOf(definition), data: definition.schema.parse(data) };
  });
  return { format: COMMIT_FORMAT, ...commit, events };
}

/** An event as a reader will see it: with its defaults, and with nothing that JSON drops. */
export const asStored = ({ type, data }: Event) =>
  ({
    type,
    data: JSON.parse(JSON.stringify(definitionOf(type).schema.parse(data))) as unknown,
  }) as Event;

/** Comes before all else, since a newer format may have any shape. Gives the rest. */
function checkOutline(stored: unknown): unknown {
  const { format, ...rest } = Outline.parse(stored);
  if (format > COMMIT_FORMAT) throw new NewerLogError(`commit format ${format}`);
  if (typeof rest.aggregate === 'string' && !Aggregate.safeParse(rest.aggregate).success) {
    throw new NewerLogError(`the aggregate ${rest.aggregate}`);
  }
  return rest;
}

export function readCommit(position: number, stored: unknown): Commit {
  const { events, ...commit } = parseKnown(StoredCommit, checkOutline(stored), 'a commit');
  const read = events.map(({ version, ...event }) => {
    const { type, data } = replacedEvents.get(event.type)?.(Fields.parse(event.data)) ?? event;
    const definition = definitionOf(type);
    if (version > versionOf(definition)) throw new NewerLogError(`version ${version} of ${type}`);
    const isOlder = version < versionOf(definition);
    return {
      type,
      data: isOlder ? upcast(definition, version, data) : parseKnown(definition.schema, data, type),
    } as Event;
  });
  return { position, ...commit, events: read };
}

export const eventId = (commit: Commit, index: number) => `${commit.position}.${index}`;

export function eventViews(commit: Commit): EventView[] {
  return commit.events.map(({ type, data }, index) => ({
    position: commit.position,
    id: eventId(commit, index),
    aggregate: commit.aggregate,
    type,
    version: versionOf(definitionOf(type)),
    time: commit.time,
    actor: commit.actor,
    causedBy: commit.causedBy ?? commit.key,
    data,
  }));
}

/** The workspace that this event shows a person to be in, if it does. */
export function stepsInto({ type, data }: Event): string | undefined {
  const isPersons = type === 'PromptSent' || (type === 'LayoutChanged' && !data.byAgent);
  return isPersons ? data.workspace : undefined;
}
