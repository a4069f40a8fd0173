import { z } from 'zod';
import { Text } from './conversation.ts';

export const Effort = z.enum(['low', 'medium', 'high', 'max']);

/**
 * `ask`: every edit and command. `edits`: commands only. `sandbox`: only what reaches beyond the
 * sandbox, as for a task. `plan`: the agent reads, and changes nothing.
 */
export const PermissionMode = z.enum(['ask', 'edits', 'sandbox', 'plan']);

export const SessionSettings = z.object({
  /** Null leaves it to the agent. */
  model: z
    .string()
    .trim()
    .regex(/^\w[\w.:/@[\]-]{0,199}$/, "Give a model's id")
    .nullable(),
  effort: Effort.nullable(),
  mode: PermissionMode,
});
export type SessionSettings = z.infer<typeof SessionSettings>;

/** Inside a workspace, and kept out of its commits. */
export const ATTACHMENTS_FOLDER = '.bloom/attachments';
export const MAX_ATTACHMENT_BYTES = 20 * 2 ** 20;

export const Prompt = z.object({
  text: Text,
  attachments: z
    .array(z.string().max(400).startsWith(`${ATTACHMENTS_FOLDER}/`))
    .max(20)
    .default([])
    .describe('Paths that uploads were given.'),
});
export type Prompt = z.infer<typeof Prompt>;

/** All that a session's turn is made from. */
export const SessionBrief = SessionSettings.extend({
  project: z.string(),
  workspace: z.string(),
  session: z.string(),
  /** `number` stays the same when the turn goes on after a permission, a pause or a crash. */
  prompt: Prompt.extend({ number: z.int() }),
  /** What a person has allowed for the whole session. */
  rules: z.array(z.string()),
  guidance: z.string(),
  /** What `setup` printed, if it failed and the agent has not been told. */
  setupFailure: z.string().optional(),
});
export type SessionBrief = z.infer<typeof SessionBrief>;

/** A session's name in transcripts and the ledger, beside tasks' ids, which hold no colon. */
export const threadOf = (session: string) => `session:${session}`;
export const isThread = (name: string) => name.startsWith(threadOf(''));
