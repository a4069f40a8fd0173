// Runs checks on one commit, each in a checkout that is as `setup` left it.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Check, type CheckRun, type JobInput, TESTER_LOG, token } from '@bloom/contracts';
import { oneLine } from '@bloom/domain';
import { getBlob, type JobContext, putBlob, requireRoom } from '@bloom/event-log';
import { shellWord } from '@bloom/sandbox';
import { type Checkout, inCheckout, setUp } from '../checks/checkout.ts';
import { execute } from '../checks/command.ts';
import type { Revision } from '../git/revisions.ts';
import { remove } from '../places/bin.ts';
import { areDemoChecks } from '../places/unconfined.ts';
import type { Runner } from '../runner.ts';
import { keepClean } from './clean-copy.ts';
import { type Evidence, gatherEvidence } from './evidence.ts';
import { browserFor } from './tested-code.ts';

/** How often a check is run to see whether it flickers. */
const TIMES = 3;
const CHECK_MINUTES = 10;
const OUTPUT_CHARACTERS = 4000;

export interface Wanted extends Check {
  /** What its transcript calls it. */
  label: string;
  /** One pass is not enough to believe it. */
  isNew: boolean;
  /** Nobody will look at what it leaves if it passes. */
  onlyFailure?: boolean;
}

interface Attempt extends Evidence {
  passed: boolean;
  output: string;
  addedLines: number;
  /** It ran into a limit, which a second run would only do again. */
  wasStopped: boolean;
}

export type RunsAt = { runs: Map<string, CheckRun> } | { setupFailure: string };

export async function runAtCommit(
  runner: Runner,
  { repo, branch, base, setupMinutes }: JobInput<'RunChecks'>,
  { revision, checks }: { revision: Revision; checks: Wanted[] },
  job: JobContext,
): Promise<RunsAt> {
  if (checks.length === 0) return { runs: new Map() };
  const files = await Promise.all(
    checks.map(async (check) => ({ ...check, text: await getBlob(runner.log, check.content) })),
  );
  const { commit } = revision;
  const site = {
    name: token(`${job.id} ${commit}`),
    cut: { repo, commit, targets: [branch, base], base: commit },
    speaker: { task: TESTER_LOG, source: 'checks' },
    verifying: true,
    runsOnlyBlooms: !repo.setup && (await areDemoChecks(files.map(({ text }) => text))),
    tools: browserFor(runner),
  };
  return inCheckout(runner, site, job, async (checkout, place): Promise<RunsAt> => {
    const { cwd, home, transcript } = checkout;
    transcript.notice(`Running checks on ${commit.slice(0, 12)}, in a clean checkout.`);
    // With no code there is nothing to set up.
    const setup = revision.empty ? undefined : repo.setup;
    const options = { ...checkout, checks: { setup }, timeoutMinutes: setupMinutes };
    const prepared = setup ? await setUp(setup, options) : undefined;
    if (prepared?.passed === false) return { setupFailure: prepared.output };

    const restore = await keepClean([cwd, home], join(place.folder, 'clean'));
    const limits = {
      folder: join(place.folder, 'check'),
      minutes: Math.min(CHECK_MINUTES, setupMinutes),
    };
    const runs = new Map<string, CheckRun>();
    for (const check of files) {
      const attempts: Attempt[] = [];
      while (!isSettled(check, attempts)) {
        await restore();
        attempts.push(await attempt(checkout, check, limits));
      }
      const run = await keep(runner, { check, commit, attempts }, job);
      transcript.say({ kind: 'output', text: run.output });
      transcript.notice(`${check.label} ${run.outcome === 'flaky' ? 'is flaky' : run.outcome}.`);
      runs.set(check.id, run);
    }
    return { runs };
  });
}

function isSettled({ isNew }: Wanted, attempts: Attempt[]): boolean {
  const [first, last] = [attempts[0], attempts.at(-1)];
  if (!first || !last) return false;
  return (
    attempts.length === TIMES ||
    last.wasStopped ||
    last.passed !== first.passed ||
    (first.passed && !isNew)
  );
}

async function attempt(
  { runner, sandbox, redact, signal }: Checkout,
  { name, text }: Check & { text: Buffer },
  { folder, minutes }: { folder: string; minutes: number },
): Promise<Attempt> {
  const [own, evidence] = [join(folder, 'file'), join(folder, 'evidence')];
  const file = join(own, name);
  await remove(folder);
  for (const path of [own, evidence]) await mkdir(path, { recursive: true });
  await writeFile(file, text, { mode: 0o755 });

  // Where ports are shared, another's server would fail this check, or pass it.
  const ports = await runner.sharedPorts.use(sandbox, 'alone', signal);
  const { status, excerpt, watchdog, ending } = await execute(`exec ${shellWord(file)}`, {
    ...{ sandbox, redact, signal, timeoutMinutes: minutes, keep: OUTPUT_CHARACTERS },
    program: { env: { BLOOM_EVIDENCE: evidence }, view: { read: [own], write: [evidence] } },
  }).finally(() => ports.end());
  await sandbox.endProcesses();

  const wasStopped = watchdog.verdict !== undefined;
  const passed = status === 0 && !wasStopped;
  // On a full disk a failure says nothing of the product.
  if (!passed) await requireRoom(runner.env);
  const { files, notes } = await gatherEvidence(evidence, redact);
  const printed = excerpt.text.replaceAll(`${own}/`, '').trimEnd();
  const added = [...notes, ...(passed ? [] : [`The check ${ending}.`])].map(oneLine);
  const output = [printed, ...added].filter(Boolean).join('\n');
  return { passed, output, addedLines: added.length, wasStopped, files, notes };
}

/** The evidence is that of a run that failed, if any did. */
async function keep(
  { log }: Runner,
  { check, commit, attempts }: { check: Wanted; commit: string; attempts: Attempt[] },
  { aggregate }: JobContext,
): Promise<CheckRun> {
  const failed = attempts.filter(({ passed }) => !passed);
  const outcome =
    failed.length === 0 ? 'passed' : failed.length < attempts.length ? 'flaky' : 'failed';
  const {
    output = '',
    addedLines,
    files = [],
  } = failed[0] ?? (check.onlyFailure ? undefined : attempts[0]) ?? {};
  const stored = [];
  for (const { name, bytes } of files)
    stored.push({ name, content: await putBlob(log, aggregate, bytes) });
  return { commit, outcome, output, addedLines, files: stored };
}
