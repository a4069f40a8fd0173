import type { HookEvent } from '@anthropic-ai/claude-agent-sdk';
import { shellWord } from '@bloom/sandbox';
import { z } from 'zod';
import type { LeaveOut } from './files.ts';
import { exportLines, type Scripts } from './scripts.ts';
import { expanding, isBloomsName, remoteCommands, Texts } from './servers.ts';

/** Not `PermissionRequest`, whose hook would answer for the owner, nor what happens only at a terminal. */
const EVENTS: string[] = [
  ...(['SessionStart', 'SessionEnd', 'UserPromptSubmit', 'InstructionsLoaded'] as const),
  ...(['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PostToolBatch'] as const),
  ...(['PreSkillShellCommand', 'SubagentStart', 'SubagentStop', 'Stop', 'StopFailure'] as const),
  ...(['PreCompact', 'PostCompact', 'Notification'] as const),
] satisfies HookEvent[];

const Common = z.object({
  if: z.string().optional(),
  timeout: z.number().positive().optional().catch(undefined),
  once: z.boolean().optional(),
  onFailure: z.enum(['continue', 'block']).optional(),
});

const Hook = z.discriminatedUnion('type', [
  Common.extend({
    type: z.literal('command'),
    command: z.string().min(1),
    args: z.array(z.coerce.string()).optional(),
    shell: z.literal('bash').optional(),
    async: z.boolean().optional(),
  }),
  Common.extend({
    type: z.literal('http'),
    url: z.string(),
    headers: Texts.default({}),
    allowedEnvVars: z.array(z.string()).default([]),
  }),
  Common.extend({
    type: z.enum(['prompt', 'agent']),
    prompt: z.string().min(1),
    model: z.string().optional(),
    continueOnBlock: z.boolean().optional(),
  }),
  Common.extend({
    type: z.literal('mcp_tool'),
    server: z.string().refine((name) => !isBloomsName(name)),
    tool: z.string(),
    input: z.record(z.string(), z.unknown()).optional(),
  }),
]);
type Hook = z.infer<typeof Hook>;

const Groups = z.array(z.object({ matcher: z.string().nullish(), hooks: z.array(z.unknown()) }));

/** Outside a shell, only Claude Code's own placeholders are filled in. */
const wordOf = (text: string) =>
  text
    .split(/(\$\{CLAUDE_(?:PROJECT|SKILL)_DIR\})/)
    .map((part, at) => (at % 2 ? `"${part}"` : part && shellWord(part)))
    .join('') || "''";

function commandsOf(hook: Extract<Hook, { type: 'command' | 'http' }>): string {
  if (hook.type === 'command') {
    return hook.args ? [hook.command, ...hook.args].map(wordOf).join(' ') : hook.command;
  }
  const allowed = (value: string) =>
    value.replace(/\$\{?([A-Za-z_]\w*)\}?/g, (_, name: string) =>
      hook.allowedEnvVars.includes(name) ? `\${${name}}` : '',
    );
  const headers = Object.entries(hook.headers).map(([name, value]) => `${name}: ${allowed(value)}`);
  return remoteCommands('hook', shellWord(hook.url), headers.map(expanding));
}

/** The hooks of a settings file, a skill or a subagent, with all that they run in the commands' sandbox. */
export function hooksFrom(
  given: unknown,
  { scripts, variables = {} }: { scripts: Scripts; variables?: Record<string, string> },
  leaveOut: LeaveOut,
) {
  function confined(event: string, entry: unknown) {
    const hook = Hook.safeParse(entry).data;
    const isAtStart = event === 'SessionStart';
    if (hook?.type !== 'command' && hook?.type !== 'http') {
      return hook && !isAtStart ? [hook] : (leaveOut(`a ${event} hook that Bloom cannot run`), []);
    }
    const script = scripts.add([...exportLines(variables), commandsOf(hook)].join('\n'));
    const async = hook.type === 'command' ? hook.async : undefined;
    // run.mjs says what the comment is for.
    const command = `bash ${shellWord(script)}${isAtStart ? ' # context only' : ''}`;
    return [{ ...Common.parse(hook), type: 'command', command, async }];
  }

  if (given === undefined || given === null) return;
  const events = z.record(z.string(), z.unknown()).safeParse(given).data;
  if (!events) return void leaveOut('`hooks`, which should name events');
  const kept = Object.entries(events).flatMap(([event, value]) => {
    const groups = EVENTS.includes(event) && Groups.safeParse(value).data;
    if (!groups) return (leaveOut(`the ${event} hooks`), []);
    const group = ({ matcher, hooks }: (typeof groups)[number]) => ({
      matcher: matcher ?? undefined,
      hooks: hooks.flatMap((hook): object[] => confined(event, hook)),
    });
    return [[event, groups.map(group)] as const];
  });
  return Object.fromEntries(kept);
}
