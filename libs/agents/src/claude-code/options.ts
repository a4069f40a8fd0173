import { join } from 'node:path';
import type { Options } from '@anthropic-ai/claude-agent-sdk';
import type { Environment } from '@bloom/settings';
import { isSession, settingsOf, threadName } from '../brief.ts';
import type { Turn } from '../engineer.ts';
import { privatePaths } from '../permissions/paths.ts';
import { writablePaths } from '../permissions/policy.ts';
import { BUILT_IN_TOOLS } from './actions.ts';

export interface Setting {
  binary: string;
  model: string;
  env: Environment;
  credentials: Record<string, string | undefined>;
}

/** How Claude Code is set up for a turn. Nothing here comes from the branch or the agent's HOME. */
export function optionsFor(turn: Turn, setting: Setting, platform = process.platform): Options {
  return {
    pathToClaudeCodeExecutable: setting.binary,
    model: setting.model,
    cwd: turn.cwd,
    // A title spares the model call that would make one up.
    title: threadName(turn.brief),
    effort: settingsOf(turn.brief)?.effort ?? undefined,
    ...(isSession(turn.brief) && {
      // Newer models keep their reasoning to themselves unless they are asked for it.
      extraArgs: { 'thinking-display': 'summarized' },
    }),
    systemPrompt: { type: 'preset', preset: 'claude_code' },
    tools: BUILT_IN_TOOLS,
    permissionMode: 'default',
    // Settings, hooks and MCP servers on disk are the agent's to write, so none is loaded.
    settingSources: [],
    strictMcpConfig: true,
    // An `@path` in a task or a log stays text.
    verbatimPrompts: true,
    // Only the stream has a message's final count of output tokens.
    includePartialMessages: true,
    sandbox: platform === 'darwin' ? ownSandbox(turn, setting.env) : undefined,
    env: {
      ...setting.credentials,
      BLOOM_TOKEN: turn.bloom.token,
      CLAUDE_CONFIG_DIR: join(turn.home, '.claude'),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      // Without it, a 429 that asks for over a minute's wait is reported with no reset time.
      CLAUDE_CODE_RETRY_WATCHDOG: '1',
      ENABLE_CLAUDEAI_MCP_SERVERS: 'false',
      ENABLE_TOOL_SEARCH: 'false',
    },
  };
}

/** On macOS, where Bloom has no sandbox, Claude Code's confines the commands that it runs. */
function ownSandbox(turn: Turn, env: Environment): Options['sandbox'] {
  if (turn.sandbox.confined || env.BLOOM_SANDBOX === 'off') return undefined;
  const writable = writablePaths(turn);
  return {
    enabled: true,
    failIfUnavailable: env.BLOOM_SANDBOX === 'required',
    // The way out stays, as the policy puts each use of it to the owner.
    allowUnsandboxedCommands: true,
    network: { allowLocalBinding: true },
    filesystem: {
      allowWrite: writable,
      denyWrite: turn.sandbox.readOnly ?? [],
      denyRead: privatePaths(env),
      allowRead: writable,
    },
  };
}
