import { z } from 'zod';
import { Text } from '../conversation.ts';
import { Title } from '../panes.ts';
import { None, page } from './route.ts';

export const QuickPromptFields = z.object({ name: Title, text: Text });
export type QuickPromptFields = z.infer<typeof QuickPromptFields>;

/** A saved instruction. It belongs to an account, and serves in all of its projects. */
export const QuickPrompt = z.object({
  id: z.string(),
  name: z.string(),
  text: z.string(),
  createdAt: z.string(),
});
export type QuickPrompt = z.infer<typeof QuickPrompt>;

const all = { ingress: true, path: '/api/quick-prompts' } as const;
const one = { ingress: true, path: '/api/quick-prompts/:prompt' } as const;

export const quickPromptRoutes = {
  listQuickPrompts: {
    ...all,
    method: 'GET',
    summary: "List the account's quick prompts, the oldest first",
    response: page(QuickPrompt),
  },
  createQuickPrompt: {
    ...all,
    method: 'POST',
    summary: 'Save a quick prompt',
    body: QuickPromptFields,
    response: QuickPrompt,
  },
  updateQuickPrompt: {
    ...one,
    method: 'PATCH',
    summary: "Change a quick prompt's name or text",
    body: QuickPromptFields.partial(),
    response: QuickPrompt,
  },
  deleteQuickPrompt: { ...one, method: 'DELETE', summary: 'Delete a quick prompt', response: None },
} as const;
