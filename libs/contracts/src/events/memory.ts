import { z } from 'zod';
import { Learned, memoryCommands, MemoryEntry } from '../memory.ts';
import { event } from './definition.ts';

const repo = { repo: z.string() };
const entry = { ...repo, entry: z.string() };

export const memoryEvents = {
  MemoryJoined: event(
    "A project is told what binds in a repo's memory, now and whenever that changes.",
    memoryCommands.JoinMemory.shape,
  ),
  MemoryLeft: event('A project was deleted.', memoryCommands.LeaveMemory.shape),
  EntryRemembered: event("An entry was added to a repo's memory, or brought up to date.", {
    ...repo,
    name: z.string(),
    entry: MemoryEntry,
  }),
  LessonAccepted: event('The owner made a lesson their own.', entry),
  EntryForgotten: event('An entry was removed, replaced, or dropped to make room.', {
    ...entry,
    byOwner: z.boolean(),
  }),
  FindingCounted: event('A review found something. `words` are hashes of its words.', {
    ...repo,
    name: z.string(),
    project: z.string(),
    projectName: z.string(),
    task: z.string(),
    words: z.array(z.string()),
    /** It has been found before, and was now suggested as a lesson. */
    recurred: z.boolean(),
  }),

  MemoryRequested: event("A project asked for its repo's memory.", { ...repo, name: z.string() }),
  MemoryRecalled: event("A project caught up with its repo's memory.", {
    ...repo,
    revision: z.int(),
    added: z.array(MemoryEntry),
    removed: z.array(z.string()),
  }),
  LessonLearned: event("A project has a person's correction for its repo's memory.", {
    ...repo,
    name: z.string(),
    learned: Learned,
  }),
};
