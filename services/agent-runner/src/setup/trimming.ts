// Keeps the results of `setup`, and the package caches beside them, within their bounds.
import { existsSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import type { Running } from '@bloom/event-log';
import { pathsIn } from '@bloom/sandbox';
import { execa } from 'execa';
import { throwAway } from '../places/bin.ts';
import { allCaches, cachesInUse, resultsBeside } from '../places/caches.ts';
import type { Runner } from '../runner.ts';
import { bytesOf, drafts, readResult } from './results.ts';

const TRIM_EVERY_MS = 3600_000;

type Host = Pick<Runner, 'env' | 'folders' | 'places' | 'logger'>;

const lastUsed = (folder: string) => statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const oldestFirst = (folders: string[]) => folders.toSorted((a, b) => lastUsed(a) - lastUsed(b));
const sum = (sizes: number[]) => sizes.reduce((a, b) => a + b, 0);

/** Removes those that are too old or half written, and then the least recently used. */
export async function trimResults({ env, folders }: Host): Promise<void> {
  const all = allCaches(folders.caches).flatMap((cache) => pathsIn(resultsBeside(cache)));
  const results = oldestFirst(all.filter((folder) => !drafts.has(folder))).map((folder) => {
    const result = extname(folder) ? undefined : readResult(folder);
    return { folder, result, bytes: result ? bytesOf(result) : 0 };
  });
  let excess = sum(results.map(({ bytes }) => bytes)) - env.BLOOM_SETUP_CACHE_MB * 2 ** 20;
  for (const { folder, result, bytes } of results) {
    if (result && excess <= 0) continue;
    await throwAway(folder, folders.workspaces);
    excess -= bytes;
  }
}

/** Removes whole sets of caches, since a package manager may not survive the loss of a part. */
export async function trimCaches(
  { env, folders, places, logger }: Host,
  cancelSignal: AbortSignal,
): Promise<void> {
  const caches = [];
  for (const folder of oldestFirst(allCaches(folders.caches).filter((it) => existsSync(it)))) {
    // It fails for a file that goes while it counts, and still gives the rest.
    const { stdout } = await execa('du', ['-sk', folder], { reject: false, cancelSignal });
    if (cancelSignal.aborted) return;
    caches.push({ folder, bytes: (parseInt(stdout) || 0) * 1024 });
  }
  let excess = sum(caches.map(({ bytes }) => bytes)) - env.BLOOM_PACKAGE_CACHE_MB * 2 ** 20;
  for (const { folder, bytes } of caches) {
    if (excess <= 0 || cachesInUse(places.folder).has(folder)) continue;
    // Both are moved away at once, before another job can begin to use them.
    await Promise.all(
      [resultsBeside(folder), folder].map((it) => throwAway(it, folders.workspaces)),
    );
    excess -= bytes;
  }
  const excessMb = Math.ceil(excess / 2 ** 20);
  if (excess > 0)
    logger.warn({ excessMb }, 'Workspaces use more than BLOOM_PACKAGE_CACHE_MB of caches');
}

/** Trims both now, and then every hour. */
export function keepTrimming(host: Host): Running {
  const stopping = new AbortController();
  let round = Promise.resolve();
  function trim(): void {
    round = round
      .then(() => trimResults(host))
      .then(() => trimCaches(host, stopping.signal))
      .catch((err: unknown) => host.logger.error({ err }, 'Could not trim the caches'));
  }
  trim();
  const timer = setInterval(trim, TRIM_EVERY_MS).unref();
  return {
    stop() {
      clearInterval(timer);
      stopping.abort();
      return round;
    },
  };
}
