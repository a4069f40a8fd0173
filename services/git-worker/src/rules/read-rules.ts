import { type HostInput, type HostResult, isCommit, type MergeIn } from '@bloom/contracts';
import type { Host } from '../host.ts';
import { isJustUnder } from '../repository/ancestry.ts';
import { findBranch } from '../repository/branches.ts';
import { hasWhole } from '../repository/commits.ts';
import { ownRefs } from '../repository/own-refs.ts';
import { Repository } from '../repository/repository.ts';
import { droppedFrom } from '../repository/rewrites.ts';
import { holdsWork, noteSquashes } from '../repository/squashes.ts';
import { noteTarget } from '../workspaces/seen-of-target.ts';
import { type TargetHead, targetHeads } from '../workspaces/target-refs.ts';
import { readExcludes } from './excludes.ts';

type Input = HostInput<'ReadRules'>;
type Rules = HostResult<'ReadRules'>;

/** The newest. They travel in one environment variable. */
const MOST_SQUASHES = 500;

export async function readRules(host: Host, input: Input): Promise<Rules> {
  const { repo, workspace, merging } = input;
  const repository = await Repository.open(repo.path);
  const targets = await targetHeads(repository, repo, workspace.targets);
  const head = (await repository.resolve(ownRefs.imported(workspace.branch))) ?? workspace.base;
  const rewritten = await findRewrite(host, repository, input, { head, targets });
  const rules = { excludes: await readExcludes(repository), targets, rewritten };
  if (merging.length === 0) return { ...rules, merges: [], squashes: [] };

  const merges = rewritten ? [{ name: rewritten.name, commit: rewritten.commit }] : [];
  for (const wanted of merging) {
    const commit = await commitFor(repository, input, wanted);
    const isHeld = commit && (await isJustUnder(repository.session, workspace.base, commit));
    if (commit && !isHeld) merges.push({ name: wanted.name, commit });
  }
  const squashes = new Map<string, string>();
  for (const { commit } of merges) {
    for (const pair of await noteSquashes(repository, `${head}...${commit}`)) squashes.set(...pair);
  }
  return { ...rules, merges, squashes: [...squashes].slice(-MOST_SQUASHES) };
}

/** Merging the commit that this gives takes what the target has dropped out of the workspace. */
async function findRewrite(
  host: Host,
  repository: Repository,
  { repo, workspace: { branch }, merging, landed = [] }: Input,
  { head, targets: [target, onward] }: { head: string; targets: TargetHead[] },
) {
  if (!target) return;
  const [name, tip] = target;
  const course = { branch, target: name };
  const sources = merging.flatMap(({ revision, on }) => on ?? (isCommit(revision) ? [] : revision));
  const removed = [];
  // GitHub's own squashes cannot be seen through, so there landed work always looks removed.
  for (const commit of repo.github ? [] : landed) {
    if ((await hasWhole(repository, commit)) && !(await holdsWork(repository, tip, commit)))
      removed.push(commit);
  }
  const others = [...new Set(sources)].filter((other) => other !== name);
  await noteTarget(host, repository, { repo, tip, others, removed, ...course });
  // By way of this work, the target may come to hold commits of those branches.
  for (const other of others) {
    const theirs = await findBranch(repository, repo, other);
    if (theirs)
      await noteTarget(host, repository, { repo, tip: theirs, branch: name, target: other });
  }
  // And with them, whatever they hold of the branch that the target is itself to land on.
  if (onward && others.length > 0) {
    const [next, nextTip] = onward;
    await noteTarget(host, repository, { repo, branch: name, target: next, tip: nextTip, others });
  }
  if ((await droppedFrom(repository, course, { head, tip })).length === 0) return;
  return { name, tip, commit: await repository.git(['rev-parse', ownRefs.seenOfTarget(course)]) };
}

async function commitFor(
  repository: Repository,
  { repo, workspace }: Input,
  { revision, on }: MergeIn,
): Promise<string | null> {
  if (!isCommit(revision)) return findBranch(repository, repo, revision);
  const commit = await repository.resolve(`${revision}^{commit}`);
  const heads = [];
  for (const branch of on ?? []) heads.push(await findBranch(repository, repo, branch));
  // A target that does not exist yet will start from its base, which may have dropped the commit.
  const [target, base] = workspace.targets ?? [];
  if (base && on?.[0] === target && heads[0] === null)
    heads.unshift(await findBranch(repository, repo, base));
  const [instead] = heads.filter((head) => head !== null);
  if (!instead) return commit;

  const pushed = await repository.resolve(ownRefs.pushedByOthers(workspace.branch));
  for (const holder of [...heads, pushed]) {
    if (commit && holder && (await holdsWork(repository, holder, commit))) return commit;
  }
  return instead;
}
