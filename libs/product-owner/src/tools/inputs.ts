import { codeTools, TaskPart } from '@bloom/contracts';
import { z } from 'zod';

/** What each tool takes, by its name. Tests hold every entry to what providers can enforce. */
export const toolInputs = {
  ...codeTools,
  run: z.object({ command: z.string().min(1).max(20_000) }),
  read_task: z.object({
    task: z.string().max(200).describe("The task's id."),
    part: TaskPart,
    page: z.int().positive().optional().describe('Unset: the first, or the last of a log.'),
  }),
  read_diff: z.object({
    path: z.string().optional().describe('Keep to this file. A generated one has to be named.'),
  }),
};

export type ToolName = keyof typeof toolInputs;
