import { z } from 'zod';
import { change } from './route.ts';

export const MCP_PATH = '/mcp';

/** `owner`: a client outside. `agent`: one inside a workspace. The token decides. */
export const McpRole = z.enum(['owner', 'agent']);
export type McpRole = z.infer<typeof McpRole>;

/** The role that a client expects. A token with another is refused. */
export const MCP_ROLE_HEADER = 'bloom-role';

export const McpClient = z.enum(['claude', 'codex']);
export type McpClient = z.infer<typeof McpClient>;

const McpTransport = z.enum(['stdio', 'http']);

/** What a client's terminal needs, to reach this Bloom as the caller. */
export const McpConnection = z.object({
  /** The server's name in the client. Each Bloom has its own. */
  name: z.string(),
  transport: McpTransport,
  url: z.string(),
  socket: z.string().nullable(),
  /** It opens MCP, and nothing else. */
  token: z.string(),
  /** `command` is one line for a POSIX shell. Show `warning` with it. */
  clients: z.record(McpClient, z.object({ command: z.string(), warning: z.string() })),
});
export type McpConnection = z.infer<typeof McpConnection>;

/** Never a GET, which a token that can only read may send. */
const giveConnection = <P extends string>(path: P, summary: string) =>
  change(
    'POST',
    path,
    summary,
    z.object({
      transport: McpTransport.optional().describe("Unset: stdio on Bloom's own machine."),
    }),
    McpConnection,
  );

export const mcpRoutes = {
  connectMcp: giveConnection('/api/mcp/connect', 'Give the commands that connect an MCP client'),
  regenerateMcp: giveConnection('/api/mcp/regenerate', 'Revoke the MCP token, and make another'),
} as const;
