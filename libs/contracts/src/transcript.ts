import { z } from 'zod';
import { Time } from './names.ts';

/** The name of the Product Owner's transcript in each project. No task's id can begin with `@`. */
export const PRODUCT_OWNER_LOG = '@product-owner';

export const TranscriptEntry = z.object({
  time: Time,
  /** An agent's name, `setup`, `verify`, or a role such as `product-owner` or `reviewer`. */
  source: z.string(),
  attempt: z.int().optional(),
  kind: z.enum([
    'prompt',
    'text',
    'thinking',
    'tool_call',
    'tool_result',
    'output',
    'notice',
    'media',
  ]),
  tool: z.string().optional(),
  /** Pairs a `tool_result` with its `tool_call`. */
  call: z.string().optional(),
  /** Paths in the workspace: a prompt's attachments, or what `media` shows. */
  files: z.array(z.string()).optional(),
  /** On an agent's `tool_call`: the folder that it works in. */
  folder: z.string().optional(),
  /** On a `tool_result`: the call was refused, or ended in an error. */
  failed: z.boolean().optional(),
  /** On a `tool_result` whose agent says there what it changed, and not in the call. */
  edits: z.array(z.object({ path: z.string(), before: z.string(), after: z.string() })).optional(),
  text: z.string(),
});
export type TranscriptEntry = z.infer<typeof TranscriptEntry>;
