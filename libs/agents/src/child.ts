import type { ChildProcessWithoutNullStreams as Child } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { JobFailure } from '@bloom/contracts';
import type { Turn } from './engineer.ts';

const LONGEST_LINE = 64_000;
const TAIL = 2000;
/** A server that the program left running keeps the pipes open, so their end may never come. */
const DRAIN_MS = 1000;

/** Gathers text and passes it on in whole lines, so that no secret is split before redaction. */
export function inLines(pass: (text: string) => void) {
  let held = '';
  function release(end: number) {
    const text = held.slice(0, end).trimEnd();
    held = held.slice(end);
    if (text) pass(text);
  }
  return {
    add(text: string) {
      held += text;
      const end = held.lastIndexOf('\n') + 1;
      release(held.length - end > LONGEST_LINE ? held.length : end);
    },
    flush: () => release(held.length),
  };
}

export interface Exit {
  succeeded: boolean;
  /** As in "The program exited with status 3". */
  how: string;
  /** The end of what it printed. */
  tail: string;
}

/** Copies `streams` to the transcript until the program exits. Rejects when the turn is aborted. */
export async function watch(turn: Turn, child: Child, streams: Readable[]): Promise<Exit> {
  let tail = '';
  const buffers = streams.map((stream) => {
    const lines = inLines((text) => {
      turn.say({ kind: 'output', text });
      tail = lastLines(`${tail}\n${text}`);
    });
    stream.setEncoding('utf8').on('data', (text: string) => lines.add(text));
    return lines;
  });
  // A program may exit without reading its input. Its status says how it went.
  child.stdin.on('error', () => {});
  const closed = new Promise((resolve) => child.once('close', resolve));

  try {
    await once(child, 'exit', { signal: turn.signal });
    await Promise.race([closed, delay(DRAIN_MS, null, { ref: false })]);
  } catch (cause) {
    turn.signal.throwIfAborted();
    const message = `The agent's program could not be started: ${messageOf(cause)}`;
    throw new JobFailure({ kind: 'setup', message }, { cause });
  } finally {
    for (const lines of buffers) lines.flush();
  }
  turn.signal.throwIfAborted();
  const { exitCode, signalCode } = child;
  const how = signalCode ? `was ended by ${signalCode}` : `exited with status ${exitCode}`;
  return { succeeded: exitCode === 0, how, tail: tail.trim() };
}

/** Cuts between words, as half a secret would get past redaction. */
const lastLines = (text: string) =>
  text.length > TAIL ? text.slice(-TAIL).replace(/^\S*/, '') : text;

export const describeExit = (name: string, { how, tail }: Exit) =>
  `${name} ${how}.\n${tail}`.trim();

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);
