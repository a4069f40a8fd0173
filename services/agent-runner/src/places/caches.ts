// Where the package caches lie, and which of them a workspace or a checkout still relies on.
import { existsSync, mkdirSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { token } from '@bloom/contracts';
import { pathsIn } from '@bloom/sandbox';
import { z } from 'zod';
import { readRecord, writeRecord } from './records.ts';

const USE_FILE = 'cache.json';

/** Caches hold programs and settings too, so what an agent puts in one must not reach verify. */
const SETS = ['agents', 'verify'] as const;

const Use = z.object({ cache: z.string(), cwd: z.string() });

/** Gives a repo's set of caches, and notes that this place relies on it for as long as `cwd` exists. */
export function useCache(
  caches: string,
  repo: string,
  set: (typeof SETS)[number],
  { cwd, home }: { cwd: string; home: string },
) {
  const cache = join(caches, token(repo), set);
  for (const folder of [cache, dirname(home)]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeRecord(join(dirname(home), USE_FILE), { cache, cwd });
  utimesSync(cache, new Date(), new Date());
  return cache;
}

export const allCaches = (caches: string) =>
  pathsIn(caches).flatMap((repo) => SETS.map((set) => join(repo, set)));

/** An archived workspace keeps its records, and no longer needs a cache. */
export function cachesInUse(places: string): Set<string> {
  const uses = pathsIn(places).map((place) => readRecord(join(place, USE_FILE), Use));
  return new Set(uses.flatMap((use) => (use && existsSync(use.cwd) ? use.cache : [])));
}

/** Where the results of `setup` that were made with a set of caches are kept. No sandbox shows it. */
export const resultsBeside = (cache: string) => `${cache}-setups`;
