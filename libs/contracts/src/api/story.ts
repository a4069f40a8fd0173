import { z } from 'zod';
import { CommitId } from '../names.ts';
import { inIngress, page, read, Stream, streamed } from './route.ts';

/** Something that a sentence names, and that a reader may want to open. */
export const Mention = z.object({
  kind: z.enum(['person', 'task', 'requirement', 'decision', 'prd', 'commit', 'workspace', 'url']),
  /** An account, a task's id, a decision's key, a revision of the PRD, and so on. */
  id: z.string(),
  /** What to call it. A person's name is not in the log, so for one this is their role. */
  text: z.string(),
  /** Of a commit. */
  repo: z.string().optional(),
});
export type Mention = z.infer<typeof Mention>;

/** One thing that happened, in words for a person. */
export const StoryEntry = z.object({
  /** The `id` and `position` of the event that it tells of. */
  id: z.string(),
  position: z.int(),
  time: z.string(),
  /** `warning`: a setback, or something that waited for a person. */
  tone: z.enum(['plain', 'good', 'warning', 'bad']),
  sentence: z.array(z.union([z.string(), Mention])),
  /** Why, or what was said: up to 2,000 characters of Markdown. */
  reason: z.string().optional(),
});
export type StoryEntry = z.infer<typeof StoryEntry>;

export const CommitView = z.object({
  repo: z.string(),
  commit: CommitId,
  message: z
    .string()
    .nullable()
    .describe('Its first 4,000 characters. Null where the repo no longer has the commit.'),
});
export type CommitView = z.infer<typeof CommitView>;

export const storyRoutes = {
  streamStory: streamed(
    read('/api/projects/:id/story', 'Stream what has happened, in sentences', Stream, StoryEntry),
  ),
  listCommits: inIngress(
    read(
      '/api/projects/:id/commits',
      'List the commits that tasks landed, with their messages',
      z.object({ cursor: z.coerce.number().int().nonnegative().default(0) }),
      page(CommitView),
    ),
  ),
} as const;
