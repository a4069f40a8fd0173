import { z } from 'zod';
import type { Action } from '../permissions/policy.ts';

type Reader = z.ZodType<Action>;

const harmless: Reader = z.unknown().transform(() => ({ kind: 'harmless' }) as const);

const touching = (kind: 'read' | 'write', field: string): Reader =>
  z
    .object({ [field]: z.string().optional() })
    .transform((input) => ({ kind, paths: [input[field] ?? '.'] }));

const READERS: Record<string, Reader> = {
  Bash: z
    .object({ command: z.string(), dangerouslyDisableSandbox: z.boolean().optional() })
    .transform(({ command, dangerouslyDisableSandbox: escapes = false }) => ({
      kind: 'run' as const,
      command,
      escapes,
    })),
  Read: touching('read', 'file_path'),
  Glob: touching('read', 'path'),
  Grep: touching('read', 'path'),
  Edit: touching('write', 'file_path'),
  Write: touching('write', 'file_path'),
  NotebookEdit: touching('write', 'notebook_path'),
  WebFetch: harmless,
  WebSearch: harmless,
  TodoWrite: harmless,
  TaskStop: harmless,
  AskUserQuestion: harmless,
};

/**
 * All that an engineer gets. Subagents are left out because their calls cannot be deferred and
 * their usage is not streamed; schedulers and worktree tools, because those jobs are Bloom's.
 */
export const BUILT_IN_TOOLS = Object.keys(READERS);

/** Null for a tool that is not an engineer's, or for input that is not the tool's. */
export function actionOf(tool: string, input: unknown): Action | null {
  if (tool.startsWith('mcp__bloom__')) return { kind: 'harmless' };
  return (Object.hasOwn(READERS, tool) && READERS[tool]?.safeParse(input).data) || null;
}
