// What bubblewrap does with mounts, done with real folders and links.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, delimiter, dirname, join } from 'node:path';
import type { Variables } from '../environment.ts';
import { pathsIn, readText } from '../files.ts';
import type { View } from '../view/mounts.ts';
import { isWithin, linkTarget, realPath, upwardsFrom } from '../view/paths.ts';

let usersFolders: string[] | undefined;

/** Where the system keeps this user's temporary files and caches. Apple's programs ignore TMPDIR for them. */
function findUsersFolders(): string[] {
  return ['DARWIN_USER_TEMP_DIR', 'DARWIN_USER_CACHE_DIR', 'DARWIN_USER_DIR'].flatMap((name) => {
    try {
      const options = { env: {}, encoding: 'utf8', stdio: 'pipe' } as const;
      return execFileSync('/usr/bin/getconf', [name], options).trim();
    } catch {
      return [];
    }
  });
}

/** By the `View.tmp` that they stand for. */
const temporaries = new Map<string, { folders: [string, ...string[]]; users: number }>();

function newTemporary(): [string, ...string[]] {
  // Short, since tsx and Chromium keep a socket there, whose path may have 104 bytes.
  const tmp = realpathSync(mkdtempSync('/tmp/bloom-'));
  const apples = (usersFolders ??= findUsersFolders()).map((folder) => join(folder, basename(tmp)));
  for (const folder of apples) mkdirSync(folder, { recursive: true, mode: 0o700 });
  return [tmp, ...apples];
}

/**
 * Temporary folders for one program, or for all that name the same `shared`, and the variables that
 * lead each tool to them. They go with the last that calls `release`.
 */
export function takeTemporaryFolders(shared: string = randomUUID()) {
  const held = temporaries.get(shared) ?? { folders: newTemporary(), users: 0 };
  temporaries.set(shared, held);
  held.users++;
  const { folders } = held;
  const [tmp] = folders;
  return {
    folders,
    variables: {
      ...{ TMPDIR: tmp, MAC_CHROMIUM_TMPDIR: tmp, DIRHELPER_USER_DIR_SUFFIX: basename(tmp) },
      // For zsh's here-documents.
      TMPPREFIX: join(tmp, 'zsh'),
    },
    async release() {
      if (--held.users > 0) return;
      temporaries.delete(shared);
      // What a program has made read-only stays until the system clears it.
      await Promise.allSettled(folders.map((path) => rm(path, { recursive: true, force: true })));
    },
  };
}

/**
 * A version manager writes to the shims in its home. So the program is given another home, made of
 * links to all that the owner's holds, with shims of its own.
 */
export function redirectCopies(copies: View['copies'] = {}, given: Variables) {
  const env = { ...given };
  const [read, write]: [string[], string[]] = [[], []];
  for (const [shims, copy] of Object.entries(copies)) {
    const isShims = (path: string) => realPath(path) === shims;
    const names = Object.keys(env).filter(
      (name) => /_(ROOT|DIR)$/.test(name) && isShims(`${env[name]}/shims`),
    );
    const owners = env[names[0] ?? ''];
    if (!owners) continue;

    const home = `${copy}-home`;
    const own = join(home, 'shims');
    mkdirSync(home, { recursive: true, mode: 0o700 });
    if (!existsSync(own)) copyShims(shims, own, (text) => text.replaceAll(owners, () => home));
    for (const part of pathsIn(owners)) {
      const link = join(home, basename(part));
      if (!lstatSync(link, { throwIfNoEntry: false })) symlinkSync(part, link);
    }
    for (const name of names) env[name] = home;
    const searchPath = (env.PATH ?? '').split(delimiter);
    env.PATH = searchPath.map((folder) => (isShims(folder) ? own : folder)).join(delimiter);
    read.push(home);
    write.push(own);
  }
  return { env, read, write };
}

/** pyenv's and rbenv's shims are scripts that name the home. */
function copyShims(shims: string, to: string, reword: (text: string) => string): void {
  const draft = `${to}.${randomUUID()}`;
  const filter = (path: string) => !basename(path).startsWith('.');
  cpSync(shims, draft, { recursive: true, verbatimSymlinks: true, filter });
  for (const file of pathsIn(draft)) {
    const text = readText(file, { follow: false });
    if (text?.startsWith('#!')) writeFileSync(file, reword(text));
  }
  renameSync(draft, to);
}

/** How many programs use each link. Workspaces lie side by side, so they share what is beside them. */
const linkUsers = new Map<string, number>();

/** Makes the links for real. What it returns takes away those that no other program uses. */
export function makeLinks(links: View['links'] = [], cwd: string): () => void {
  const beside = dirname(realPath(cwd) ?? cwd);
  // Nothing is made through another link, or in a workspace.
  const isFree = (link: string) =>
    isWithin(link, beside) &&
    (linkTarget(link) !== null || !existsSync(link)) &&
    upwardsFrom(dirname(link))
      .filter((folder) => folder !== beside && isWithin(folder, beside))
      .every((folder) => !linkTarget(folder) && !existsSync(join(folder, '.git')));

  const taken = links.find(([link, target]) => linkUsers.has(link) && linkTarget(link) !== target);
  if (taken) {
    throw new Error(
      `Another repo's programs are using ${taken[0]} for a folder other than ${taken[1]}. On macOS the two cannot run at once.`,
    );
  }
  const made: string[] = [];
  for (const [link, target] of links.toSorted(([a], [b]) => a.length - b.length)) {
    if (!isFree(link)) continue;
    if (linkTarget(link) !== target) {
      mkdirSync(dirname(link), { recursive: true });
      rmSync(link, { force: true });
      symlinkSync(target, link);
    }
    linkUsers.set(link, (linkUsers.get(link) ?? 0) + 1);
    made.push(link);
  }
  return () => {
    for (const link of made.splice(0)) {
      const users = (linkUsers.get(link) ?? 1) - 1;
      if (users > 0) linkUsers.set(link, users);
      else if (linkUsers.delete(link) && linkTarget(link)) rmSync(link);
    }
  };
}
