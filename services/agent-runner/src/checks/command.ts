import { requireRoom } from '@bloom/event-log';
import type { Redact, Sandbox } from '@bloom/sandbox';
import type { Environment } from '@bloom/settings';
import { gitIdentity } from '../git/settings.ts';
import { readLines } from '../output/lines.ts';
import type { Transcript } from '../output/transcript.ts';
import { completion } from '../waiting.ts';
import { Watchdog } from '../watchdog.ts';

const OUTPUT_CHARACTERS = 8000;

/** How a shell tells of a program or script that it cannot see, and the system of a refused write. */
const UNREACHABLE = /sh: .*(not found|cannot open|No such file)|read-only file system/i;
const GRANT_ADVICE =
  "It ran in Bloom's sandbox: if it needs a path outside the repo, the owner can add that to the repo's `grants`.";

export interface CommandResult {
  passed: boolean;
  /** The end of what it printed, redacted. If it failed, the last line says how. */
  output: string;
}

export interface CommandOptions {
  step: 'setup' | 'verify';
  env: Environment;
  sandbox: Sandbox;
  transcript: Transcript;
  redact: Redact;
  timeoutMinutes: number;
  signal: AbortSignal;
}

/** Runs one of the owner's shell commands, `setup` or `verify`. */
export async function runCommand(command: string, options: CommandOptions): Promise<CommandResult> {
  const { sandbox, transcript, redact, timeoutMinutes, signal } = options;
  transcript.notice(`$ ${command}`);
  const child = sandbox.launch({
    // One pipe keeps errors in their place among the rest.
    argv: ['/bin/sh', '-c', `exec 2>&1; ${command}`],
    env: { ...gitIdentity(), CI: 'true' },
    isSetup: options.step === 'setup',
  });
  let output = '';
  const keep = (text: string) => (output = (output + text).slice(-OUTPUT_CHARACTERS));
  for (const stream of [child.stdout, child.stderr]) {
    readLines(stream, redact, (text) => {
      keep(text);
      transcript.say({ kind: 'output', text: text.replace(/\n$/, '') });
    });
  }

  const watchdog = new Watchdog({ timeoutMinutes });
  const stop = AbortSignal.any([signal, watchdog.signal]);
  const status = await completion(sandbox, child, stop).finally(() => watchdog.stop());
  signal.throwIfAborted();
  // A program that is told to stop may well exit with 0.
  if (status === 0 && !watchdog.verdict) return { passed: true, output };

  // On a full disk a failure says nothing of the work. Once the checkout is gone it would not show.
  await requireRoom(options.env);
  const ending =
    status === null ? `was killed by ${child.signalCode}` : `exited with status ${status}`;
  const advice = sandbox.confined && UNREACHABLE.test(output) ? ` ${GRANT_ADVICE}` : '';
  const verdict = `The command ${watchdog.verdict ?? ending}.${advice}`;
  transcript.notice(verdict);
  keep(/(^|\n)$/.test(output) ? verdict : `\n${verdict}`);
  return { passed: false, output };
}
