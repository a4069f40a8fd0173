import { z } from 'zod';
import { changeOf } from '../permissions/modes.ts';
import type { Action } from '../permissions/policy.ts';
import { workspaceAction } from '../workspace-tools.ts';

type Reader = z.ZodType<Action>;

const harmless: Reader = z.unknown().transform(() => ({ kind: 'harmless' }) as const);

const strings = (...fields: string[]) =>
  z.object(Object.fromEntries(fields.map((field) => [field, z.string().optional()])));

const reading = (path: string): Reader =>
  strings(path).transform((input) => ({ kind: 'read', paths: [input[path] ?? '.'] }));

const writing = (path: string, after: string): Reader =>
  strings(path, 'old_string', after).transform((input) => ({
    kind: 'write',
    paths: [input[path] ?? '.'],
    change: changeOf(input.old_string ?? '', input[after] ?? ''),
  }));

const READERS: Record<string, Reader> = {
  Bash: z
    .object({ command: z.string() })
    .transform(({ command }) => ({ kind: 'run' as const, command, escapes: false })),
  Read: reading('file_path'),
  Glob: reading('path'),
  Grep: reading('path'),
  Edit: writing('file_path', 'new_string'),
  Write: writing('file_path', 'content'),
  NotebookEdit: writing('notebook_path', 'new_source'),
  WebFetch: harmless,
  WebSearch: harmless,
  TodoWrite: harmless,
  TaskStop: harmless,
  AskUserQuestion: harmless,
  // What a skill or a subagent then does is judged call by call.
  Skill: harmless,
  Agent: z
    .object({ isolation: z.never().optional() })
    .transform(() => ({ kind: 'harmless' }) as const),
  ListMcpResourcesTool: harmless,
  ReadMcpResourceTool: harmless,
};

/** All that an engineer gets. Schedules and worktrees are Bloom's job, so their tools are left out. */
export const BUILT_IN_TOOLS = Object.keys(READERS);

/** Null for a tool that is not an engineer's, or for input that is not the tool's. */
export function actionOf(tool: string, input: unknown): Action | null {
  if (tool.startsWith('mcp__bloom__')) return { kind: 'harmless' };
  // A hook that is an agent gives its verdict with this.
  if (tool === 'StructuredOutput') return { kind: 'harmless' };
  if (Object.hasOwn(READERS, tool)) return READERS[tool]?.safeParse(input).data ?? null;
  if (!tool.startsWith('mcp__')) return null;
  const detail = `${tool} ${JSON.stringify(input)}`;
  return workspaceAction(tool, input) ?? { kind: 'unknown', detail };
}
