import type { JobInput, JobResult } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { Secrets } from '@bloom/sandbox';
import { projectOf } from '../credentials.ts';
import { WorkspaceGit } from '../git/workspace-git.ts';
import { Transcript } from '../output/transcript.ts';
import { reportIfGone } from '../places/gone.ts';
import { openSandbox } from '../places/sandbox.ts';
import type { Runner } from '../runner.ts';
import { TurnMemory } from '../turns/memory.ts';
import { runCommand } from './command.ts';
import { withWholeLog } from './whole-log.ts';

export function runSetup(
  runner: Runner,
  { task, workspace, repo, command, timeoutMinutes }: JobInput<'RunSetup'>,
  job: JobContext,
): Promise<JobResult<'RunSetup'>> {
  return runner.places.hold(workspace.id, job.signal, async (place) => {
    await reportIfGone({ workspace, repo }, job);
    const secrets = new Secrets(runner);
    await secrets.addWorkspace(workspace, repo);
    const { redact } = secrets;
    const transcript = new Transcript(runner.log, job, { task, source: 'setup' }, redact);
    place.beforeRelease(() => transcript.close());

    const sandbox = await openSandbox(runner, place, { workspace, repo });
    const { signal } = place;
    const git = new WorkspaceGit(sandbox, place, workspace, secrets);
    // Once an agent has been here, what is uncommitted may be its work.
    if (workspace.withEdits ?? !new TurnMemory(place).isBlank) await git.beforeSetup();
    const result = await runCommand(command, {
      step: 'setup',
      ...{ runner, repo, checks: { setup: command }, cwd: workspace.path, home: place.home },
      sandbox,
      transcript,
      redact,
      timeoutMinutes,
      signal,
    });
    await git.noteWhatSetupMade();
    return {
      passed: result.passed,
      output: await withWholeLog(runner, result, job, projectOf(job)),
    };
  });
}
