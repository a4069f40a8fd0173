import type { Options } from '@anthropic-ai/claude-agent-sdk';
import type { Environment } from '@bloom/settings';
import { isSession, settingsOf, threadName } from '../brief.ts';
import type { Turn } from '../engineer.ts';
import { BUILT_IN_TOOLS } from './actions.ts';
import type { Separation } from './separation.ts';

export interface Setting {
  binary: string;
  model: string;
  env: Environment;
  separation: Separation;
}

/** How Claude Code is set up for a turn. Nothing here comes from the branch or the agent's HOME. */
export function optionsFor(turn: Turn, setting: Setting): Options {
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
    // They hold no secret, and must apply before a deferred call is made again.
    settingsDelivery: 'argv',
    settings: {
      // Claude Code follows links as its own sandbox has them, and refuses one that is swapped meanwhile.
      permissions: { deny: denials(setting.separation) },
      crossSessionInbound: 'refuse',
      // That check is a call to Anthropic, whose host a key does not open. The sandbox limits fetches.
      skipWebFetchPreflight: true,
    },
    env: {
      ...setting.separation.variables,
      BLOOM_TOKEN: turn.bloom.token,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      // Without it, a 429 that asks for over a minute's wait is reported with no reset time.
      CLAUDE_CODE_RETRY_WATCHDOG: '1',
      ENABLE_CLAUDEAI_MCP_SERVERS: 'false',
      ENABLE_TOOL_SEARCH: 'false',
    },
  };
}

/** A rule's path is a pattern as in a `.gitignore`, where `//` stands for the root. */
function denials({ unreadable, unwritable }: Separation): string[] {
  const against = (tool: string) => (path: string) => {
    const pattern = `/${path.replace(/[[\]*?\\]/g, '\\$&')}`.replace(/[()\\]/g, '\\$&');
    return [`${tool}(${pattern})`, `${tool}(${pattern}/**)`];
  };
  return [
    ...unreadable.flatMap(against('Read')),
    ...[...unreadable, ...unwritable].flatMap(against('Edit')),
    // It holds commands to these rules too, and they need the rest of /proc, as for /dev/stderr.
    ...['Read(//proc/**/environ)', 'Read(//proc/**/mem)'],
  ];
}
