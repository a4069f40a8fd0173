import { z } from 'zod';
import { LessonText, MemoryEntry } from '../memory.ts';
import { ProjectId } from '../names.ts';
import { change, inIngress, None, page, Read, read } from './route.ts';

export const MemoryView = z.object({
  repo: z.string().describe("Its real path or, where Bloom clones it, its URL's host and path."),
  name: z.string(),
  entries: z.array(MemoryEntry),
});
export type MemoryView = z.infer<typeof MemoryView>;

export const WhichMemory = z.object({
  repo: z
    .string()
    .min(1)
    .max(4096)
    .optional()
    .describe("A repo's real path, its URL, or its name."),
  project: ProjectId.optional().describe('Look among the repos of this project.'),
});
export type WhichMemory = z.infer<typeof WhichMemory>;

const Changed = z.object({ repo: z.string(), entry: MemoryEntry });

/** Each caller has a memory of their own, and an agent has none. */
export const memoryRoutes = {
  listMemory: inIngress(
    read(
      '/api/memory',
      'List what Bloom has learned about your repos',
      Read.extend(WhichMemory.shape),
      page(MemoryView),
    ),
  ),
  addLesson: change(
    'POST',
    '/api/memory',
    'Add a lesson, which binds all later work on a repo',
    WhichMemory.extend({ text: LessonText }),
    Changed,
  ),
  acceptLesson: change(
    'POST',
    '/api/memory/:entry/accept',
    'Accept a suggested lesson, so that it binds',
    None,
    Changed,
  ),
  removeMemory: {
    ingress: true,
    method: 'DELETE',
    path: '/api/memory/:entry',
    summary: "Remove an entry from a repo's memory",
    response: Changed,
  },
} as const;
