import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { type HookName, JobFailure, type StagedWork } from '@bloom/contracts';
import { Excerpt } from '@bloom/domain';
import type { Sandbox } from '@bloom/sandbox';
import { readLines } from '../output/lines.ts';
import type { TurnContext } from '../turns/agent.ts';
import { completion } from '../waiting.ts';
import { Watchdog } from '../watchdog.ts';

const OUTPUT_CHARACTERS = 3000;
const MESSAGE_CHARACTERS = 20_000;
const NOT_FOUND_STATUS = 127;

/** How shells, npx, lint-staged and pre-commit say that a hook could not do its checks at all. */
const COULD_NOT_RUN = [
  /^\W*(\S*sh|\S+: (line )?\d+|\S*env): .*(: not found|command not found)\s*$/m,
  /^\S*env: .*No such file or directory/m,
  /^(Executable )?`\S+` not found/m,
  /could not determine executable to run|npx canceled due to missing packages/,
  /^\W*npm (error|ERR!) code (ENOTCACHED|ENOTFOUND|EAI_AGAIN|ECONNREFUSED|E40[137])$/m,
  /failed (to spawn|without output \(ENOENT\))|spawn \S+ ENOENT|\[ENOENT\]/,
  /^An unexpected error has occurred: |No module named '?pre_commit/m,
];

/** Gives the hook a message in a file, and sends back on descriptor 3 what it has left there. */
const WITH_MESSAGE =
  'file=.git/COMMIT_EDITMSG; cat >$file; "$@" $file 3>&- </dev/null && cat $file >&3';

export interface HookRun {
  passed: boolean;
  /** What it printed, redacted. Of a long output, its failures and its end. */
  output: string;
  /** What `commit-msg` made of the message that it passed. */
  message: string;
}

/** Runs one hook. If it cannot do its checks, that is no fault of the work's, and this throws. */
export async function runHook(
  { input, secrets, transcript }: TurnContext,
  { sandbox, staged, signal }: { sandbox: Sandbox; staged: StagedWork; signal: AbortSignal },
  name: HookName,
  message?: string,
): Promise<HookRun> {
  const { name: author, email } = staged.author;
  const script = `exec 2>&1; ${message === undefined ? '"$@" 3>&-' : WITH_MESSAGE}`;
  transcript.notice(`Running the repo's ${name} hook.`);
  const child = sandbox.launch({
    argv: ['/bin/sh', '-c', script, 'sh', ...(staged.hooks[name] ?? [])],
    env: {
      ...{ GIT_AUTHOR_NAME: author, GIT_AUTHOR_EMAIL: email },
      ...{ GIT_COMMITTER_NAME: author, GIT_COMMITTER_EMAIL: email, GIT_EDITOR: ':' },
    },
    extraPipes: 1,
  });
  child.stdin.on('error', () => undefined).write(message ?? '');

  const watchdog = new Watchdog(input);
  // A hook may run the whole test suite.
  const excerpt = new Excerpt(OUTPUT_CHARACTERS);
  const clean = (text: string) => secrets.redact(stripVTControlCharacters(text));
  let left = '';
  for (const stream of [child.stdout, child.stderr]) {
    readLines(stream, clean, (text) => {
      watchdog.noteLife();
      transcript.say({ kind: 'output', text: text.replace(/\n$/, '') });
      excerpt.add(text);
    });
  }
  readLines(child.stdio[3] as Readable, secrets.redact, (text) => {
    left = (left + text).slice(0, MESSAGE_CHARACTERS);
  });
  const stop = AbortSignal.any([signal, watchdog.signal]);
  const status = await completion(sandbox, child, stop).finally(() => watchdog.stop());
  signal.throwIfAborted();

  const output = excerpt.text.trim();
  if (watchdog.verdict) {
    const remedy = 'A hook has no terminal here, so it must not wait for an answer.';
    throw cannotRun(`${name} hook ${watchdog.verdict}. ${remedy}`, output);
  }
  if (status === 0) return { passed: true, output, message: left };
  if (status === NOT_FOUND_STATUS || COULD_NOT_RUN.some((shape) => shape.test(output))) {
    const remedy =
      "It runs in a clean checkout, after the repo's `setup`. Have `setup` install what it needs, " +
      "or install that on this machine; the repo's `grants` can show the sandbox a path.";
    throw cannotRun(`${name} hook could not run. ${remedy}`, output);
  }
  return { passed: false, output: output || `It exited with status ${status}.`, message: '' };
}

const cannotRun = (why: string, output: string) =>
  new JobFailure({
    kind: 'setup',
    message: `The repo's ${why} To go on without hooks, run \`git config bloom.hooks false\` in the repo.\n${output}`,
  });
