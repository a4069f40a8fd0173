// The kept results of `setup` on the disk. Each appears whole, by a rename, and goes the same way.
import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync, renameSync } from 'node:fs';
import { mkdir, rename, utimes } from 'node:fs/promises';
import { uptime } from 'node:os';
import { dirname, join } from 'node:path';
import { atPath } from '@bloom/sandbox';
import { execa } from 'execa';
import { z } from 'zod';
import { inBin, remove, throwAway } from '../places/bin.ts';
import { readRecord, writeRecord } from '../places/records.ts';
import { entryAt, fingerprint } from './files.ts';
import type { Site } from './key.ts';
import { namesOf, recordsListing, relocate, renamer, survey, updateRecords } from './relocation.ts';

/** What a registry gives for a range of versions changes with time, and so may the machine. */
const LIFETIME_MS = 24 * 3600_000;

const Paths = z.array(z.string());

/** What `setup` wrote in the checkout, or in HOME. */
const Part = z.object({ written: Paths, rewritten: Paths, records: Paths, bytes: z.number() });

const Made = z.object({
  commit: z.string(),
  output: z.string(),
  /** How the checkout where it was made was named. */
  names: Paths,
  top: Part,
  home: Part,
  /** How a checkout must be, beyond the inputs: see `Changes`. */
  found: z.record(z.string(), z.string().nullable()),
  gitConfig: z.array(z.tuple([z.string(), z.string()])),
  /** Folders of the package caches that it may rely on, such as a browser that it downloaded. */
  cached: Paths,
});
export type Made = z.infer<typeof Made>;

/** With no `made`, it notes that this result cannot be kept, so that Bloom does not try each time. */
const Result = z.object({ id: z.string(), madeAt: z.number(), made: Made.optional() });
export type Result = z.infer<typeof Result>;

const PARTS = ['top', 'home'] as const;
const recordIn = (folder: string) => join(folder, 'result.json');

/** Undefined once it is too old. After a restart of the machine too: a power cut may have torn its files. */
export function readResult(folder: string): Result | undefined {
  const result = readRecord(recordIn(folder), Result);
  const age = Date.now() - (result?.madeAt ?? 0);
  return result && age >= 0 && age < Math.min(LIFETIME_MS, uptime() * 1000) ? result : undefined;
}

export const bytesOf = ({ made }: Result) => (made ? made.top.bytes + made.home.bytes : 0);

/** Whether `setup` would find all as it did when it made this. */
export async function fits(made: Made, { cwd, home, sandbox }: Site): Promise<boolean> {
  const { found, cached } = made;
  for (const path of made.home.written)
    if ((await entryAt(join(home, path)))?.isDirectory()) return false;
  for (const [path, print] of Object.entries(found))
    if ((await fingerprint(join(cwd, path))) !== print) return false;
  return cached.every((path) => existsSync(join(sandbox.cache, path)));
}

/** By reflink where the disk has them. Never by hard link, or an edit of one copy would reach the rest. */
function copy(from: string, to: string, cancelSignal: AbortSignal) {
  const cloning = process.platform === 'darwin' ? '-c' : '--reflink=auto';
  return execa('cp', ['-RPp', cloning, from, to], { cancelSignal });
}

/** A free path for each part, on the disk of its folder. What a kill leaves at one is cleared later. */
export const scratchFor = ({ runner, home }: Site) => ({
  top: inBin(runner.folders.workspaces),
  home: `${home}.setup`,
});

/** Moves what `setup` wrote in `root` to `gathered`, and copies that. Nothing may be running in `root`. */
export async function takePart(
  { root, written, names }: { root: string; written: string[]; names: string[] },
  { gathered, to }: { gathered: string; to: string },
  signal: AbortSignal,
): Promise<z.infer<typeof Part>> {
  try {
    await mkdir(gathered);
    for (const path of written) {
      await mkdir(dirname(join(gathered, path)), { recursive: true });
      await rename(join(root, path), join(gathered, path));
    }
    const { rewritten, bytes } = await survey(gathered, names);
    // pnpm and uv link their files to a store that later programs can write.
    await copy(gathered, to, signal);
    return { written, rewritten, bytes, records: await recordsListing(to, rewritten) };
  } finally {
    await remove(gathered);
  }
}

/** The folders of the results that are being written. Any other draft was left by a kill. */
export const drafts = new Set<string>();

/** Puts at `folder` the result that `fill` gathers in a draft of it. */
export async function keep(
  folder: string,
  { runner }: Pick<Site, 'runner'>,
  fill: (draft: string) => Promise<Made | undefined>,
): Promise<void> {
  const draft = `${folder}.${randomUUID()}`;
  drafts.add(draft);
  try {
    await mkdir(draft, { recursive: true, mode: 0o700 });
    const made = await fill(draft);
    writeRecord(recordIn(draft), { id: randomUUID(), madeAt: Date.now(), made });
    await throwAway(folder, runner.folders.workspaces);
    await rename(draft, folder);
  } finally {
    drafts.delete(draft);
    await remove(draft);
  }
}

/**
 * Gives a place its own copy. That is finished out of its programs' reach, and only then moved in, so
 * a kill leaves no half of a folder there. Gives git's settings and the output, as they are for this place.
 */
export async function restore(
  folder: string,
  { id, made }: { id: string; made: Made },
  site: Site & { signal: AbortSignal },
): Promise<Pick<Made, 'gitConfig' | 'output'>> {
  const { cwd, home, signal } = site;
  const names = namesOf(site);
  const roots = { top: cwd, home };
  const copies = scratchFor(site);
  const parts = PARTS.filter((part) => made[part].written.length > 0);
  try {
    await utimes(folder, new Date(), new Date());
    for (const part of parts) {
      await remove(copies[part]);
      await copy(join(folder, part), copies[part], signal);
      const sums = await relocate(copies[part], made[part].rewritten, made.names, names);
      await updateRecords(copies[part], made[part].records, sums);
    }
    if (readResult(folder)?.id !== id) throw new Error('It was removed while it was being copied.');
    signal.throwIfAborted();
    for (const part of parts)
      for (const path of made[part].written) moveIn(join(copies[part], path), roots[part], path);
  } finally {
    for (const part of parts) await remove(copies[part]);
  }
  const renamed = renamer(made.names, names);
  const gitConfig = made.gitConfig.map(([key, value]): [string, string] => [key, renamed(value)]);
  return { gitConfig, output: renamed(made.output) };
}

/** A person's terminal may be running there, so no link on the way is followed. */
function moveIn(from: string, root: string, path: string): void {
  atPath(root, path, (to) => renameSync(from, to));
  if (lstatSync(from, { throwIfNoEntry: false }))
    throw new Error(`Something is in the way of ${path}.`);
}
