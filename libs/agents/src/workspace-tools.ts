import type { Action } from './permissions/policy.ts';

/** The name under which an agent is given Bloom's MCP server. */
export const WORKSPACE_SERVER = 'bloom_workspace';

const TYPES_COMMANDS = new Set(['terminal_start', 'terminal_write', 'terminal_send_key']);

/** The server asks the owner where it must. But a terminal runs commands, which a mode may forbid. */
export const workspaceAction = (tool: string, input: unknown): Action =>
  TYPES_COMMANDS.has(tool)
    ? { kind: 'terminal', detail: `${tool} ${JSON.stringify(input ?? {})}` }
    : { kind: 'harmless' };
