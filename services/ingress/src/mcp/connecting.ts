import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isOperator, mcpTokenOf, regenerateMcpToken } from '@bloom/access';
import { MCP_PATH, type McpConnection, type mcpRoutes, token } from '@bloom/contracts';
import { HttpProblem } from '@bloom/http';
import { isLoopback } from '@bloom/network';
import type { Environment } from '@bloom/settings';
import { publicOrigin } from '../access/origins.ts';
import type { Call, Handler } from '../accounts/call.ts';
import { accountOf } from '../writes/write.ts';

type Asking = Call<{ transport?: McpConnection['transport'] }>;

const COMMITS = 'would commit the token, and whoever can read the repo could then use your Bloom.';

/** A client keeps one server under each name, so a second Bloom must not take the first one's. */
export function serverName(env: Environment, origin: string): string {
  if (!isLoopback(origin)) return `bloom-${token(`${origin} ${env.BLOOM_HOME}`, 6)}`;
  const isFirst = env.BLOOM_HOME === join(homedir(), '.bloom');
  return isFirst ? 'bloom' : `bloom-${token(env.BLOOM_HOME, 6)}`;
}

const quoted = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
const line = (...words: string[]) => words.map(quoted).join(' ');

/** The name comes first, as `--env` and `--header` would take it for another of their values. */
function clientsOf(name: string, claude: string[], codex: string[], codexNeeds = '') {
  return {
    claude: {
      command: line('claude', 'mcp', 'add', '--scope', 'user', name, ...claude),
      warning: `Keep --scope user. Project scope writes .mcp.json, which ${COMMITS}\nIf Claude Code has ${name} already, first run: claude mcp remove --scope user ${name}`,
    },
    codex: {
      command: line('codex', 'mcp', 'add', name, ...codex),
      warning: `${codexNeeds}Keep it in your own config. Project scope, the repo's .codex/config.toml, ${COMMITS}\nA tool that asks you waits longer than Codex does, so add tool_timeout_sec = 900 under [mcp_servers.${name}] there.`,
    },
  };
}

/** Full paths, since a client starts the bridge with a PATH and a folder of its own. */
function overStdio(name: string, variables: Record<string, string>) {
  const bridge = [
    ...Object.entries(variables).flatMap((variable) => ['--env', variable.join('=')]),
    ...['--', process.execPath, realpathSync(process.argv[1] ?? ''), 'mcp'],
  ];
  return clientsOf(name, bridge, bridge);
}

function overHttp(name: string, url: string, secret: string) {
  const variable = `${name.toUpperCase().replace('-', '_')}_MCP_TOKEN`;
  return clientsOf(
    name,
    ['--transport', 'http', url, '--header', `Authorization: Bearer ${secret}`],
    ['--url', url, '--bearer-token-env-var', variable],
    `Codex reads the token from its environment: export ${variable}=${secret}\n`,
  );
}

/** The socket is for the user who runs Bloom, and so for no other account. */
function socketFor({ env, caller }: Asking): string | null {
  const path = env.BLOOM_BRIDGE_SOCKET;
  const listens = path !== undefined && statSync(path, { throwIfNoEntry: false })?.isSocket();
  return listens && isOperator(caller) ? path : null;
}

async function connection(call: Asking, obtain: typeof mcpTokenOf): Promise<McpConnection> {
  const { env, request, body } = call;
  const socket = socketFor(call);
  const onThisMachine = socket !== null && isLoopback(`http://${request.host}`);
  const transport = body.transport ?? (onThisMachine ? 'stdio' : 'http');
  if (transport === 'stdio' && socket === null) {
    throw new HttpProblem(409, 'This Bloom has no socket that is open to you. Connect over http.');
  }
  const origin = publicOrigin(env, request);
  const [name, url] = [serverName(env, origin), origin + MCP_PATH];
  const secret = await obtain(call, accountOf(call));
  const clients =
    transport === 'stdio' && socket !== null
      ? overStdio(name, {
          BLOOM_HOME: env.BLOOM_HOME,
          BLOOM_BRIDGE_SOCKET: socket,
          BLOOM_BRIDGE_ROLE: 'owner',
          BLOOM_BRIDGE_TOKEN: secret,
        })
      : overHttp(name, url, secret);
  return { name, transport, url, socket, token: secret, clients };
}

export const connectionHandlers: { [N in keyof typeof mcpRoutes]: Handler<N> } = {
  connectMcp: (call) => connection(call, mcpTokenOf),
  regenerateMcp: (call) => connection(call, regenerateMcpToken),
};
