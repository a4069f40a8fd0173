import type { JobInput, JobResult } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { Secrets } from '@bloom/sandbox';
import { looksBuilt } from '../archiving/build-output.ts';
import { projectOf } from '../credentials.ts';
import { WorkspaceGit } from '../git/workspace-git.ts';
import { Transcript } from '../output/transcript.ts';
import { reportIfGone } from '../places/gone.ts';
import { openSandbox } from '../places/sandbox.ts';
import type { Runner } from '../runner.ts';
import { TurnMemory } from '../turns/memory.ts';
import { runVerify, setUp } from './checkout.ts';
import { withWholeLog } from './whole-log.ts';

export function runSetup(
  runner: Runner,
  input: JobInput<'RunSetup'>,
  job: JobContext,
): Promise<JobResult<'RunSetup'>> {
  const { task, workspace, repo, command, timeoutMinutes, withPerson } = input;
  return runner.places.hold(workspace.id, job.signal, async (place) => {
    await reportIfGone({ workspace, repo }, job);
    const secrets = new Secrets(runner);
    await secrets.addWorkspace(workspace, repo);
    const { redact } = secrets;
    const transcript = new Transcript(runner.log, job, { task, source: 'setup' }, redact);
    place.beforeRelease(() => transcript.close());

    const network = { notice: (text: string) => transcript.notice(text) };
    const sandbox = await openSandbox(runner, place, { workspace, repo, network });
    const { signal } = place;
    const git = new WorkspaceGit(sandbox, place, workspace, secrets);
    // Once anyone has been here, what is uncommitted may be their work.
    const isVisited = withPerson ?? workspace.withEdits ?? !new TurnMemory(place).isBlank;
    if (isVisited) await git.beforeSetup();
    const result = await setUp(command, {
      targets: workspace.targets,
      ...{ runner, repo, checks: { setup: command }, cwd: workspace.path, home: place.home },
      copied: workspace.copied,
      sandbox,
      transcript,
      redact,
      timeoutMinutes,
      signal,
    });
    const made = await git.noteWhatSetupMade();
    const theirs = withPerson ? await findPersonsFiles(runner, input, made, job) : [];
    if (theirs.length > 0) await git.noteNotSetups(theirs);
    return {
      passed: result.passed,
      hosts: result.cause?.remedy?.grants?.network,
      output: await withWholeLog(runner, result, job, projectOf(job)),
    };
  });
}

/**
 * A person may have written some of the files that changed while `setup` ran. Where any could be
 * theirs, `setup` runs again in a checkout of its own, which shows what it makes alone.
 */
async function findPersonsFiles(
  runner: Runner,
  { workspace, repo, command, timeoutMinutes }: JobInput<'RunSetup'>,
  changed: string[],
  job: JobContext,
): Promise<string[]> {
  const lookFor = changed.filter((path) => !looksBuilt(path));
  if (lookFor.length === 0) return [];
  const { base: commit } = workspace;
  const subject = { kind: 'commit', commit, base: null, target: workspace.targets?.[0] } as const;
  const checks = { setup: command, verify: '', retries: 0, timeoutMinutes };
  const { made = [] } = await runVerify(runner, { repo, subject, checks, lookFor }, commit, job);
  return lookFor.filter((path) => !made.includes(path));
}
