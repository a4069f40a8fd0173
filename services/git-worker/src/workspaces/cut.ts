import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, type HostInput, type JobInput, type Repo, type Workspace } from '@bloom/contracts';
import { keyedLock, type JobContext } from '@bloom/event-log';
import { homeLayout } from '@bloom/settings';
import { buildFolder, removeFolder } from '../disk.ts';
import { setupFailure } from '../failures.ts';
import type { Host } from '../host.ts';
import { keep } from '../importing/task-branch.ts';
import { branchHead, findBranch, requireFreeName, startingPoint } from '../repository/branches.ts';
import { remoteOf } from '../repository/remotes.ts';
import { Repository } from '../repository/repository.ts';
import { listTree, SUBMODULE } from '../repository/trees.ts';
import { readConvention } from '../rules/convention.ts';
import { accessTo } from '../sharing/clone.ts';
import { borrowingCheckout } from './borrow.ts';
import { copyIgnoredFiles } from './copies.ts';
import { findRecord, pinBase, saveRecord } from './records.ts';
import { requireBranch } from './restore.ts';
import { noteTarget } from './seen-of-target.ts';
import { findSnapshot, type Snapshot, uncommitSnapshot } from './snapshots.ts';
import { authorityOf, checkOutSubmodules } from './submodules.ts';
import { type TargetHead, targetHeads } from './target-refs.ts';

const CHECKOUT_BRANCH = 'bloom/checkout';

const withLock = keyedLock();

export function folderOf(host: Host, id: string): string {
  if (!/^[^./\0][^/\0]*$/.test(id)) throw setupFailure(`"${id}" cannot name a workspace's folder.`);
  return join(homeLayout(host.home).workspaces, id);
}

/** If the workspace exists, its agent may have changed it, so a repeated job reads only Bloom's record. */
export async function cutWorkspace(
  host: Host,
  input: JobInput<'CutWorkspace'>,
  job: JobContext,
): Promise<Workspace> {
  const { id, repo, branch } = input;
  const path = folderOf(host, id);
  const repository = await Repository.open(repo.path, job.signal);

  return withLock(path, async () => {
    if (existsSync(path)) {
      const record = await findRecord(repository, id);
      if (record?.path === path && record.branch === branch) return record;
      throw setupFailure(`${path} is not the workspace of ${branch}, and may hold work. Move it.`);
    }
    if (input.restoring) await requireBranch(host, repository, input, job);
    const { base, snapshot, kept } = await repository.withLock(async () => {
      await requireFreeName(repository, branch);
      const start =
        (await branchHead(repository, branch)) ??
        (await findBranch(repository, repo, branch)) ??
        (input.at && (await requireCommit(repository, input.at))) ??
        (await startingPoint(repository, input));
      const { snapshot, outdated } = await findSnapshot(repository, branch, start);
      await pinBase(repository, id, snapshot?.commit ?? start);
      return {
        base: start,
        snapshot,
        kept: outdated && (await keep(repository, branch, outdated)),
      };
    });
    if (kept) {
      const text = `${branch} has moved since its workspace's uncommitted edits were saved, so they were not put back. They are kept at ${kept}.`;
      await job.report('snapshot', { type: 'PostNotice', data: { text } });
    }
    const place = { id, path, branch, base };
    const targets = [input.target, input.base];
    const heads = await targetHeads(repository, repo, targets);
    const [[target, tip] = []] = heads;
    if (target && tip) await noteTarget(host, repository, { repo, branch, target, tip });
    // Once a feature has ended, work that was cut from its branch goes to that branch's own target.
    const [, [next, nextTip] = []] = heads;
    if (target?.startsWith('bloom/') && next && nextTip)
      await noteTarget(host, repository, {
        repo,
        branch,
        target: next,
        tip: nextTip,
        others: [target],
      });
    return buildFolder(path, async (draft) => {
      const workspace = {
        ...(await fill(draft, { host, repository, repo, heads, snapshot }, place)),
        targets,
        ...(snapshot && { withEdits: true }),
        convention: await readConvention(repository, base),
      };
      await repository.withLock(() => saveRecord(repository, workspace));
      return workspace;
    });
  });
}

async function requireCommit(repository: Repository, commit: string): Promise<string> {
  if (await repository.resolve(`${commit}^{commit}`)) return commit;
  throw setupFailure(`${repository.path} no longer has the commit ${commit}.`);
}

/** Makes no ref to protect `commit` from `git gc`, because every commit that is checked has one already. */
export async function cutCheckout(
  host: Host,
  { id, repo, commit, targets, base }: HostInput<'CutCheckout'>,
  branch = CHECKOUT_BRANCH,
): Promise<Workspace> {
  const path = folderOf(host, id);
  const repository = await Repository.open(repo.path);

  return withLock(path, async () => {
    if (await findRecord(repository, id)) throw setupFailure(`${id} is a task's workspace.`);
    await removeFolder(path);
    const place = { id, path, branch, base: commit };
    const heads = await targetHeads(repository, repo, targets);
    // On another host than the one that built `commit`, the branch may lag behind its base.
    if (base && heads[0] && (await repository.resolve(`${base}^{commit}`))) heads[0][1] = base;
    return buildFolder(path, (draft) => fill(draft, { host, repository, repo, heads }, place));
  });
}

/** The folder must be one that agent-runner has moved aside to delete. */
export async function keepFiles(host: Host, { reusableAs, binned }: HostInput<'KeepFiles'>) {
  await host.spares.keep(reusableAs, join(homeLayout(host.home).workspaces, BIN, binned, 'files'));
  return {};
}

interface Source {
  host: Host;
  repository: Repository;
  repo: Repo;
  heads: TargetHead[];
  snapshot?: Snapshot;
}

async function fill(
  draft: string,
  { host, repository, repo, heads, snapshot }: Source,
  place: Pick<Workspace, 'id' | 'path' | 'branch' | 'base'>,
): Promise<Workspace> {
  const { branch } = place;
  const commit = snapshot?.commit ?? place.base;
  const remote = remoteOf(repository, repo.remote);
  const access = async () => repo.shared && accessTo(host, repo.shared);
  const { spares } = host;
  const reusableAs = await borrowingCheckout(repository, draft, {
    branch,
    commit,
    heads,
    spares,
    remote,
    access,
  });
  const open = () => Repository.open(draft, repository.signal);
  const unknown = (await listTree(repository, commit)).some(({ mode }) => mode === SUBMODULE)
    ? await checkOutSubmodules(await open(), authorityOf(repository, repo))
    : [];
  const copies = await copyIgnoredFiles(repository, repo, draft);
  if (snapshot) await uncommitSnapshot(await open(), snapshot, place);
  if (unknown.length > 0) {
    const left = { workspace: place.id, submodules: unknown };
    host.logger.warn(left, 'Left out submodules that no person named');
  }
  const objects = join(repository.commonDir, 'objects');
  return { ...place, host: host.id, objects, ...copies, ...(reusableAs && { reusableAs }) };
}
