import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import {
  isGivenUp,
  JobFailure,
  type JobInput,
  type JobResult,
  type Repo,
  type Stake,
  type Workspace,
} from '@bloom/contracts';
import { askHost, type JobContext } from '@bloom/event-log';
import { Secrets } from '@bloom/sandbox';
import { type Elsewhere, WorkspaceGit } from '../git/workspace-git.ts';
import { listed } from '../output/listed.ts';
import { recycle, throwAway } from '../places/bin.ts';
import type { Place } from '../places/places.ts';
import { openSandbox } from '../places/sandbox.ts';
import type { Runner } from '../runner.ts';
import { lastTurnMs } from '../turns/memory.ts';
import { type Setting, stakesIn } from './stakes.ts';

const ANSWER_MS = 60_000;

interface Asked {
  workspace: Workspace;
  repo: Repo;
  target: string;
}

const findHolders = ({ log, env }: Runner, { workspace, repo, target }: Asked, job: JobContext) =>
  askHost(
    log,
    env.BLOOM_HOST_ID,
    'FindHolders',
    { repo, branch: workspace.branch, target, aggregate: job.aggregate },
    ANSWER_MS,
  );

/** Clears a finished task's workspace away, unless it holds more than its work and its builds. */
export function removeWorkspace(
  runner: Runner,
  { workspace, head, repo, built = [] }: JobInput<'RemoveWorkspace'>,
  job: JobContext,
): Promise<JobResult<'RemoveWorkspace'>> {
  const { workspaces } = runner.folders;
  return runner.places.hold(workspace.id, job.signal, async (place) => {
    if (existsSync(workspace.path)) {
      const asked = repo && { workspace, repo, target: repo.defaultBranch };
      const checkout =
        workspace.copiedFrom ?? (asked ? (await findHolders(runner, asked, job)).checkout : null);
      const setting = { workspace, checkout, tidying: { lastTurnMs: lastTurnMs(place), built } };
      let held = await terminalsIn(runner, workspace);
      if (held.length === 0) {
        await runner.places.endVisits(workspace.id);
        held = await inspect(runner, place, { safe: [head], tidying: true }, setting);
      }
      const kept = held.map(({ text, items }) => `${text}: ${listed(items)}.`).join(' ');
      if (kept) return { kept };
      await recycle(runner, workspace);
    }
    await throwAway(place.folder, workspaces);
    return { kept: null };
  });
}

/** The place's HOME stays, so that sessions go on where they were after a restore. */
export function archiveWorkspace(
  runner: Runner,
  input: JobInput<'ArchiveWorkspace'>,
  job: JobContext,
): Promise<JobResult<'ArchiveWorkspace'>> {
  const { workspace, merged, deleteBranch, force, confirmed } = input;
  return runner.places.hold(workspace.id, job.signal, async (place) => {
    const found = await findHolders(runner, input, job);
    const { branchHead, checkout } = found;
    // With no folder there is nowhere to judge the branch, so only force deletes it.
    if (!existsSync(workspace.path)) {
      return { removed: true, atStake: [], branchHead: force ? branchHead : null };
    }

    const commits = input.findCommits ? await commitsIn(runner, place, workspace) : undefined;
    if (commits && commits.head !== (branchHead ?? workspace.base)) {
      return { removed: false, atStake: [], branchHead, commits };
    }

    const kept = branchHead && !deleteBranch ? [branchHead] : [];
    const elsewhere = {
      safe: [...merged, ...kept, ...found.others],
      target: found.target,
      going: deleteBranch ? branchHead : null,
      saved: deleteBranch ? undefined : found.snapshot,
    };
    const look = () => inspect(runner, place, elsewhere, { workspace, checkout });
    const mayGo = (stakes: Stake[]) => force || isGivenUp(stakes, confirmed);
    const terminals = await terminalsIn(runner, workspace);
    if (!mayGo(terminals)) {
      return { removed: false, atStake: [...terminals, ...(await look())], branchHead };
    }

    // What runs in a terminal may write all the time, and as it ends, so the look comes after that.
    if (terminals.length > 0) await runner.places.endVisits(workspace.id);
    let atStake = await look();
    if (mayGo(atStake) && (await runner.places.endVisits(workspace.id))) atStake = await look();
    if (!mayGo(atStake)) return { removed: false, atStake, branchHead };
    await throwAway(workspace.path, runner.folders.workspaces);
    return { removed: true, atStake: [...terminals, ...atStake], branchHead };
  });
}

/** Undefined where git cannot read them, which `inspect` then says. */
async function commitsIn(runner: Runner, place: Place, workspace: Workspace) {
  try {
    const sandbox = await openSandbox(runner, place, { workspace, runsOnlyBlooms: true });
    return await new WorkspaceGit(sandbox, place, workspace, new Secrets(runner)).gatherCommits();
  } catch (error) {
    if (!(error instanceof JobFailure) || place.signal.aborted) throw error;
    return undefined;
  }
}

async function terminalsIn({ places }: Runner, { id }: Workspace): Promise<Stake[]> {
  const running = await places.activityAt(id);
  const items = running.map(({ text }) => text);
  const versions = running.map(({ version }) => version);
  return items.length > 0
    ? [{ kind: 'terminal', text: 'Terminals that are running', items, versions }]
    : [];
}

async function inspect(
  runner: Runner,
  place: Place,
  elsewhere: Elsewhere,
  setting: Setting,
): Promise<Stake[]> {
  const { workspace } = setting;
  if (dirname(await realpath(workspace.path)) !== (await realpath(runner.folders.workspaces))) {
    const message = `${workspace.path} is not among this Bloom's workspaces.`;
    throw new JobFailure({ kind: 'setup', message });
  }
  const secrets = new Secrets(runner);
  try {
    const sandbox = await openSandbox(runner, place, { workspace, runsOnlyBlooms: true });
    const facts = await new WorkspaceGit(sandbox, place, workspace, secrets).inspect(elsewhere);
    const stakes = await stakesIn(facts, setting);
    return stakes.map((stake) => ({ ...stake, items: stake.items.map(secrets.redact) }));
  } catch (error) {
    // Whatever git cannot read may be work, and force must still be able to remove it.
    if (!(error instanceof JobFailure) || place.signal.aborted) throw error;
    return [{ kind: 'edited', text: 'Whatever git could not read', items: [error.message] }];
  }
}
