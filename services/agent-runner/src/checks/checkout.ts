import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import {
  DEMO_VERIFY,
  type HostInput,
  type JobInput,
  token,
  type Verification,
  type Workspace,
} from '@bloom/contracts';
import { askHost, type JobContext } from '@bloom/event-log';
import { Secrets } from '@bloom/sandbox';
import { projectOf, runnerFor } from '../credentials.ts';
import { type Speaker, Transcript } from '../output/transcript.ts';
import { recycleCheckout, throwAway } from '../places/bin.ts';
import type { Place } from '../places/places.ts';
import { openSandbox, type Site } from '../places/sandbox.ts';
import type { Runner } from '../runner.ts';
import { type SetupOptions, setUpWith } from '../setup/set-up.ts';
import { type CommandOptions, type CommandResult, runCommand } from './command.ts';
import { toRemember } from './to-remember.ts';
import type { WholeLog } from './whole-log.ts';

export const CHECKOUT_PREFIX = 'verify_';

type Input = JobInput<'Verify'> & Pick<SetupOptions, 'afresh'>;

export type Verdict = Pick<Verification, 'outcome' | 'output' | 'cause' | 'made' | 'passedWith'> & {
  log?: WholeLog;
  /** The end of what a passing `verify` printed. */
  printed?: string;
};

type Run = Verdict & Pick<CommandResult, 'isOverrun' | 'hadCompany'>;

/** What checks need of their job. `bloom doctor` runs them with no job. */
export type CheckContext = Pick<JobContext, 'id' | 'aggregate' | 'signal' | 'logger'>;

/** For git-worker's work on a repo that may be huge. */
export const GIT_WORK_MS = 20 * 60_000;

const PRINTED_CHARACTERS = 6000;

const RUNS_ALONE =
  'Other work had the same ports meanwhile, so it runs again alone, once no other check runs.';

/**
 * Runs `setup` and `verify` on a commit until they pass or the reruns are spent. Each run has a new
 * checkout, or a check that mends what it finds, as formatters do, would pass a tree that fails.
 *
 * A run that fails while others have the same ports may have lost one to them. It does not count,
 * and the runs after it are made alone.
 */
export async function runVerify(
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
  { task, repo, checks, subject, lookFor, afresh }: Input,
  { commit, notice, alone }: { commit: string; notice: string; alone: boolean },
  job: CheckContext,
): Promise<Run> {
  const site = {
    name: token(`${job.id} ${commit}`),
    cut: { repo, commit, ...targetOf(subject, commit) },
    speaker: { task, source: 'verify' },
    verifying: true,
    runsOnlyBlooms: !checks.setup && checks.verify === DEMO_VERIFY,
  };
  return inCheckout(runner, site, job, async (checkout): Promise<Run> => {
    const { cwd, transcript } = checkout;
    const options = { ...checkout, checks, timeoutMinutes: checks.timeoutMinutes, alone, afresh };
    const before = lookFor?.map((path) => changedAt(join(cwd, path)));
    const made = () => lookFor?.filter((path, at) => changedAt(join(cwd, path)) !== before?.[at]);
    transcript.notice(notice);
    let run: CommandResult | undefined;
    for (const step of ['setup', 'verify'] as const) {
      const command = checks[step];
      const runStep = step === 'setup' ? setUp : runCommand;
      run = command ? await runStep(command, { ...options, step }) : undefined;
      if (run?.passed === false) return { ...run, outcome: 'failed', made: made() };
    }
    const printed = run?.output.slice(-PRINTED_CHARACTERS);
    const passedWith = toRemember(checks, checkout.redact);
    return { outcome: 'passed', output: '', printed, made: made(), passedWith };
  });
}

interface CheckoutSite extends Pick<Site, 'verifying' | 'runsOnlyBlooms' | 'tools'> {
  /** The same on a retry, which so ends and replaces whatever the last run left. */
  name: string;
  cut: Omit<HostInput<'CutCheckout'>, 'id'>;
  speaker: Speaker;
}

export type Checkout = Omit<SetupOptions, 'checks' | 'timeoutMinutes'>;

/** Runs `setup` in a workspace or a checkout, or copies its kept result there. */
export const setUp = (command: string, options: SetupOptions & Partial<CommandOptions>) =>
  setUpWith(withCheckout, command, options);

/** Gives `use` a fresh checkout in a sandbox, and throws it away afterwards. */
export function inCheckout<Result>(
  runner: Runner,
  { name, cut, speaker, ...site }: CheckoutSite,
  job: CheckContext,
  use: (checkout: Checkout, place: Place) => Promise<Result>,
): Promise<Result> {
  const { repo } = cut;
  return withCheckout(runner, { name, cut }, job, async (workspace, place) => {
    const secrets = new Secrets(runner);
    await secrets.addWorkspace(workspace, repo);
    const { redact } = secrets;
    const transcript = new Transcript(runner.log, job, speaker, redact);
    place.beforeRelease(() => transcript.close());

    const network = { notice: (text: string) => transcript.notice(text) };
    const sandbox = await openSandbox(runner, place, { ...site, workspace, repo, network });
    const { path: cwd, copied } = workspace;
    const { home, signal } = place;
    const where = { cwd, home, copied, targets: cut.targets, commit: cut.commit };
    return use({ ...where, runner, repo, sandbox, transcript, redact, signal }, place);
  });
}

/** The same, for a caller that opens its own sandbox. */
export function withCheckout<Result>(
  runner: Runner,
  { name, cut }: Pick<CheckoutSite, 'name' | 'cut'>,
  job: CheckContext,
  use: (workspace: Workspace, place: Place) => Promise<Result>,
): Promise<Result> {
  const { log, env, places, folders } = runner;
  const id = CHECKOUT_PREFIX + name;
  return places.hold(id, job.signal, async (place) => {
    try {
      const order = { id, ...cut };
      const checkout = await askHost(log, env.BLOOM_HOST_ID, 'CutCheckout', order, GIT_WORK_MS);
      const result = await use(checkout, place);
      await recycleCheckout(runner, checkout, place);
      return result;
    } finally {
      if (place.isHeld()) {
        await throwAway(join(folders.workspaces, id), folders.workspaces);
        await throwAway(place.folder, folders.workspaces);
      }
    }
  });
}
