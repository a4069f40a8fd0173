import { Readable, Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { ndJsonStream, RequestError } from '@agentclientprotocol/sdk/unstable';
import { JobFailure } from '@bloom/contracts';
import { describeExit, messageOf, watch } from '../child.ts';
import type { Launch, Turn, TurnEnding } from '../engineer.ts';
import { conversationFor, type Setting } from './conversation.ts';
import { failureIn, wordsOf } from './failure.ts';

/** How long an agent has to save its session and exit, before the runner ends it. */
const PARTING_MS = 3000;

/** Starts the agent, holds one turn's conversation with it, and lets it go. */
export async function runTurn(turn: Turn, setting: Setting & { launch: Launch }) {
  const { profile } = setting;
  const { app, hold, hasBegun } = conversationFor(turn, setting);
  const child = turn.launch(setting.launch);
  const exited = watch(turn, child, [child.stderr]);
  const gone = exited.then(() => Promise.reject(new Error('It exited.')));
  const stream = ndJsonStream(
    Writable.toWeb(child.stdin) as WritableStream<Uint8Array>,
    Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>,
  );

  function part() {
    child.stdin.end();
    return Promise.race([exited, delay(PARTING_MS, null, { ref: false })]);
  }

  /** An agent that fails before its prompt would fail so on every attempt. */
  function failed(summary: string, cause: unknown): TurnEnding {
    if (hasBegun()) return { outcome: 'failed', summary };
    const message = `${profile.name} could not start an ACP session. ${summary}`;
    throw new JobFailure({ kind: 'setup', message }, { cause });
  }

  try {
    const ending = await Promise.race([app.connectWith(stream, hold), gone]);
    await part();
    return ending;
  } catch (cause) {
    const exit = await part();
    turn.signal.throwIfAborted();
    if (cause instanceof JobFailure) throw cause;
    if (!(cause instanceof RequestError)) {
      return failed(exit ? describeExit(profile.name, exit) : messageOf(cause), cause);
    }
    const failure = failureIn(cause, profile);
    if (failure) throw new JobFailure(failure, { cause });
    return failed(wordsOf(cause), cause);
  }
}
