import type { SDKMessage, SDKResultMessage } from '@anthropic-ai/claude-agent-sdk';
import { JobFailure, type Permission } from '@bloom/contracts';
import { claudeCodeFailure } from '@bloom/llm';
import { describeExit } from '../child.ts';
import type { Turn, TurnEnding } from '../engineer.ts';
import { promptFor } from '../prompt.ts';
import { meterFor } from './meter.ts';
import type { Setting } from './options.ts';
import { startSession } from './session.ts';
import { transcriber } from './transcript.ts';

/** After this many, the waiting is left to Bloom, which holds no slot while it waits. */
const RETRIES = 3;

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
  const { run, totalsBefore, permissionFor, dismiss } = startSession(turn, setting, prompt, resume);
  const close = () => run.close();
  turn.signal.addEventListener('abort', close);
  let begun = false;

  try {
    for await (const message of run) {
      if (message.type === 'system' && message.subtype === 'init') {
        begun = true;
        turn.rememberSession(message.session_id);
      }
      transcribe(message);
      meter.count(message);
      stopOnTrouble(message);
      if (message.type !== 'result') continue;
      if (resume && !begun && message.subtype !== 'success') throw new SessionLost();

      const before = await totalsBefore;
      if (before) meter.settle(setting.model, before, message.modelUsage);
      await dismiss();
      return endingOf(message, permissionFor);
    }
    throw new Error('Claude Code ended without a result.');
  } catch (cause) {
    turn.signal.throwIfAborted();
    if (cause instanceof JobFailure || cause instanceof SessionLost) throw cause;
    // A crash or a kill says nothing of the work, so it is thrown, and the turn is run again.
    const exit = await dismiss();
    throw exit ? new Error(describeExit('Claude Code', exit), { cause }) : cause;
  } finally {
    turn.signal.removeEventListener('abort', close);
    meter.flush();
    close();
  }
}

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
  permissionFor: (callId: string) => Permission | undefined,
): TurnEnding {
  if (result.subtype !== 'success') {
    return { outcome: 'failed', summary: `Claude Code failed: ${result.errors.join('; ')}` };
  }
  const { result: summary, deferred_tool_use: deferred } = result;
  const permission = deferred && permissionFor(deferred.id);
  if (permission) return { outcome: 'needs_permission', summary, permission };
  const stoppedShort = result.is_error || deferred || result.stop_reason === 'refusal';
  return { outcome: stoppedShort ? 'failed' : 'finished', summary };
}
