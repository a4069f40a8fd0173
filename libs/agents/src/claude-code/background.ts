import type {
  BackgroundTaskSummary,
  HookCallback,
  SDKMessage,
} from '@anthropic-ai/claude-agent-sdk';
import type { RunningCommand } from '@bloom/sandbox';
import { z } from 'zod';
import type { Turn } from '../engineer.ts';
import { joined, templatesIn } from '../templates.ts';

const { fill, listing } = templatesIn('claude-code');

const InBackground = z.object({ run_in_background: z.literal(true) });

const SHOWN_CHARACTERS = 200;

const shortened = (text: string) => {
  const line = text.replace(/\s+/g, ' ');
  // Between words, as half a secret would get past redaction.
  return line.length > SHOWN_CHARACTERS
    ? `${line.slice(0, SHOWN_CHARACTERS).replace(/\S*$/, '')}…`
    : line;
};

/** Claude Code quotes a command, and moves its input, on the way to the shell. */
const bare = (command: string) => command.replace(/< \/dev\/null|[^\p{L}\p{N}]/gu, '');

/**
 * Follows what Claude Code has running. The model's last word does not end a turn while a subagent
 * or a command is still at work: Claude Code wakes it with each result, and Bloom waits for that.
 *
 * A server never ends, so it is not waited for. That is a command which the model itself put in
 * the background, and which listens on a port. Nor is what a command left behind with `&`, of which
 * Claude Code knows nothing. The model is told once about each, in case it needs the result.
 */
export function backgroundOf(turn: Turn) {
  /** Commands and hooks in the foreground, each with its subagent's call. All have a time limit. */
  const open = new Map<string, string | null>();
  const chosenCalls = new Set<string>();
  const chosenTasks = new Set<string>();
  const told = new Set<string | number>();
  let living: string[] = [];
  let awaited: BackgroundTaskSummary[] = [];

  function hear(message: SDKMessage): void {
    if (message.type === 'assistant') {
      for (const block of message.message.content) {
        if (block.type !== 'tool_use' || block.name !== 'Bash') continue;
        open.set(block.id, message.parent_tool_use_id);
        if (InBackground.safeParse(block.input).success) chosenCalls.add(block.id);
      }
    }
    if (message.type === 'user' && Array.isArray(message.message.content)) {
      for (const block of message.message.content) {
        if (block.type === 'tool_result') open.delete(block.tool_use_id);
      }
    }
    if (message.type !== 'system') return;
    if (message.subtype === 'hook_started') open.set(message.hook_id, null);
    if (message.subtype === 'hook_response') open.delete(message.hook_id);
    if (message.subtype === 'task_started' && chosenCalls.has(message.tool_use_id ?? '')) {
      chosenTasks.add(message.task_id);
    }
    if (message.subtype === 'task_notification') {
      for (const [id, call] of open) if (call === message.tool_use_id) open.delete(id);
    }
    if (message.subtype === 'background_tasks_changed') {
      living = message.tasks.map((task) => task.task_id);
    }
  }

  async function serverOf({ id, command = '' }: BackgroundTaskSummary, running: RunningCommand[]) {
    if (!chosenTasks.has(id)) return;
    // A long command is given by its start. The shell notes its folder after a whole one.
    const words = `eval${command.length < 900 ? `${bare(command)}pwd` : bare(command.slice(0, 900))}`;
    for (const it of running) {
      if (bare(it.line).includes(words) && (await it.listens())) return { ...it, line: command };
    }
  }

  const isNews = (key: string | number) => !told.has(key) && Boolean(told.add(key));

  const atStop: HookCallback = async (call) => {
    if (call.hook_event_name !== 'Stop') return {};
    const running = await turn.running();
    const tasks = call.background_tasks ?? [];
    const servers = await Promise.all(tasks.map((task) => serverOf(task, running)));
    awaited = tasks.filter((_, at) => !servers[at]);
    const toEnd = [
      ...servers.flatMap((server) => server ?? []),
      ...running.filter(({ isLeftBehind }) => isLeftBehind),
    ];
    const lists = [
      listing(
        'awaited',
        'commands',
        awaited
          .filter(({ id, command }) => command && isNews(id))
          .map(({ id, command = '' }) => `task ${id}: ${shortened(command)}`),
      ),
      listing(
        'not-awaited',
        'commands',
        toEnd
          .filter(({ pid }) => isNews(pid))
          .map(({ pid, line }) => `process ${pid}: ${shortened(line)}`),
      ),
    ];
    if (!lists.some(Boolean)) return {};
    return { decision: 'block', reason: joined([...lists, fill('last-reply')]) };
  };

  const stillAwaited = () => awaited.filter(({ id }) => living.includes(id));

  return {
    hear,
    atStop,
    /** What the model was waiting for when it last stopped, in words. */
    awaited: () => awaited.map(({ command, description }) => shortened(command ?? description)),
    /** Whether it has all ended, or some of it has turned out to be a server that was slow to start. */
    async isWaitingInVain() {
      const [tasks, running] = [stillAwaited(), await turn.running()];
      const servers = await Promise.all(tasks.map((task) => serverOf(task, running)));
      return tasks.length === 0 || servers.some(Boolean);
    },
    /** Silence is no stall now. A subagent that works is heard from. */
    isBusy: () => open.size > 0 || stillAwaited().some(({ type }) => type !== 'subagent'),
  };
}
