import type { McpClient, McpConnection } from '@bloom/contracts';
import { connect } from '../client/index.ts';
import { print, tell } from '../terminal/index.ts';
import { warn } from '../terminal/output.ts';

export async function connectClient(
  name: McpClient,
  options: { transport?: McpConnection['transport'] },
): Promise<void> {
  const client = await connect();
  // BLOOM_URL may be a tunnel, which Bloom cannot tell from its own machine.
  const transport = options.transport ?? (client.remote ? 'http' : 'stdio');
  const { clients, ...connection } = await client.call('connectMcp', { body: { transport } });
  const { command, warning } = clients[name];
  tell('Run this command:');
  print({ ...connection, command, warning }, command);
  warn(warning);
}

export async function regenerate(): Promise<void> {
  const { name, token } = await (await connect()).call('regenerateMcp', {});
  const next =
    '`bloom mcp connect claude|codex` prints the command that connects each client again.';
  print({ name, token }, `The old MCP token is revoked. ${next}`);
}
