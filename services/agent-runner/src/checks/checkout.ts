import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { DEMO_VERIFY, type JobInput, token, type Verification } from '@bloom/contracts';
import { askHost, type JobContext } from '@bloom/event-log';
import { Secrets } from '@bloom/sandbox';
import { projectOf, runnerFor } from '../credentials.ts';
import { Transcript } from '../output/transcript.ts';
import { throwAway } from '../places/bin.ts';
import { openSandbox } from '../places/sandbox.ts';
import type { Runner } from '../runner.ts';
import { type CommandResult, runCommand } from './command.ts';
import { toRemember } from './to-remember.ts';
import type { WholeLog } from './whole-log.ts';

export const CHECKOUT_PREFIX = 'verify_';

type Input = JobInput<'Verify'>;

export type Verdict = Pick<Verification, 'outcome' | 'output' | 'cause' | 'made' | 'passedWith'> & {
  log?: WholeLog;
};

type Run = Verdict & Pick<CommandResult, 'isOverrun' | 'hadCompany'>;

/** What checks need of their job. `bloom doctor` runs them with no job. */
export type CheckContext = Pick<JobContext, 'id' | 'aggregate' | 'signal' | 'logger'>;

/** For git-worker's work on a repo that may be huge. */
export const GIT_WORK_MS = 20 * 60_000;

const RUNS_ALONE =
  'Other work had the same ports meanwhile, so it runs again alone, once no other check runs.';

/**
 * Runs `setup` and `verify` on a commit until they pass or the reruns are spent. Each run has a new
 * checkout, or a check that mends what it finds, as formatters do, would pass a tree that fails.
 *
 * A run that fails while others have the same ports may have lost one to them. It does not count,
 * and the runs after it are made alone.
 */
export async function runChecks(
  shared: Runner,
  input: Input,
  commit: string,
  job: CheckContext,
): Promise<Verdict> {
  const runner = await runnerFor(shared, input.project ?? projectOf(job));
  const { retries } = input.checks;
  let flake: Verdict | undefined;
  let alone = false;
  for (let rerun = 0; ; rerun++) {
    const again = rerun > 0 ? ` again (rerun ${rerun} of ${retries})` : '';
    const notice = `Verifying ${commit.slice(0, 12)}${again} in a clean checkout.`;
    let verdict = await runInCheckout(runner, input, { commit, notice, alone }, job);
    if (verdict.cause && verdict.hadCompany && !verdict.isOverrun && !alone) {
      alone = true;
      verdict = await runInCheckout(runner, input, { commit, notice: RUNS_ALONE, alone }, job);
    }
    const { cause } = verdict;
    if (!cause)
      return flake
        ? { ...verdict, outcome: 'flaky', output: flake.output, log: flake.log }
        : verdict;
    // Running into a limit a second time would tell nobody anything new.
    if (rerun >= retries || cause.kind === 'timeout' || verdict.isOverrun) return verdict;
    if (cause.step === 'verify') flake = verdict;
  }
}

function changedAt(file: string): bigint | undefined {
  try {
    return lstatSync(file, { bigint: true }).ctimeNs;
  } catch {
    return undefined;
  }
}

/** What the target's name is to mean in the checkout. */
function targetOf(subject: Input['subject'], commit: string) {
  if (subject.kind === 'base') return { targets: [subject.branch, subject.base], base: commit };
  return { targets: subject.target ? [subject.target] : [], base: subject.base };
}

function runInCheckout(
  runner: Runner,
  { task, repo, checks, subject, lookFor }: Input,
  { commit, notice, alone }: { commit: string; notice: string; alone: boolean },
  job: CheckContext,
): Promise<Run> {
  const { log, places, folders } = runner;
  // The same on a retry, which so ends and replaces whatever the last run left.
  const id = CHECKOUT_PREFIX + token(`${job.id} ${commit}`);
  return places.hold(id, job.signal, async (place): Promise<Run> => {
    try {
      const order = { id, repo, commit, ...targetOf(subject, commit) };
      const workspace = await askHost(
        log,
        runner.env.BLOOM_HOST_ID,
        'CutCheckout',
        order,
        GIT_WORK_MS,
      );
      const secrets = new Secrets(runner);
      await secrets.addWorkspace(workspace, repo);
      const { redact } = secrets;
      const transcript = new Transcript(log, job, { task, source: 'verify' }, redact);
      place.beforeRelease(() => transcript.close());

      const network = { notice: (text: string) => transcript.notice(text) };
      const site = { workspace, repo, verifying: true, network };
      const runsOnlyBlooms = !checks.setup && checks.verify === DEMO_VERIFY;
      const sandbox = await openSandbox(runner, place, { ...site, runsOnlyBlooms });
      const { timeoutMinutes } = checks;
      const options = {
        ...{ runner, repo, checks, cwd: workspace.path, home: place.home },
        copied: workspace.copied,
        sandbox,
        transcript,
        redact,
        timeoutMinutes,
        signal: place.signal,
      };
      const before = lookFor?.map((path) => changedAt(join(workspace.path, path)));
      const made = () =>
        lookFor?.filter((path, at) => changedAt(join(workspace.path, path)) !== before?.[at]);
      transcript.notice(notice);
      for (const step of ['setup', 'verify'] as const) {
        const command = checks[step];
        const run = command ? await runCommand(command, { ...options, step, alone }) : undefined;
        if (run?.passed === false) return { ...run, outcome: 'failed', made: made() };
      }
      return {
        outcome: 'passed',
        output: '',
        made: made(),
        passedWith: toRemember(checks, redact),
      };
    } finally {
      if (place.isHeld()) {
        await throwAway(join(folders.workspaces, id), folders.workspaces);
        await throwAway(place.folder, folders.workspaces);
      }
    }
  });
}
