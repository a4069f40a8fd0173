import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { JobInput, JobResult } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { WorkspaceGit } from './git/workspace-git.ts';
import { Secrets } from './output/secrets.ts';
import { throwAway } from './places/bin.ts';
import { openSandbox } from './places/sandbox.ts';
import type { Runner } from './runner.ts';

export function removeWorkspace(
  runner: Runner,
  { workspace, head }: JobInput<'RemoveWorkspace'>,
  job: JobContext,
): Promise<JobResult<'RemoveWorkspace'>> {
  const { workspaces } = runner.folders;
  return runner.places.hold(workspace.id, job.signal, async (place) => {
    if (existsSync(workspace.path)) {
      if (dirname(await realpath(workspace.path)) !== (await realpath(workspaces))) {
        return { kept: `${workspace.path} is not among this Bloom's workspaces.` };
      }
      const sandbox = await openSandbox(runner, place, { workspace });
      const git = new WorkspaceGit(sandbox, place, workspace, new Secrets(runner));
      const held = await git.unrecoverable(head);
      if (held.length > 0) return { kept: `It holds ${held.join('; ')}.` };
      await throwAway(workspace.path, workspaces);
    }
    await throwAway(place.folder, workspaces);
    return { kept: null };
  });
}
