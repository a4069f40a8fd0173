import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import {
  COPIED_HOOKS,
  type HookName,
  type Repo,
  splitAggregate,
  type StagedHook,
  type StagedWork,
} from '@bloom/contracts';
import { code, Excerpt } from '@bloom/domain';
import { type Sandbox, shellWord } from '@bloom/sandbox';
import { withWholeLog } from '../checks/whole-log.ts';
import { readLines } from '../output/lines.ts';
import type { TurnContext } from '../turns/agent.ts';
import { completion } from '../waiting.ts';
import { Watchdog } from '../watchdog.ts';
import { cannotRun, NO_TERMINAL, obstacleIn } from './cannot-run.ts';
import { HookOutput } from './output.ts';

const CLUE_CHARACTERS = 8000;
const MESSAGE_CHARACTERS = 20_000;
const MESSAGE_FILE = '.git/COMMIT_EDITMSG';

/**
 * Runs a command so that it can open `/dev/tty`, where util-linux's `script` is there to give it one.
 * Nobody types: the input stays open, since its end would pass for an answer.
 */
const withTerminal = (command: string) =>
  `if script --version >/dev/null 2>&1; then
    rm -f .git/bloom-keys; mkfifo .git/bloom-keys
    SHELL=/bin/sh script -qec ${shellWord(`${command} </dev/null >&4 2>&4`)} /dev/null 4>&1 <>.git/bloom-keys
  else ${command}; fi`;

/** The checkout where hooks run. */
export interface HookSite {
  repo: Repo;
  sandbox: Sandbox;
  home: string;
  signal: AbortSignal;
  staged: StagedWork;
}

export interface HookRun {
  passed: boolean;
  /** What it printed, redacted. Of a long output: its start, its end and the way to the whole log. */
  evidence(): Promise<string>;
  /** The same for two runs that said the same. */
  gist: string;
  /** What `commit-msg` made of the message that it passed. */
  message: string;
}

/**
 * Runs one hook. If it cannot do its checks, that is no fault of the work's. This then throws, or
 * gives null for a hook that the owner has not installed, since their own commits go without it.
 */
export async function runHook(
  context: TurnContext,
  site: HookSite,
  name: HookName,
  message?: string,
): Promise<HookRun | null> {
  const { runner, job, transcript } = context;
  const hook = site.staged.hooks[name];
  if (!hook) return null;
  transcript.notice(`Running the repo's ${name} hook.`);
  async function asCheck(staged: StagedHook, terminal: boolean) {
    const ports = await runner.sharedPorts.use(site.sandbox, 'check', site.signal);
    return launch(context, site, staged, { message, terminal }).finally(() => ports.end());
  }
  let run = await asCheck(hook, false);
  if (run.status !== 0 && !run.stalled && NO_TERMINAL.test(run.output)) {
    transcript.notice('The hook asks for a terminal, so it runs again with one.');
    run = await asCheck(hook, true);
  }

  const { status, stalled, gist, log } = run;
  const output = run.output || `It exited with status ${status}.`;
  const evidence = () =>
    withWholeLog(runner, { output, log }, job, splitAggregate(job.aggregate).id);
  if (status === 0 && !stalled) return { passed: true, evidence, gist, message: run.left };
  // A hook runs the work's own code, so this is the work's to mend.
  if (run.isOverrun) return { passed: false, evidence, gist, message: '' };
  const obstacle = stalled
    ? `It ${stalled}. Nobody can answer a hook here, so it must not wait for that.`
    : obstacleIn(run, { ...site, runner, cwd: site.staged.checkout.path });
  if (!obstacle) return { passed: false, evidence, gist, message: '' };
  if (hook.isInstalled)
    throw cannotRun(site.repo, `run the repo's ${name} hook`, hook, obstacle, await evidence());
  transcript.notice(
    `Going on without the ${name} hook, which ${code(hook.source)} declares and you have not installed. It could not run. ${obstacle}`,
  );
  return null;
}

async function launch(
  { input, secrets, transcript }: TurnContext,
  { sandbox, staged, home, signal }: HookSite,
  hook: StagedHook,
  { message, terminal }: { message?: string; terminal?: boolean },
) {
  const { name: author, email } = staged.author;
  const words = [...hook.argv, ...(message === undefined ? [] : [MESSAGE_FILE])];
  const plain = words.map(shellWord).join(' ');
  const command = `{ ${terminal ? withTerminal(plain) : plain}; } 3>&-`;
  // What the hook has left in the message's file comes back on descriptor 3.
  const withMessage = `cat >${MESSAGE_FILE}; ${command} </dev/null && cat ${MESSAGE_FILE} >&3`;
  const child = sandbox.launch({
    argv: ['/bin/sh', '-c', `exec 2>&1; ${message === undefined ? command : withMessage}`],
    env: {
      ...{ GIT_AUTHOR_NAME: author, GIT_AUTHOR_EMAIL: email },
      ...{ GIT_COMMITTER_NAME: author, GIT_COMMITTER_EMAIL: email, GIT_EDITOR: ':' },
    },
    extraPipes: 1,
  });
  child.stdin.on('error', () => undefined).write(message ?? '');

  const watchdog = new Watchdog({ ...input, sandbox });
  const [printed, excerpt] = [new HookOutput(), new Excerpt(CLUE_CHARACTERS)];
  const clean = (text: string) => secrets.redact(stripVTControlCharacters(text));
  // The folders of this run are gone by the time that anyone reads of them.
  const inOwnersTerms = (text: string) =>
    text
      .replaceAll(`${home}/`, '~/')
      .replaceAll(`${staged.checkout.path}/`, '')
      .replaceAll(COPIED_HOOKS, () => dirname(hook.source));
  let left = '';
  for (const stream of [child.stdout, child.stderr]) {
    readLines(stream, clean, (lines) => {
      watchdog.noteLife();
      excerpt.add(lines);
      const text = inOwnersTerms(lines.replace(/\r?\n$/, ''));
      transcript.say({ kind: 'output', text });
      for (const line of text.split('\n')) printed.add(line);
    });
  }
  readLines(child.stdio[3] as Readable, secrets.redact, (text) => {
    left = (left + text).slice(0, MESSAGE_CHARACTERS);
  });
  const stop = AbortSignal.any([signal, watchdog.signal]);
  const status = await completion(sandbox, child, stop).finally(() => watchdog.stop());
  signal.throwIfAborted();
  const { verdict, isOverrun } = watchdog;
  if (isOverrun) printed.add(`The hook ${verdict}, and was stopped.`);
  return { ...printed.end(), status, stalled: verdict, isOverrun, excerpt, left };
}
