import type { ToolCallUpdate } from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import { changeOf } from '../permissions/modes.ts';
import type { Action } from '../permissions/policy.ts';
import { workspaceAction } from '../workspace-tools.ts';
import type { Profile } from './known-agents.ts';

/** `rawInput` is each agent's own, but they agree on this much. */
const Command = z.object({
  command: z.union([z.string(), z.array(z.string()).transform((words) => words.join(' '))]),
});

export function actionOf(call: ToolCallUpdate, { asksToEscape = false }: Profile): Action {
  const diffs = (call.content ?? []).filter((part) => part.type === 'diff');
  const paths = [...new Set([...(call.locations ?? []), ...diffs].map(({ path }) => path))];
  const change = diffs.map(({ oldText, newText }) => changeOf(oldText ?? '', newText)).join('\n');
  const detail = [call.title, JSON.stringify(call.rawInput)].filter(Boolean).join(' ');
  const unknown = { kind: 'unknown', detail } as const;

  const own = workspaceAction(call.name ?? '', call.rawInput);
  if (own) return own;
  switch (call.kind) {
    case 'read':
    case 'search':
      return { kind: 'read', paths };
    case 'edit':
    case 'delete':
    case 'move':
      return paths.length > 0 ? { kind: 'write', paths, change } : unknown;
    case 'execute': {
      const command = Command.safeParse(call.rawInput).data?.command;
      return command ? { kind: 'run', command, escapes: asksToEscape } : unknown;
    }
    case 'think':
    case 'fetch':
      return { kind: 'harmless' };
    default:
      // An agent that gives no name begins the title with it.
      return workspaceAction(call.title ?? '', call.rawInput) ?? unknown;
  }
}
