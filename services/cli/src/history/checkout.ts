import { realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import type { BlamedCommit, Reason } from '@bloom/contracts';
import { git, type GitOptions, repoLocation, tryGit } from '@bloom/git';

/** A file in a checkout on this machine. */
export interface CheckedOut {
  /** The top of its worktree. */
  top: string;
  /** The repo that the worktree belongs to. */
  repo: string;
  /** From `top`. */
  path: string;
}

export type LocalLines = Reason['lines'][number] & { commit: string | null };

const GROUP = /^([0-9a-f]{40,64}) (\d+) (\d+) (\d+)\n(?:.*\n)*?filename (.*)/gm;

export async function checkoutOf(file: string): Promise<CheckedOut | null> {
  const real = await realpath(file);
  const place = await repoLocation(dirname(real));
  const top = place && (await tryGit(dirname(real), ['rev-parse', '--show-toplevel'])).stdout;
  if (!place || !top) return null;
  return { top, repo: place.path, path: join(place.subfolder, basename(real)) };
}

async function values(top: string, ...args: string[]): Promise<string[]> {
  return (await tryGit(top, args)).stdout.split('\n').filter(Boolean);
}

/** What a clone was made from: its remotes and, for a workspace, the repo whose objects it borrows. */
export async function sourcesOf({ top }: Pick<CheckedOut, 'top'>): Promise<string[]> {
  const remotes = await values(top, 'config', '--get-regexp', '^remote\\..*\\.url$');
  const stores = await values(top, 'count-objects', '-v');
  const named = [
    ...remotes.map((line) => line.slice(line.indexOf(' ') + 1).replace(/^file:\/\//, '')),
    ...stores.flatMap((line) => /^alternate: (.*)\/objects$/.exec(line)?.[1] ?? []),
  ];
  const sources = [];
  for (const name of named) {
    const isPath = isAbsolute(name) || !name.includes(':');
    const place = isPath ? await repoLocation(resolve(top, name)) : null;
    // A URL goes into a query, so its password must not.
    sources.push(place?.path ?? name.replace(/(?<=:\/\/)[^/]*@/, ''));
  }
  return [...new Set(sources)];
}

/** A workspace's git settings are its agent's, so git may run no filter and fetch nothing. */
async function inert(top: string): Promise<GitOptions> {
  const filters = await values(top, 'config', '--name-only', '--get-regexp', '^filter\\.');
  const config = Object.fromEntries(filters.map((key) => [key, '']));
  return { config, env: { GIT_ALLOW_PROTOCOL: 'none' } };
}

export const headOf = async ({ top }: CheckedOut) =>
  (await values(top, 'rev-parse', '--verify', '--quiet', 'HEAD'))[0];

/** What a checkout has: its branch, its commit, and whether a file has been edited or added since. */
export async function standingOf(folder: string) {
  const [[branch], [commit], status] = await Promise.all([
    values(folder, 'branch', '--show-current'),
    values(folder, 'rev-parse', '--verify', '--quiet', 'HEAD'),
    tryGit(
      folder,
      ['--no-optional-locks', 'status', '--porcelain', '--ignore-submodules'],
      await inert(folder),
    ),
  ]);
  return { branch, commit, isEdited: status.stdout !== '' };
}

/** The commit behind each line of the working file. Null if git does not track the file. */
export async function blameHere(
  { top, path }: CheckedOut,
  ...options: string[]
): Promise<LocalLines[] | null> {
  const args = ['blame', '-w', '--incremental', '--no-textconv', '--no-ignore-revs-file'];
  const { exitCode, stdout } = await tryGit(
    top,
    [...args, ...options, '--', path],
    await inert(top),
  );
  if (exitCode !== 0) return null;
  return [...stdout.matchAll(GROUP)]
    .map(([, id = '', origin, from, count, name = '']) => ({
      from: Number(from),
      to: Number(from) + Number(count) - 1,
      origin: {
        path: name.replace(/^"(.*)"$/, '$1').replace(/\\(["\\])/g, '$1'),
        line: Number(origin),
      },
      commit: /^0+$/.test(id) ? null : id,
    }))
    .sort((one, other) => one.from - other.from);
}

export async function commitHere({ top }: CheckedOut, commit: string): Promise<BlamedCommit> {
  const args = ['rev-list', '-1', '--no-commit-header', '--format=%an%n%aI%n%s%n%B', commit];
  const [author = '', time = '', subject = '', ...body] = (await git(top, args, await inert(top)))
    // A long list of requirements is folded.
    .replaceAll(',\n ', ', ')
    .split('\n');
  const trailer = (name: string) =>
    body.findLast((line) => line.startsWith(`Bloom-${name}: `))?.replace(/^\S+ +/, '') ?? null;
  const [project, task, change] = [trailer('Project'), trailer('Task'), trailer('Change')];
  const requirements = trailer('Requirements')?.split(/, */) ?? [];
  return { commit, author, time, subject, trailers: { project, task, change, requirements } };
}
