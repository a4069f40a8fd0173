import { existsSync } from 'node:fs';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { COPIED_HOOKS, type HostInput, type HostResult } from '@bloom/contracts';
import { mergeTrees } from '../delivery/plain-git/merging.ts';
import { entryAt, staysInside } from '../disk.ts';
import type { Host } from '../host.ts';
import { unbundle } from '../importing/bundle.ts';
import { collectLfsObjects } from '../lfs/objects.ts';
import { findBranch, headsRef } from '../repository/branches.ts';
import { writeScratchCommit } from '../repository/commits.ts';
import { identityIn } from '../repository/config.ts';
import { Repository } from '../repository/repository.ts';
import { type Course, targetFor } from '../repository/rewrites.ts';
import { forkOf } from '../repository/squashes.ts';
import { Files } from '../restoring/files.ts';
import { treeWithRestored } from '../restoring/restore.ts';
import { cutCheckout } from '../workspaces/cut.ts';
import { findHooks, type Hook } from './find-hooks.ts';
import { settingsForHooks } from './git-settings.ts';
import { restoreHooks } from './restoring.ts';

/**
 * Cuts a checkout in the state that hooks expect: HEAD is the target, and the whole of the work is
 * staged. It runs no hook. That is for agent-runner to do, in the sandbox.
 */
export async function stageWork(
  host: Host,
  { id, repo, workspace, work }: HostInput<'StageWork'>,
): Promise<HostResult<'StageWork'>> {
  const repository = await Repository.open(repo.path);
  const branches = [
    ...(workspace.targets ?? [repo.into ?? repo.defaultBranch]),
    repo.defaultBranch,
  ];
  const course = { branch: workspace.branch, target: branches[0] ?? repo.defaultBranch };
  const tip = (await findBranch(repository, repo, ...branches)) ?? workspace.base;
  const target = await Files.of(repository, tip);
  const hooks = await findHooks(repository, target, repo.defaultBranch);
  if (hooks.size === 0) return null;

  await unbundle(repository, work);
  await collectLfsObjects(repository, workspace.path);
  const { parent, tree } = await changeOf(repository, course, tip, work.head);
  if (tree === (await repository.resolve(`${parent}^{tree}`))) return null;

  const files = { target, work: await Files.of(repository, tree) };
  const restored = await restoreHooks(repository, [...hooks.values()], files);
  const commit = await writeScratchCommit(repository, {
    tree: await treeWithRestored(repository, tree, restored),
    parents: [parent],
    message: 'Staged for the hooks\n',
  });
  const { targets } = workspace;
  // On the task's branch, since some hooks judge its name.
  const checkout = await cutCheckout(host, { id, repo, commit, targets }, workspace.branch);
  const fresh = await Repository.open(checkout.path);
  await fresh.git(['update-ref', headsRef(workspace.branch), parent]);
  for (const hook of hooks.values()) await install(hook, checkout.path);
  for (const setting of await settingsForHooks(repository))
    await fresh.git(['config', '--', ...setting]);

  const { 'user.name': name, 'user.email': email } = identityIn(repository);
  return {
    checkout,
    hooks: Object.fromEntries(
      [...hooks].map(([hook, { argv, source, isInstalled }]) => [
        hook,
        { argv, source, isInstalled },
      ]),
    ),
    restored: [...restored.keys()],
    author: { name, email },
  };
}

/** What would land. Work that conflicts with the target is taken as it stands. */
async function changeOf(repository: Repository, course: Course, tip: string, head: string) {
  const ours = await targetFor(repository, course, { head, tip });
  const merged = await mergeTrees(repository, ours, head);
  if ('tree' in merged) return { parent: tip, tree: merged.tree };
  const parent = (await forkOf(repository, ours, head)) ?? tip;
  return { parent, tree: await repository.git(['rev-parse', `${head}^{tree}`]) };
}

/** Adds what a hook needs and no commit holds. */
async function install({ copy, file, text }: Hook, checkout: string): Promise<void> {
  if (copy) {
    // A link that leads nowhere would fail the copy.
    const filter = (path: string) => existsSync(path) && !path.endsWith('.sample');
    await cp(copy, join(checkout, COPIED_HOOKS), { recursive: true, dereference: true, filter });
  }
  // Up to husky 8, each hook starts by reading this file, which only husky's install writes.
  const preamble = join(dirname(file ?? ''), '_', 'husky.sh');
  const isFree = staysInside(checkout, preamble) && !entryAt(join(checkout, preamble));
  if (file && text.includes('_/husky.sh') && isFree) {
    await mkdir(join(checkout, dirname(preamble)), { recursive: true });
    await writeFile(join(checkout, preamble), 'set -e\n');
  }
}
