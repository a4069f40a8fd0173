import { Argument, type Command, Option } from 'commander';
import { lazy } from '../terminal/lazy.ts';

export function register(program: Command): void {
  program.commandsGroup('MCP:');
  const mcp = program
    .command('mcp')
    .description("serve Bloom's tools to an MCP client on stdin and stdout")
    .action(lazy(() => import('./bridge.ts'), 'bridge'));

  mcp
    .command('connect')
    .description('print the one command that connects your own agent to this Bloom')
    .addArgument(
      new Argument('<client>', 'the agent that is to call Bloom').choices(['claude', 'codex']),
    )
    .addOption(
      new Option(
        '--transport <kind>',
        'how it connects (default: stdio, or http with BLOOM_URL)',
      ).choices(['stdio', 'http']),
    )
    .action(lazy(() => import('./connect.ts'), 'connectClient'));
  mcp
    .command('regenerate')
    .description('revoke your MCP token at once, and make another')
    .action(lazy(() => import('./connect.ts'), 'regenerate'));
}
