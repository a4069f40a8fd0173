import { z } from 'zod';
import type { Said } from './engineer.ts';
import type { Action } from './permissions/policy.ts';

/** The name under which an agent is given Bloom's MCP server. */
export const WORKSPACE_SERVER = 'bloom_workspace';

/** Each agent joins the server's name to the tool's in a way of its own. */
const WORKSPACE_TOOL = new RegExp(`^(?:mcp[._]+)?${WORKSPACE_SERVER}[._/]+(\\w+)`);

const Typing = z.object({ command: z.string().optional(), text: z.string().optional() });

/**
 * Null unless `name` is a workspace's tool. The server asks the owner where it must, and holds
 * terminals to the session's mode. What is typed into one still meets the rules on commands.
 */
export function workspaceAction(name: string, input: unknown): Action | null {
  const tool = WORKSPACE_TOOL.exec(name)?.[1];
  if (tool === undefined) return null;
  const { command, text: typed = command } = Typing.safeParse(input).data ?? {};
  return tool.startsWith('terminal_') && typed ? { kind: 'terminal', typed } : { kind: 'harmless' };
}

/** Such a call may be waiting for the owner. An ACP agent's entry names it in its text. */
export const callsWorkspaceTool = ({ kind, tool = '', text }: Said) =>
  kind === 'tool_call' && [tool, text].some((it) => WORKSPACE_TOOL.test(it));
