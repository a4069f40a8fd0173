import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { git, listWorktrees, splitNul, tryGit, type Worktree } from '@bloom/git';
import { CliError, counted } from '../terminal/index.ts';
import { remoteAccess } from './clones.ts';
import { isInside, realPath } from './listed.ts';

const NAMED_AT_MOST = 20;

/** Passes only if nothing would be lost, or the person has said that it may be. */
export function refuseLosses(what: string, losses: string[], force = false): void {
  if (force || losses.length === 0) return;
  const headline = `Removing ${what} would destroy work that exists nowhere else:`;
  throw new CliError(
    `${[headline, ...losses].join('\n  ')}\nNothing was removed. Save it first, or add --force.`,
  );
}

export const describeRemoval = (headline: string, destroyed: string[]) =>
  [destroyed.length === 0 ? headline : `${headline} Destroyed:`, ...destroyed].join('\n  ');

/** What would go with a worktree's folder, if its repo stays. Ignored files count, as `.env` does. */
export async function lossesInWorktree({ path, branch, prunable }: Worktree): Promise<string[]> {
  if (prunable || !existsSync(path)) return [];
  const flags = [
    '--porcelain',
    '-z',
    '--no-renames',
    '--ignored=matching',
    '--untracked-files=normal',
  ];
  const changes = splitNul(await git(path, ['status', ...flags, '--ignore-submodules=none']));
  const files = (codes: RegExp) =>
    changes.filter((line) => codes.test(line)).map((line) => line.slice(3));

  // `status` says nothing of files marked assume-unchanged or skip-worktree, or of submodules' commits.
  const index = splitNul(await git(path, ['ls-files', '-z', '-v', '--stage']));
  const tracked = (pattern: RegExp, marker = '') =>
    index
      .filter((line) => pattern.test(line))
      .map((line) => line.slice(line.indexOf('\t') + 1))
      .filter((file) => existsSync(join(path, file, marker)));

  const loose = branch === null ? await countCommits(path, 'HEAD', '--glob=refs/*') : 0;
  return [
    ...naming('uncommitted changes', files(/^[^?!]/)),
    ...naming('untracked files', files(/^\?/)),
    ...naming('ignored files', files(/^!/)),
    ...naming('files whose changes git is told not to see', tracked(/^[a-zS]/)),
    ...naming('submodules, with any commits made in them', tracked(/^. 160000/, '.git')),
    ...(loose > 0 ? [`${counted(loose, 'commit')} on no branch`] : []),
  ].map((loss) => `${path}: ${loss}`);
}

/** What would go with a bare repo and the folder around it. `workspaces` is Bloom's folder of them. */
export async function lossesInClone(repo: string, workspaces: string): Promise<string[]> {
  const folder = dirname(repo);
  const worktrees = (await listWorktrees(repo)).filter(({ bare, prunable }) => !bare && !prunable);
  const known = [repo, ...worktrees.map(({ path }) => path)].map(realPath);
  const strays = readdirSync(folder).filter(
    (name) => name !== '.DS_Store' && !known.includes(realPath(join(folder, name))),
  );
  const outside = worktrees.map(({ path }) => path).filter((path) => !isInside(path, folder));
  return [
    ...(await unpushed(repo)),
    ...(await Promise.all(worktrees.map(lossesInWorktree))).flat(),
    ...naming(`${folder}: other files`, strays),
    ...naming('worktrees elsewhere, which would stop working', outside),
    ...naming("tasks' workspaces, which would stop working", borrowers(repo, workspaces)),
  ];
}

/** The remote is asked, since it may have lost a branch, or have gone, since the last fetch. */
async function unpushed(repo: string): Promise<string[]> {
  const held = new Set<string>();
  const unreachable: string[] = [];
  for (const remote of (await git(repo, ['remote'])).match(/.+/g) ?? []) {
    // Fetching lets git tell which local commits lie behind the remote's newer ones.
    await tryGit(repo, ['fetch', '--quiet', '--no-prune', '--', remote], remoteAccess());
    const { exitCode, stdout } = await tryGit(repo, ['ls-remote', '--', remote], remoteAccess());
    if (exitCode !== 0)
      unreachable.push(`the remote ${remote} cannot be reached, so it vouches for nothing`);
    for (const id of stdout.match(/^\w+/gm) ?? []) held.add(id);
  }
  const input = [...held].map((id) => `^${id}\n`).join('');
  const format = '--format=%(objectname) %(refname:short)';
  const refs = (await git(repo, ['for-each-ref', format])).match(/.+/g) ?? [];
  const ahead: string[] = [];
  for (const [id = '', name] of refs.map((line) => line.split(' '))) {
    if (held.has(id)) continue;
    const args = ['rev-list', '--count', '--ignore-missing', '--stdin', id];
    const commits = Number(await git(repo, args, { input }));
    if (commits > 0) ahead.push(`${name} (${counted(commits, 'commit')})`);
  }
  return [...unreachable, ...naming('commits that no remote has', ahead)];
}

async function countCommits(repo: string, tip: string, beyond: string): Promise<number> {
  return Number(await git(repo, ['rev-list', '--count', tip, '--not', beyond]));
}

/** A workspace keeps no copy of the repo's objects: it borrows them. */
function borrowers(repo: string, workspaces: string): string[] {
  const folders = existsSync(workspaces) ? readdirSync(workspaces) : [];
  return folders
    .map((name) => join(workspaces, name))
    .filter((folder) => {
      const objects = join(folder, '.git', 'objects');
      const alternates = join(objects, 'info', 'alternates');
      const lenders = existsSync(alternates) ? readFileSync(alternates, 'utf8').match(/.+/g) : [];
      return lenders?.some((lender) => isInside(resolve(objects, lender), repo));
    });
}

function naming(kind: string, names: string[]): string[] {
  if (names.length === 0) return [];
  const more = names.length > NAMED_AT_MOST ? ` and ${names.length - NAMED_AT_MOST} more` : '';
  return [`${kind}: ${names.slice(0, NAMED_AT_MOST).join(', ')}${more}`];
}
