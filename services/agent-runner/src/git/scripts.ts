import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { JobFailure } from '@bloom/contracts';
import type { Redact, Sandbox } from '@bloom/sandbox';
import { GIT_SCRIPTS } from '../installation.ts';
import { readLines } from '../output/lines.ts';
import { completion } from '../waiting.ts';
import { Watchdog } from '../watchdog.ts';
import { GIT_SETTINGS } from './settings.ts';

const TIMEOUT_MINUTES = 15;
const MAX_BUNDLE_GIGABYTES = 2;
const MAX_REPORT_CHARACTERS = 1_000_000;
const COMPLAINT_CHARACTERS = 2000;

export interface Script {
  name:
    | 'prepare'
    | 'gather'
    | 'person-prepare'
    | 'person-gather'
    | 'branch'
    | 'person-arrives'
    | 'before-setup'
    | 'after-setup'
    | 'not-setups'
    | 'inspect'
    | 'diff'
    | 'files'
    | 'before-hooks'
    | 'after-hook'
    | 'apply';
  args: string[];
  env: Record<string, string>;
  input?: Buffer;
  /** Where what it writes to descriptor 3 goes. It gets a pipe, and never learns of this file. */
  bundle?: string;
}

/** The values that a script reported for a fact. They come from the agent's side: check them. */
export type Facts = (fact: string) => string[];

/** Runs one of `assets/workspace-git` in a workspace's sandbox. */
export async function runScript(
  sandbox: Sandbox,
  { name, args, env, input, bundle }: Script,
  { signal, redact, path }: { signal: AbortSignal; redact: Redact; path: string },
): Promise<Facts> {
  const child = sandbox.launch({
    argv: ['/bin/sh', join(GIT_SCRIPTS, `${name}.sh`), ...args],
    env: { ...GIT_SETTINGS, ...env },
    extraPipes: bundle ? 1 : 0,
  });
  // A script may end before it has read all of this, and its status then says why.
  if (input) child.stdin.on('error', () => undefined).write(input);
  let [report, complaint] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (report.length < MAX_REPORT_CHARACTERS) report += text;
  });
  readLines(
    child.stderr,
    redact,
    (text) => (complaint = (complaint + text).slice(-COMPLAINT_CHARACTERS)),
  );

  const watchdog = new Watchdog({ timeoutMinutes: TIMEOUT_MINUTES, sandbox });
  const [status] = await Promise.all([
    completion(sandbox, child, AbortSignal.any([signal, watchdog.signal])),
    bundle && pipeline(child.stdio[3] as Readable, bounded(path), createWriteStream(bundle)),
  ]).finally(() => watchdog.stop());
  signal.throwIfAborted();

  if (status !== 0) {
    const reason = watchdog.verdict ? `It ${watchdog.verdict}.` : complaint.trim();
    const message = `git failed in ${path}, where the files are as they were left. ${reason}`;
    // Being killed from outside is no reason to trouble the owner.
    if (!watchdog.verdict && (status === null || status > 128)) throw new Error(message);
    throw new JobFailure({ kind: 'setup', message });
  }
  return factsIn(report);
}

export function factsIn(report: string): Facts {
  const lines = report.split('\n');
  return (fact) =>
    lines.filter((line) => line.startsWith(`${fact} `)).map((line) => line.slice(fact.length + 1));
}

const bounded = (path: string) =>
  async function* (chunks: AsyncIterable<Buffer>) {
    let bytes = 0;
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > MAX_BUNDLE_GIGABYTES * 2 ** 30) {
        const message = `The commits in ${path} pass the limit of ${MAX_BUNDLE_GIGABYTES} GB. Take the large files out of them.`;
        throw new JobFailure({ kind: 'setup', message });
      }
      yield chunk;
    }
  };
