import { stripVTControlCharacters } from 'node:util';
import type { Cause } from '@bloom/contracts';
import { Excerpt } from '@bloom/domain';
import { requireRoom } from '@bloom/event-log';
import type { Program, Redact, Sandbox } from '@bloom/sandbox';
import { gitIdentity } from '../git/settings.ts';
import { readLines } from '../output/lines.ts';
import type { Transcript } from '../output/transcript.ts';
import { completion } from '../waiting.ts';
import { Watchdog } from '../watchdog.ts';
import { findClosedHosts } from './closed-hosts.ts';
import { diagnose, doubtPass, type Surroundings } from './diagnosis.ts';
import { WholeLog } from './whole-log.ts';

const EVIDENCE_CHARACTERS = 8000;
const RAISE_THE_LIMIT = "If it needs more, Bloom's operator can raise that limit.";

export interface CommandResult {
  passed: boolean;
  /** What it printed, redacted: of a long output, its failures and its end. If it failed, the last line says how. */
  output: string;
  cause?: Cause;
  /** Set where it failed, and `output` is only an excerpt. */
  log?: WholeLog;
  /** It went past one of the sandbox's bounds. */
  isOverrun?: boolean;
  /** Another check or turn had the same ports meanwhile. */
  hadCompany?: boolean;
}

export interface CommandOptions extends Surroundings {
  sandbox: Sandbox;
  transcript: Transcript;
  redact: Redact;
  /** The env files that were copied to where it runs. */
  copied: readonly string[];
  timeoutMinutes: number;
  signal: AbortSignal;
  /** Where ports are shared, it waits until no other check runs. */
  alone?: boolean;
}

/** As a terminal would leave it: of a progress bar, only its last state. */
const asShown = (text: string) =>
  text
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n');

/** Runs one of the owner's shell commands, `setup` or `verify`. */
export async function runCommand(command: string, options: CommandOptions): Promise<CommandResult> {
  const { runner, sandbox, alone, signal } = options;
  const ports = await runner.sharedPorts.use(sandbox, alone ? 'alone' : 'check', signal);
  const result = await runNow(command, options).finally(() => ports.end());
  return { ...result, hadCompany: ports.hadCompany };
}

interface Execution extends Pick<
  CommandOptions,
  'sandbox' | 'redact' | 'timeoutMinutes' | 'signal'
> {
  /** How many characters of a long output the excerpt keeps. */
  keep: number;
  /** Beyond what the sandbox gives every program. */
  program?: Pick<Program, 'isSetup' | 'env' | 'view'>;
  /** Hears the output as it comes, redacted. */
  hear?: (text: string) => void;
}

/** Runs a shell command to its end or its time limit. `ending` completes "The command …". */
export async function execute(command: string, options: Execution) {
  const { sandbox, redact, timeoutMinutes, signal, keep, program, hear } = options;
  const child = sandbox.launch({
    // One pipe keeps errors in their place among the rest.
    argv: ['/bin/sh', '-c', `exec 2>&1; ${command}`],
    ...program,
    env: { ...gitIdentity(), CI: 'true', ...program?.env },
  });
  const excerpt = new Excerpt(keep);
  // Colour goes first, or a code in the middle of a secret would hide it.
  const clean = (text: string) => redact(stripVTControlCharacters(text));
  for (const stream of [child.stdout, child.stderr]) {
    readLines(stream, clean, (lines) => {
      const text = asShown(lines.replace(/\r?\n$/, ''));
      excerpt.add(`${text}\n`);
      hear?.(text);
    });
  }

  const watchdog = new Watchdog({ timeoutMinutes, sandbox });
  const stop = AbortSignal.any([signal, watchdog.signal]);
  const status = await completion(sandbox, child, stop).finally(() => watchdog.stop());
  signal.throwIfAborted();
  const exit =
    status === null ? `was killed by ${child.signalCode}` : `exited with status ${status}`;
  return { status, excerpt, watchdog, ending: watchdog.verdict ?? exit };
}

async function runNow(command: string, options: CommandOptions): Promise<CommandResult> {
  const { step, transcript } = options;
  transcript.notice(`$ ${command}`);
  const log = new WholeLog();
  const { status, excerpt, watchdog, ending } = await execute(command, {
    ...options,
    keep: EVIDENCE_CHARACTERS,
    program: { isSetup: step === 'setup' },
    hear(text) {
      log.add(text);
      transcript.say({ kind: 'output', text });
    },
  });
  // A program that is told to stop may well exit with 0.
  const hasPassed = status === 0 && !watchdog.verdict;
  const doubt = hasPassed ? doubtPass(options) : undefined;
  if (hasPassed && !doubt) return { passed: true, output: excerpt.text };

  // On a full disk a failure says nothing of the work. Once the checkout is gone it would not show.
  await requireRoom(options.runner.env);
  const timedOut = watchdog.verdict !== undefined;
  const { isOverrun } = watchdog;
  const closed = timedOut
    ? undefined
    : await findClosedHosts({ ...options, command, excerpt }, options);
  const cause: Cause = isOverrun
    ? { step, kind: 'unknown', text: RAISE_THE_LIMIT }
    : (doubt ?? closed ?? diagnose({ command, excerpt, timedOut }, options));
  const verdict = `The command ${ending}. ${cause.text}`.trim();
  transcript.notice(verdict);
  const output = [excerpt.text, verdict].filter(Boolean).join('\n');
  return { passed: false, output, cause, isOverrun, log: excerpt.isCut ? log : undefined };
}
