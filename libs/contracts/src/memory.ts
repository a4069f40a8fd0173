// What Bloom has learned about one of an owner's repos, kept across projects.
import { z } from 'zod';
import { ProjectId, Time } from './names.ts';

export const MAX_LESSON_CHARACTERS = 400;

export const LessonText = z
  .string()
  .trim()
  .min(1, 'Give the lesson, in a sentence or two')
  .max(MAX_LESSON_CHARACTERS, `A lesson may have ${MAX_LESSON_CHARACTERS} characters. Split it`);

export const MemorySource = z.object({
  /** For people and models, as in "The owner's correction of the plan of shop". */
  description: z.string(),
  project: z.string().optional(),
  task: z.string().optional(),
});
export type MemorySource = z.infer<typeof MemorySource>;

export const RepoCommands = z.object({ setup: z.string().optional(), verify: z.string() });
export type RepoCommands = z.infer<typeof RepoCommands>;

const source = { source: MemorySource };

/** They passed on the repo or, in a monorepo, for a project about `subfolder`. */
const Commands = RepoCommands.extend({
  kind: z.literal('commands'),
  subfolder: z.string().optional(),
  ...source,
});

/** `text` is its beginning. The whole of it was committed to the repo at `path`. */
const EarlierPrd = z.object({
  kind: z.literal('prd'),
  title: z.string(),
  path: z.string(),
  text: z.string(),
  ...source,
});

const Lesson = z.object({
  kind: z.literal('lesson'),
  text: z.string(),
  /** `stated`: the owner added or accepted it. `suggested`: it binds nobody until they do. */
  status: z.enum(['stated', 'corrected', 'suggested']),
  ...source,
});

/** What a project tells the memory. */
export const Learned = z.discriminatedUnion('kind', [Commands, EarlierPrd, Lesson]);
export type Learned = z.infer<typeof Learned>;

const kept = { id: z.string(), at: Time };

export const MemoryEntry = z.discriminatedUnion('kind', [
  Commands.extend(kept),
  EarlierPrd.extend(kept),
  Lesson.extend(kept),
]);
export type MemoryEntry = z.infer<typeof MemoryEntry>;
export type MemoryEntryOf<Kind> = Extract<MemoryEntry, { kind: Kind }>;

export const entriesOf = <Kind extends MemoryEntry['kind']>(
  entries: readonly MemoryEntry[],
  kind: Kind,
) => entries.filter((entry): entry is MemoryEntryOf<Kind> => entry.kind === kind);

export const URL_LIKE = /^([a-z][a-z0-9+.-]*:\/\/|[\w.-]+@[\w.-]+:)/i;

/** One spelling for a repo's addresses over ssh and https. It holds no password. */
export const plainUrl = (url: string) =>
  url
    .replace(/^[a-z+]+:\/\/([^@/]*@)?([^:/]*)(:\d+)?/i, '$2')
    .replace(/^([^@/]*@)?([^:/]+):/, '$2/')
    .replace(/(\.git)?\/*$/, '')
    .toLowerCase();

/** `repo` is the real path of a checkout or, for a repo that Bloom clones, its `plainUrl`. */
const repo = { repo: z.string() };
const named = { ...repo, name: z.string() };
const entry = { entry: z.string() };

export const memoryCommands = {
  AddLesson: z.object({ ...named, text: LessonText }),
  AcceptLesson: z.object(entry),
  RemoveMemory: z.object(entry),

  JoinMemory: z.object({ ...named, project: ProjectId }),
  LeaveMemory: z.object({ project: ProjectId }),
  /** Its PRD has been taken out of the repo. */
  ForgetPrd: z.object({ project: ProjectId }),
  Remember: z.object({ ...named, learned: Learned }),
  /** What a review of a task found. Only one that recurs is suggested as a lesson. */
  CountFindings: z.object({
    ...named,
    project: ProjectId,
    projectName: z.string(),
    task: z.string(),
    findings: z.array(z.string()),
  }),
  /** All that binds in one repo. `revision` orders these, as they may arrive out of order. */
  NoteMemory: z.object({ ...repo, revision: z.int(), entries: z.array(MemoryEntry) }),
  NoteSuggestion: z.object({ text: z.string() }),
} as const;
