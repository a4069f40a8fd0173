import { join } from 'node:path';
import type { McpStdioServerConfig } from '@anthropic-ai/claude-agent-sdk';
import { shellWord } from '@bloom/sandbox';
import { z } from 'zod';
import { COMMAND_SCRIPTS } from '../../assets.ts';
import type { LeaveOut } from './files.ts';
import { exportLines, type Scripts } from './scripts.ts';

export type Servers = Record<string, McpStdioServerConfig>;

export const Texts = z.record(
  z.string(),
  z.union([z.string(), z.number(), z.boolean()]).transform(String),
);

const timeout = z.number().positive().optional().catch(undefined);

const Server = z.union([
  z.object({
    type: z.literal('stdio').optional(),
    command: z.string().min(1),
    args: z.array(z.coerce.string()).default([]),
    env: Texts.default({}),
    timeout,
  }),
  z.object({
    type: z.enum(['http', 'streamable-http', 'sse']).default('http'),
    url: z.string(),
    headers: Texts.default({}),
    headersHelper: z.string().optional(),
    timeout,
  }),
]);

const MAX_SERVERS = 50;

/** A tool's name holds its server's, with `_` for any odd character. None may pass for one of Bloom's. */
export const isBloomsName = (name: string) =>
  /^_*bloom(_*$|__|_+workspace)/i.test(name.replace(/[^\w-]/g, '_'));

/** One word for a shell, which fills in `${NAME}` and `${NAME:-default}` from its own variables. */
export const expanding = (text: string) =>
  text
    .split(/(\$\{[A-Za-z_]\w*(?::-[^}]{0,2000})?\})/)
    .map((part, at) => {
      if (at % 2 === 0) return shellWord(part);
      const [, name, otherwise = ''] = /^\$\{(\w+)(?::-(.*))?\}$/s.exec(part) ?? [];
      return `"\${${name}:-$(printf %s ${shellWord(otherwise)})}"`;
    })
    .join('');

/** The commands that reach `url` from the commands' sandbox. All but `kind` are words for a shell. */
export const remoteCommands = (kind: string, url: string, headers: string[], more = "''") =>
  [
    `export BLOOM_REMOTE_URL=${url} BLOOM_REMOTE_MORE_HEADERS=${more}`,
    `export BLOOM_REMOTE_HEADERS=${headers.join(shellWord('\n'))}`,
    // Node's options are for the repo's programs.
    'unset NODE_OPTIONS',
    `exec ${[process.execPath, join(COMMAND_SCRIPTS, 'remote.mjs'), kind].map(shellWord).join(' ')}`,
  ].join('\n');

function commandsOf(server: z.infer<typeof Server>): string {
  if ('command' in server) {
    const argv = [server.command, ...server.args].map(expanding);
    return [...exportLines(server.env, expanding), `exec ${argv.join(' ')}`].join('\n');
  }
  const { type, url, headers, headersHelper: helper } = server;
  const lines = Object.entries(headers).map(([name, value]) => expanding(`${name}: ${value}`));
  const more = helper && `"$(bash -c ${shellWord(helper)} < /dev/null)"`;
  return remoteCommands(type, expanding(url), lines, more || undefined);
}

/** The servers of a `.mcp.json` or of a subagent, each as a program in the commands' sandbox. */
export function serversFrom(given: unknown, scripts: Scripts, leaveOut: LeaveOut): Servers {
  const entries = Object.entries(z.record(z.string(), z.unknown()).safeParse(given).data ?? {});
  const servers = entries.flatMap(([name, entry], at) => {
    const server = Server.safeParse(entry).data;
    const skip = (why: string) => (leaveOut(`the MCP server ${name}, ${why}`), []);
    if (isBloomsName(name)) return skip("whose name is Bloom's");
    if (at >= MAX_SERVERS) return skip(`which comes after the first ${MAX_SERVERS}`);
    if (!server) return skip('which needs a `command`, or a `url` of the type http or sse');
    const args = [scripts.add(commandsOf(server))];
    return [[name, { command: 'bash', args, timeout: server.timeout, alwaysLoad: true }] as const];
  });
  return Object.fromEntries(servers);
}
