import {
  createQuickPrompt,
  deleteQuickPrompt,
  listQuickPrompts,
  updateQuickPrompt,
} from '@bloom/access';
import type { quickPromptRoutes } from '@bloom/contracts';
import { accountOf } from '../writes/write.ts';
import { type Handler, listOf } from './call.ts';

export const quickPromptHandlers: { [N in keyof typeof quickPromptRoutes]: Handler<N> } = {
  listQuickPrompts: async (call) => listOf(await listQuickPrompts(call.log, accountOf(call))),
  createQuickPrompt: (call) => createQuickPrompt(call.log, accountOf(call), call.body),
  updateQuickPrompt: (call) =>
    updateQuickPrompt(call.log, accountOf(call), call.params.prompt, call.body),
  async deleteQuickPrompt(call) {
    await deleteQuickPrompt(call.log, accountOf(call), call.params.prompt);
    return {};
  },
};
