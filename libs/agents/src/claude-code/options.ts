import type { Options } from '@anthropic-ai/claude-agent-sdk';
import type { Environment } from '@bloom/settings';
import { isSession, settingsOf, threadName } from '../brief.ts';
import type { Turn } from '../engineer.ts';
import { BUILT_IN_TOOLS } from './actions.ts';
import { patternOf } from './conventions/settings.ts';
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
    agents: setting.separation.conventions.subagents,
    permissionMode: 'default',
    // The workspace's files are the agent's to write. The "user's" are those that Bloom has written.
    settingSources: ['user'],
    strictMcpConfig: true,
    // An `@path` in a task or a log stays text.
    verbatimPrompts: true,
    // Only the stream has a message's final count of output tokens.
    includePartialMessages: true,
    includeHookEvents: true,
    // They hold no secret, and must apply before a deferred call is made again.
    settingsDelivery: 'argv',
    settings: {
      // Claude Code follows links as its own sandbox has them, and refuses one that is swapped meanwhile.
      permissions: { deny: denials(setting.separation) },
      crossSessionInbound: 'refuse',
      // They are code in Claude Code's own process, which may open the workspace's files there.
      disableBundledSkills: true,
      // They are the operator's, whose sign-in may pay for another's project.
      ...{ syncClaudeAiSkills: false, syncClaudeAiPlugins: false },
      // That check is a call to Anthropic, whose host a key does not open. The sandbox limits fetches.
      skipWebFetchPreflight: true,
    },
    env: {
      ...setting.separation.variables,
      BLOOM_TOKEN: turn.bloom.token,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      // An `@path` in a skill stays text too.
      CLAUDE_CODE_DISABLE_FILE_MENTIONS: '1',
      CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1',
      // Without it, a 429 that asks for over a minute's wait is reported with no reset time.
      CLAUDE_CODE_RETRY_WATCHDOG: '1',
      ENABLE_CLAUDEAI_MCP_SERVERS: 'false',
      ENABLE_TOOL_SEARCH: 'false',
    },
  };
}

function denials({ unreadable, unwritable }: Separation): string[] {
  const against = (tool: string) => (path: string) => {
    const pattern = patternOf(path);
    return [`${tool}(${pattern})`, `${tool}(${pattern}/**)`];
  };
  return [
    ...unreadable.flatMap(against('Read')),
    ...[...unreadable, ...unwritable].flatMap(against('Edit')),
    // It holds commands to these rules too, and they need the rest of /proc, as for /dev/stderr.
    ...['Read(//proc/**/environ)', 'Read(//proc/**/mem)'],
  ];
}
