import type { HostResult, JobInput } from '@bloom/contracts';
import { askHost } from '@bloom/event-log';
import type { Runner } from '../runner.ts';
import { unlessAborted } from '../waiting.ts';
import { type CheckContext, GIT_WORK_MS } from './checkout.ts';

type Input = JobInput<'Verify'>;
export type Restoration = HostResult<'RestoreTests'>;

/** Asks git-worker what a task's change does to the tests. Undefined for any other subject. */
export async function restoreTests(runner: Runner, input: Input, job: CheckContext) {
  const { subject } = input;
  if (subject.kind !== 'commit' || !subject.withBaseTests || !subject.base) return;
  const { commit, base, onto } = subject;
  return withTestsOf(runner, input, { commit, base, onto }, job);
}

/** The commits that have the code of `commit` and the tests of `base`. */
export function withTestsOf(
  { log, env }: Runner,
  { repo, checks: { verify } }: Input,
  commits: { commit: string; base: string; onto?: string },
  job: CheckContext,
): Promise<Restoration> {
  const asked = { repo, verify, ...commits };
  const asking = askHost(log, env.BLOOM_HOST_ID, 'RestoreTests', asked, GIT_WORK_MS);
  return unlessAborted(asking, job.signal);
}

/** The last failure of the first trial in which no commit passes. `run` gives one commit's. */
export async function failedTrial<Failure>(
  { trials }: Restoration,
  run: (commit: string) => Promise<Failure | undefined>,
): Promise<Failure | undefined> {
  for (const commits of trials) {
    let failure;
    for (const commit of commits) {
      failure = await run(commit);
      if (!failure) break;
    }
    if (failure) return failure;
  }
}
