import { JobFailure, type JobInput, type JobResult } from '@bloom/contracts';
import { excerptOf, standingRequirements } from '@bloom/domain';
import type { JobContext } from '@bloom/event-log';
import { otherProjects } from '../earlier-projects.ts';
import type { Runner } from '../runner.ts';
import { runAtCommit, type Wanted } from './run-at-commit.ts';
import { headOf, startOf } from './tested-code.ts';

type Input = JobInput<'RunChecks'>;

const REASON_CHARACTERS = 500;

/** Runs checks on the target's head and, where that is still to be known, where the project began. */
export async function runChecks(
  runner: Runner,
  input: Input,
  job: JobContext,
): Promise<JobResult<'RunChecks'>> {
  const [head, earlier] = await Promise.all([
    headOf(runner, input, job),
    findEarlier(runner, input, job),
  ]);
  const own = input.checks.map((check) => ({
    ...check,
    label: `${check.requirement}: ${check.name}`,
  }));
  const inherited = earlier.flatMap(({ requirement, projectName, checks }) =>
    checks.map((check) => ({
      ...check,
      label: `${requirement.id} of ${projectName}: ${check.name}`,
      ...{ isNew: false, onlyFailure: true },
    })),
  );

  const now = await runAtCommit(
    runner,
    input,
    { revision: head, checks: [...own, ...inherited] },
    job,
  );
  if ('setupFailure' in now) {
    // Each tree that Bloom lands has passed `setup`, so this is most often the network.
    const message = `setup fails on ${input.branch} (${head.commit.slice(0, 8)}).\n${now.setupFailure}`;
    throw new JobFailure({ kind: 'environment', message });
  }
  const fails = ({ id }: { id: string }) => now.runs.get(id)?.outcome !== 'passed';
  const toCompare = [...own.filter(({ isNew }) => isNew), ...inherited.filter(fails)];
  const { runs: before, notCompared } = await runAtStart(runner, input, toCompare, job);

  const failed = earlier.flatMap(({ checks, ...requirement }) => {
    const failing = checks
      .filter(fails)
      .map((it) => ({ ...it, now: now.runs.get(it.id), before: before?.get(it.id) }));
    return failing.length > 0 ? { ...requirement, checks: failing } : [];
  });
  const passed = inherited.filter((check) => !fails(check)).map(({ id }) => id);
  return {
    commit: head.commit,
    runs: own.flatMap(({ id }) => {
      const run = now.runs.get(id);
      return run ? { check: id, now: run, before: before?.get(id) } : [];
    }),
    notCompared,
    earlier: input.earlier && { count: earlier.length, failed, passed },
  };
}

/** Where `setup` fails, every check would fail too, and so seem to prove its requirement. */
async function runAtStart(runner: Runner, input: Input, checks: Wanted[], job: JobContext) {
  if (checks.length === 0) return {};
  const revision = await startOf(runner, input, job);
  if (!revision)
    return { notCompared: 'The repo does not have the commit where the project began.' };
  const run = () => runAtCommit(runner, input, { revision, checks }, job);
  const first = await run();
  const result = 'runs' in first ? first : await run();
  if ('runs' in result) return { runs: result.runs };
  return { notCompared: `setup fails there: ${excerptOf(result.setupFailure, REASON_CHARACTERS)}` };
}

/** Each project keeps its own checks. */
async function findEarlier({ log }: Runner, { earlier }: Input, job: JobContext) {
  if (!earlier) return [];
  const others = await otherProjects(log, job, earlier);
  return others.flatMap((other) => standingRequirements(other, earlier.target));
}
