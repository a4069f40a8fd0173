import { join } from 'node:path';
import { type JobInput, token, type Verification } from '@bloom/contracts';
import { askHost, type JobContext } from '@bloom/event-log';
import { Secrets } from '../output/secrets.ts';
import { Transcript } from '../output/transcript.ts';
import { throwAway } from '../places/bin.ts';
import { openSandbox } from '../places/sandbox.ts';
import type { Runner } from '../runner.ts';
import { type CommandOptions, type CommandResult, runCommand } from './command.ts';

export const CHECKOUT_PREFIX = 'verify_';

export type Verdict = Pick<Verification, 'outcome' | 'output'>;

/** Short at first, in case git-worker has died; longer on each retry, in case the repo is huge. */
const cutDeadlineMs = (epoch: number) => Math.min(30_000 * 3 ** (epoch - 1), 20 * 60_000);

/** Runs `setup` and `verify` on a commit, in a checkout that is made for it and then removed. */
export function verifyInCheckout(
  runner: Runner,
  { task, repo, checks }: JobInput<'Verify'>,
  commit: string,
  job: JobContext,
): Promise<Verdict> {
  const { log, places, folders } = runner;
  // The same on a retry, which so ends and replaces whatever the last run left.
  const id = CHECKOUT_PREFIX + token(`${job.id} ${commit}`);
  return places.hold(id, job.signal, async (place) => {
    try {
      const order = { id, repo, commit };
      const workspace = await askHost(
        log,
        repo.host,
        'CutCheckout',
        order,
        cutDeadlineMs(job.epoch),
      );
      const secrets = new Secrets(runner);
      await secrets.addWorkspace(workspace, repo);
      const { redact } = secrets;
      const transcript = new Transcript(log, job, { task, source: 'verify' }, redact);
      place.beforeRelease(() => transcript.close());

      const sandbox = await openSandbox(runner, place, { workspace, repo });
      const { timeoutMinutes } = checks;
      transcript.notice(`Verifying ${commit.slice(0, 12)} in a clean checkout.`);
      return await runChecks(checks, {
        sandbox,
        transcript,
        redact,
        timeoutMinutes,
        signal: place.signal,
      });
    } finally {
      if (place.isHeld()) {
        await throwAway(join(folders.workspaces, id), folders.workspaces);
        await throwAway(place.folder, folders.workspaces);
      }
    }
  });
}

async function runChecks(
  { setup, verify, retries }: JobInput<'Verify'>['checks'],
  options: CommandOptions,
): Promise<Verdict> {
  async function withReruns(command: string): Promise<CommandResult[]> {
    const runs = [await runCommand(command, options)];
    while (!runs.at(-1)?.passed && runs.length <= retries) {
      options.transcript.notice(
        `Running it again on the same tree (${runs.length} of ${retries}).`,
      );
      runs.push(await runCommand(command, options));
    }
    return runs;
  }

  const lastSetup = setup ? (await withReruns(setup)).at(-1) : undefined;
  if (lastSetup?.passed === false) return { outcome: 'failed', output: lastSetup.output };

  const runs = await withReruns(verify);
  const failure = runs.findLast((run) => !run.passed);
  if (!failure) return { outcome: 'passed', output: '' };
  return { outcome: runs.at(-1)?.passed ? 'flaky' : 'failed', output: failure.output };
}
