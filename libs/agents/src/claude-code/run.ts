import { setImmediate as nextTick } from 'node:timers/promises';
import type { SDKMessage, SDKResultMessage } from '@anthropic-ai/claude-agent-sdk';
import { JobFailure, type Permission } from '@bloom/contracts';
import { claudeCodeFailure } from '@bloom/llm';
import { describeExit } from '../child.ts';
import type { Turn, TurnEnding } from '../engineer.ts';
import { promptFor } from '../prompt.ts';
import { isFromSubagent, meterFor } from './meter.ts';
import type { Setting } from './options.ts';
import { startSession, totalsOf } from './session.ts';
import { transcriber } from './transcript.ts';

/** After this many, the waiting is left to Bloom, which holds no slot while it waits. */
const RETRIES = 3;

/** How long a wait lasts before Bloom looks, once, whether anything is going to end it. */
const WAKING_MS = 5000;

class SessionLost extends Error {}

export async function runTurn(turn: Turn, setting: Setting): Promise<TurnEnding> {
  try {
    return await runSession(turn, setting, turn.session);
  } catch (error) {
    if (!(error instanceof SessionLost)) throw error;
    turn.say({ kind: 'notice', text: 'The earlier session is gone, so a new one starts.' });
    return runSession(turn, setting);
  }
}

async function runSession(turn: Turn, setting: Setting, resume?: string): Promise<TurnEnding> {
  turn.signal.throwIfAborted();
  const prompt = promptFor(turn, { resumed: resume !== undefined });
  turn.say({ kind: 'prompt', text: prompt });
  const transcribe = transcriber(turn.say);
  const meter = meterFor(turn.spend);
  const { run, totalsBefore, gate, background, wakeIfInVain, dismiss } = startSession(
    turn,
    setting,
    prompt,
    resume,
  );
  const close = () => run.close();
  turn.signal.addEventListener('abort', close);
  turn.excuseSilence(background.isBusy);
  let begun = false;
  let isIdle = false;
  let result: SDKResultMessage | undefined;
  let waking: NodeJS.Timeout | undefined;

  async function countSubagents() {
    const [before, now] = await Promise.all([totalsBefore, totalsOf(run)]);
    // The messages that came ahead of these totals are counted first.
    await nextTick();
    if (before && now) meter.catchUp(before, now);
  }

  async function end(last: SDKResultMessage) {
    await dismiss();
    return endingOf(last, gate.permissionFor);
  }

  try {
    for await (const message of run) {
      if (message.type === 'system' && message.subtype === 'init') {
        begun = true;
        turn.rememberSession(message.session_id);
      }
      transcribe(message);
      meter.count(message);
      background.hear(message);
      stopOnTrouble(message);
      if (isFromSubagent(message)) void countSubagents();

      if (message.type === 'result' && !isOnlyNews(message)) {
        if (resume && !begun && message.subtype !== 'success') throw new SessionLost();
        result = message;
        meter.flush();
        const before = await totalsBefore;
        if (before) meter.catchUp(before, message.modelUsage);
        if (endingOf(result, gate.permissionFor).outcome !== 'finished') return await end(result);
        const awaited = background.awaited().join('\n');
        if (awaited) turn.say({ kind: 'notice', text: `Waiting for:\n${awaited}` });
      }
      if (message.type === 'system' && message.subtype === 'session_state_changed') {
        // It stays at work after a result if there is news for the model, which gives another.
        isIdle = message.state === 'idle';
      }
      clearTimeout(waking);
      if (!result || !isIdle) continue;
      if (background.awaited().length === 0) return await end(result);
      waking = setTimeout(() => void wakeIfInVain().catch(() => {}), WAKING_MS);
    }
    throw new Error('Claude Code ended without a result.');
  } catch (cause) {
    turn.signal.throwIfAborted();
    if (cause instanceof JobFailure || cause instanceof SessionLost) throw cause;
    // A crash or a kill says nothing of the work, so it is thrown, and the turn is run again.
    const exit = await dismiss();
    throw exit ? new Error(describeExit('Claude Code', exit), { cause }) : cause;
  } finally {
    clearTimeout(waking);
    turn.signal.removeEventListener('abort', close);
    meter.flush();
    close();
  }
}

/** As a session resumes, Claude Code notes what the last turn left running, and calls no model for it. */
const isOnlyNews = (result: SDKResultMessage) =>
  result.origin?.kind === 'task-notification' && result.num_turns === 0 && !result.is_error;

function stopOnTrouble(message: SDKMessage): void {
  const failure = claudeCodeFailure(message);
  if (failure) throw new JobFailure(failure);
  if (message.type !== 'system' || message.subtype !== 'api_retry') return;
  if (message.attempt <= RETRIES) return;

  const { error_status: status } = message;
  if (status === 429) {
    const resetsAt = new Date(Date.now() + 60_000).toISOString();
    throw new JobFailure({
      kind: 'limit',
      message: 'Claude Code is being rate limited.',
      resetsAt,
    });
  }
  const cause = status ? `status ${status}` : 'no connection';
  const said = `Claude Code could not reach its model (${cause}).`;
  throw new JobFailure({ kind: 'environment', message: said });
}

function endingOf(
  result: SDKResultMessage,
  permissionFor: (callId?: string) => Permission | undefined,
): TurnEnding {
  const asked = permissionFor();
  if (asked) return { outcome: 'needs_permission', summary: '', permission: asked };
  if (result.subtype !== 'success') {
    return { outcome: 'failed', summary: `Claude Code failed: ${result.errors.join('; ')}` };
  }
  const { result: summary, deferred_tool_use: deferred } = result;
  const permission = deferred && permissionFor(deferred.id);
  if (permission) return { outcome: 'needs_permission', summary, permission };
  const stoppedShort = result.is_error || deferred || result.stop_reason === 'refusal';
  return { outcome: stoppedShort ? 'failed' : 'finished', summary };
}
