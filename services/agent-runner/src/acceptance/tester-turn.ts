// The tester works in a checkout of its own, which is thrown away with all of its edits.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { checksFolderIn } from '@bloom/agents';
import {
  JobFailure,
  type JobInput,
  type TesterBrief,
  token,
  type TurnResult,
} from '@bloom/contracts';
import { getBlob, type JobContext } from '@bloom/event-log';
import { shellWord } from '@bloom/sandbox';
import { setUp, withCheckout } from '../checks/checkout.ts';
import { execute } from '../checks/command.ts';
import { GIT_SCRIPTS } from '../installation.ts';
import type { Runner } from '../runner.ts';
import { runAgent, type TurnContext } from '../turns/agent.ts';
import { endingOf } from '../turns/endings.ts';
import { turnAt } from '../turns/run-turn.ts';
import { browserFor, headOf, startOf } from './tested-code.ts';

type Input = JobInput<'RunTurn'>;
type Code = Extract<Input['place'], { kind: 'checkout' }>;

const BEFORE_TAG = 'before-the-project';

export async function runTester(
  runner: Runner,
  input: Input & { brief: TesterBrief; place: Code },
  job: JobContext,
): Promise<TurnResult> {
  const { brief, place: code } = input;
  const { repo, branch, base } = code;
  const [head, start] = await Promise.all([headOf(runner, code, job), startOf(runner, code, job)]);
  const { commit } = head;
  const cut = { repo, commit, targets: [branch, base], base: commit };

  return withCheckout(
    runner,
    { name: token(`${job.id} tester`), cut },
    job,
    async (workspace, place) => {
      const evidence = join(place.home, 'evidence');
      await mkdir(evidence, { recursive: true });
      await writeChecks(runner, brief, checksFolderIn(place.home));
      const browser = browserFor(runner);
      const tools = {
        read: browser?.read ?? [],
        env: { ...browser?.env, BLOOM_EVIDENCE: evidence },
      };

      return turnAt({ runner, input, job, place }, { workspace, repo, tools }, async (context) => {
        const ending = await endingOf(context, async (agent) => {
          // The simulator uses nothing of the product.
          if (agent.program.kind !== 'simulator') {
            if (!head.empty) await prepare(context, code, workspace.copied);
            await forgetHistory(context, start?.commit ?? '');
          }
          const testing = {
            hasBrowser: browser !== undefined,
            before: start ? BEFORE_TAG : undefined,
          };
          return runAgent(context, agent, { conflicts: [], permission: undefined, testing });
        });
        return { ...ending, work: null };
      });
    },
  );
}

/** Those that its requirements have already, for it to read and to build on. */
async function writeChecks({ log }: Runner, { requirements }: TesterBrief, folder: string) {
  for (const { id, checks } of requirements) {
    await mkdir(join(folder, id), { recursive: true });
    for (const { name, content } of checks)
      await writeFile(join(folder, id, name), await getBlob(log, content), { mode: 0o755 });
  }
}

async function prepare(context: TurnContext, code: Code, copied: string[]) {
  const { repo, branch, base, setupMinutes } = code;
  const { runner, cwd, place, sandbox, transcript, secrets, watchdog } = context;
  const { setup } = repo;
  if (!setup) return;
  let isRunning = true;
  watchdog.excuseSilence(() => isRunning);
  const { passed, output } = await setUp(setup, {
    ...{
      runner,
      repo,
      cwd,
      copied,
      sandbox,
      transcript,
      targets: [branch, base],
      checks: { setup },
    },
    ...{
      home: place.home,
      signal: place.signal,
      redact: secrets.redact,
      timeoutMinutes: setupMinutes,
    },
  }).finally(() => (isRunning = false));
  if (!passed) throw new JobFailure({ kind: 'environment', message: `setup fails.\n${output}` });
}

async function forgetHistory({ sandbox, secrets, place }: TurnContext, start: string) {
  const command = ['sh', join(GIT_SCRIPTS, 'forget-history.sh'), start, BEFORE_TAG]
    .map(shellWord)
    .join(' ');
  const limits = { timeoutMinutes: 5, keep: 2000 };
  const { status, excerpt } = await execute(command, {
    sandbox,
    redact: secrets.redact,
    signal: place.signal,
    ...limits,
  });
  if (status !== 0)
    throw new Error(`The tester's checkout could not be prepared.\n${excerpt.text}`);
}
