import { setTimeout as delay } from 'node:timers/promises';
import {
  type Query,
  query,
  type SDKUserMessage,
  type SpawnOptions,
} from '@anthropic-ai/claude-agent-sdk';
import { type Exit, watch } from '../child.ts';
import type { Turn } from '../engineer.ts';
import { verbsFor } from '../verbs.ts';
import { backgroundOf } from './background.ts';
import { gateFor } from './gate.ts';
import type { Totals } from './meter.ts';
import { optionsFor, type Setting } from './options.ts';
import { serversFor } from './tools.ts';

/** How long Claude Code has to save its session and exit, before the runner ends it. */
const PARTING_MS = 5000;

/** Starts Claude Code through the turn's sandbox, and gives it `prompt` once it is ready. */
export function startSession(turn: Turn, setting: Setting, prompt: string, resume?: string) {
  const verbs = verbsFor(turn, 'claude-code');
  let exited: Promise<Exit | null> = Promise.resolve(null);

  function spawn({ command, args, env }: SpawnOptions) {
    const set = Object.entries(env).filter((it): it is [string, string] => it[1] !== undefined);
    const child = turn.launch({
      ...setting.separation.launch,
      argv: [command, ...args],
      env: Object.fromEntries(set),
    });
    exited = watch(turn, child, [child.stderr]).catch(() => null);
    return child;
  }

  /** A deferred call starts a turn by itself. The prompt joins that turn, rather than add one. */
  const replay = async () => ((await initialized)?.resumes_deferred_tool ? prompt : null);
  const gate = gateFor(turn, setting, verbs, replay);
  const background = backgroundOf(turn);

  // The input stays open until the result, as hooks and tools are answered over it.
  const input = new TransformStream<SDKUserMessage, SDKUserMessage>();
  const writer = input.writable.getWriter();
  const run = query({
    prompt: input.readable,
    options: {
      ...optionsFor(turn, setting),
      ...gate.options,
      hooks: { ...gate.options.hooks, Stop: [{ hooks: [background.atStop] }] },
      resume,
      mcpServers: { ...setting.separation.conventions.servers, ...serversFor(turn, verbs) },
      spawnClaudeCodeProcess: spawn,
    },
  });
  const initialized = run.initializationResult().catch(() => null);
  const totalsBefore = resume ? totalsOf(run) : Promise.resolve({});

  const write = (content: string) =>
    writer.write({ type: 'user', message: { role: 'user', content }, parent_tool_use_id: null });
  async function send() {
    await totalsBefore;
    if (await replay()) return;
    await write(prompt);
  }
  // Both fail only when Claude Code has gone, which `run` reports.
  send().catch(() => {});
  async function wakeIfInVain() {
    if (!(await background.isWaitingInVain())) return;
    await write(
      'What runs in the background has ended, or is a server. Go on, or give your last reply again.',
    );
  }
  function dismiss() {
    writer.close().catch(() => {});
    return Promise.race([exited, delay(PARTING_MS, null, { ref: false })]);
  }

  return { run, totalsBefore, gate, background, wakeIfInVain, dismiss };
}

/** What the session has used so far. Without it, only streamed calls are counted. */
export async function totalsOf(run: Query): Promise<Totals | null> {
  try {
    const usage = run.usage_EXPERIMENTAL_MAY_CHANGE_DO_NOT_RELY_ON_THIS_API_YET({
      skipBehaviors: true,
    });
    return (await usage).session.model_usage;
  } catch {
    return null;
  }
}
