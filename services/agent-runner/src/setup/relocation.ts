// A result names the place where it was made, as a venv's scripts do. Each copy is given its own.
import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import {
  chmod,
  lstat,
  readdir,
  readFile,
  readlink,
  rm,
  symlink,
  writeFile,
} from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isWithin } from '@bloom/sandbox';
import { execa } from 'execa';
import { NotKeepable } from './files.ts';
import { HELD_BACK } from './node-installers.ts';

/** A folder's name that is shorter than this could be in a file by chance. */
const DISTINCT_CHARACTERS = 16;
const LARGEST_TEXT_BYTES = 64 * 2 ** 20;

/** The ways in which a file may name this place. npm and venv note the folder's bare name too. */
export const namesOf = ({ cwd, home }: { cwd: string; home: string }) => [
  cwd,
  realpathSync(cwd),
  dirname(home),
  basename(cwd),
];

const distinct = (names: string[]) =>
  names.filter((name) => name.startsWith('/') || name.length >= DISTINCT_CHARACTERS);

/** Gives the function that puts each of `to` in a text, in place of the same one of `from`. */
export function renamer(from: string[], to: string[]): (text: string) => string {
  const longestFirst = distinct(from).sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const pattern = new RegExp(escaped.join('|'), 'g');
  return (text) => text.replace(pattern, (name) => to[from.indexOf(name)] ?? name);
}

/** Of the files in `folder`: those to rewrite in each copy, and the size of all. */
export async function survey(folder: string, names: string[]) {
  const needles = distinct(names);
  const isNamed = (text: string) => needles.some((name) => text.includes(name));
  const rewritten: string[] = [];
  let bytes = 0;

  async function visit(path: string): Promise<void> {
    const [entry, shown] = [await lstat(path), relative(folder, path)];
    bytes += entry.blocks * 512;
    if (isNamed(shown)) throw new NotKeepable(`${shown} is named after the checkout`);
    if (entry.isDirectory()) {
      await Promise.all((await readdir(path)).map((name) => visit(join(path, name))));
    } else if (entry.isSymbolicLink()) {
      const target = await readlink(path);
      if (isNamed(target)) rewritten.push(shown);
      if (!target.startsWith('/') && !isWithin(resolve(dirname(path), target), folder))
        throw new NotKeepable(`the link ${shown} leads out of the checkout`);
    } else if (!entry.isFile()) throw new NotKeepable(`${shown} is no ordinary file`);
  }
  await visit(folder);

  // Python gives compiled code the path that it finds it at.
  const holders = await filesWith([...needles, HELD_BACK], folder);
  for (const path of holders.filter((it) => !/(^|\/)__pycache__\/[^/]+\.pyc$/.test(it))) {
    const file = join(folder, path);
    const content = (await lstat(file)).size > LARGEST_TEXT_BYTES ? null : await readFile(file);
    if (!content || content.includes(0))
      throw new NotKeepable(`${path} holds the checkout's path, and is not text`);
    if (content.includes(HELD_BACK))
      throw new NotKeepable(`${path} is a copy of one of the repo's own manifests`);
    rewritten.push(path);
  }
  return { rewritten, bytes };
}

/** Those below `folder` that hold one of these texts. */
export async function filesWith(texts: string[], folder: string, flags: string[] = []) {
  const args = ['-rlF', '--null', ...flags, ...texts.flatMap((text) => ['-e', text]), '.'];
  const search = await execa('grep', args, { cwd: folder, env: { LC_ALL: 'C' }, reject: false });
  if (search.exitCode !== 0 && search.exitCode !== 1) throw new Error(search.message);
  return search.stdout.split('\0').flatMap((path) => path.slice('./'.length) || []);
}

/** `folder` is a new copy, which no program can reach yet. */
export async function relocate(folder: string, paths: string[], from: string[], to: string[]) {
  // One character for each byte, so that a file in any encoding is otherwise left as it is.
  const asBytes = (names: string[]) => names.map((name) => Buffer.from(name).toString('latin1'));
  const inFile = renamer(asBytes(from), asBytes(to));
  const sums = new Map<string, string>();
  for (const path of paths.map((it) => join(folder, it))) {
    const entry = await lstat(path);
    if (entry.isSymbolicLink()) {
      const target = renamer(from, to)(await readlink(path));
      await rm(path);
      await symlink(target, path);
      continue;
    }
    const before = await readFile(path);
    const after = Buffer.from(inFile(before.toString('latin1')), 'latin1');
    await chmod(path, 0o600);
    await writeFile(path, after);
    await chmod(path, entry.mode);
    sums.set(sumOf(before), sumOf(after));
  }
  return sums;
}

const sumOf = (content: Buffer) =>
  `sha256=${createHash('sha256').update(content).digest('base64url')},${content.length}`;

/** A Python package lists its files with their sums, in a file that is called `RECORD`. */
export async function recordsListing(folder: string, paths: string[]): Promise<string[]> {
  const sums = [];
  for (const path of paths.map((it) => join(folder, it)))
    if (
      (await lstat(path)).isFile() &&
      /\/(bin|site-packages)\//.test(path) &&
      !path.includes('/node_modules/')
    )
      sums.push(sumOf(await readFile(path)));
  return sums.length > 0 ? filesWith(sums, folder, ['--include=RECORD']) : [];
}

export async function updateRecords(folder: string, paths: string[], sums: Map<string, string>) {
  for (const path of paths.map((it) => join(folder, it))) {
    const text = await readFile(path, 'utf8');
    await writeFile(
      path,
      text.replace(/sha256=[\w-]+,\d+/g, (sum) => sums.get(sum) ?? sum),
    );
  }
}
