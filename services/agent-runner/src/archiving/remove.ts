import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import {
  isGivenUp,
  JobFailure,
  type JobInput,
  type JobResult,
  type Stake,
  type Workspace,
} from '@bloom/contracts';
import { askHost, type JobContext } from '@bloom/event-log';
import { type Elsewhere, WorkspaceGit } from '../git/workspace-git.ts';
import { listed } from '../output/listed.ts';
import { Secrets } from '../output/secrets.ts';
import { throwAway } from '../places/bin.ts';
import type { Place } from '../places/places.ts';
import { openSandbox } from '../places/sandbox.ts';
import type { Runner } from '../runner.ts';
import { stakesIn } from './stakes.ts';

const ANSWER_MS = 60_000;

/** Clears a finished task's workspace away. Its ignored files are its agent's builds. */
export function removeWorkspace(
  runner: Runner,
  { workspace, head }: JobInput<'RemoveWorkspace'>,
  job: JobContext,
): Promise<JobResult<'RemoveWorkspace'>> {
  const { workspaces } = runner.folders;
  return runner.places.hold(workspace.id, job.signal, async (place) => {
    if (existsSync(workspace.path)) {
      await runner.places.endVisits(workspace.id);
      const held = await inspect(runner, place, workspace, { safe: [head] }, null);
      const kept = held.map(({ text, items }) => `${text}: ${listed(items)}.`).join(' ');
      if (kept) return { kept };
      await throwAway(workspace.path, workspaces);
    }
    await throwAway(place.folder, workspaces);
    return { kept: null };
  });
}

/** The place's HOME stays, so that sessions go on where they were after a restore. */
export function archiveWorkspace(
  runner: Runner,
  { workspace, repo, target, merged, deleteBranch, force, confirmed }: JobInput<'ArchiveWorkspace'>,
  job: JobContext,
): Promise<JobResult<'ArchiveWorkspace'>> {
  return runner.places.hold(workspace.id, job.signal, async (place) => {
    const asked = { repo, branch: workspace.branch, target, aggregate: job.aggregate };
    const found = await askHost(
      runner.log,
      runner.env.BLOOM_HOST_ID,
      'FindHolders',
      asked,
      ANSWER_MS,
    );
    const { branchHead } = found;
    // With no folder there is nowhere to judge the branch, so only force deletes it.
    if (!existsSync(workspace.path)) {
      return { removed: true, atStake: [], branchHead: force ? branchHead : null };
    }

    const kept = branchHead && !deleteBranch ? [branchHead] : [];
    const elsewhere = {
      safe: [...merged, ...kept, ...found.others],
      target: found.target,
      going: deleteBranch ? branchHead : null,
      ignored: true,
    };
    const look = () => inspect(runner, place, workspace, elsewhere, found.checkout);
    let atStake = await look();
    // Terminals and browsers go only with the folder, and what ran in them may write as it ends.
    const mayGo = () => force || isGivenUp(atStake, confirmed);
    if (mayGo() && (await runner.places.endVisits(workspace.id))) atStake = await look();
    if (!mayGo()) return { removed: false, atStake, branchHead };
    await throwAway(workspace.path, runner.folders.workspaces);
    return { removed: true, atStake, branchHead };
  });
}

async function inspect(
  runner: Runner,
  place: Place,
  workspace: Workspace,
  elsewhere: Elsewhere,
  checkout: string | null,
): Promise<Stake[]> {
  if (dirname(await realpath(workspace.path)) !== (await realpath(runner.folders.workspaces))) {
    const message = `${workspace.path} is not among this Bloom's workspaces.`;
    throw new JobFailure({ kind: 'setup', message });
  }
  const secrets = new Secrets(runner);
  const sandbox = await openSandbox(runner, place, { workspace });
  try {
    const facts = await new WorkspaceGit(sandbox, place, workspace, secrets).inspect(elsewhere);
    const stakes = await stakesIn(facts, { workspace: workspace.path, checkout });
    return stakes.map((stake) => ({ ...stake, items: stake.items.map(secrets.redact) }));
  } catch (error) {
    // Whatever git cannot read may be work, and force must still be able to remove it.
    if (!(error instanceof JobFailure) || place.signal.aborted) throw error;
    return [{ kind: 'edited', text: 'Whatever git could not read', items: [error.message] }];
  }
}
