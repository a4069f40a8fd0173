import { z } from 'zod';

/** In characters. Far above a pasted specification, and far below a model's context. */
export const MAX_TEXT = 100_000;
export const Text = z
  .string()
  .trim()
  .min(1, 'Write something')
  .max(MAX_TEXT, `Keep it within ${MAX_TEXT} characters`);

export const Author = z.enum(['owner', 'product-owner', 'bloom']);
export type Author = z.infer<typeof Author>;

/** One message of a conversation, as a model is shown it. */
export const Remark = z.object({ author: Author, text: z.string() });
export type Remark = z.infer<typeof Remark>;

/** A `todo` takes no answer: it says what to do, and is withdrawn once that is done. */
export const QuestionType = z.enum(['yes_no', 'choice', 'open', 'approval', 'permission', 'todo']);
export type QuestionType = z.infer<typeof QuestionType>;

/** How much a notice matters, so that a channel can leave out the small ones. */
export const NoticeLevel = z.enum(['progress', 'milestone', 'warning']);
export type NoticeLevel = z.infer<typeof NoticeLevel>;

/** What a message is about, so that a channel can link to it. */
export const Topic = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('task'), task: z.string() }),
  z.object({ kind: z.literal('workspace'), workspace: z.string() }),
  z.object({ kind: z.literal('milestone'), milestone: z.string() }),
  z.object({ kind: z.enum(['plan', 'decision', 'report']) }),
]);
export type Topic = z.infer<typeof Topic>;
