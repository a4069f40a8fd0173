import { delimiter } from 'node:path';
import { execa } from 'execa';
import which from 'which';

/** A program that Bloom needs, and can get for itself. */
export interface Needed {
  /** What people and package managers call it. */
  name: string;
  /** The executable. */
  file: string;
  oldest: string;
  /** The first group of `pattern` is the version, in what the program prints for `flag`. */
  version: { flag: string; pattern: RegExp };
  /** Debian 12's own is too old, and Debian 13's runs there. */
  isFromNewerDebian?: boolean;
  /** The command that installs it, by package manager. The first that the machine has is named. */
  commands: Record<string, string>;
  /** What to do where the machine has none of those. */
  otherwise: string;
}

export interface FoundProgram {
  path: string;
  version: string;
}

export interface Search {
  /** Where Bloom keeps programs that it fetched. */
  cache: string;
  /** The folders to look in before the cache. */
  folders: string[];
}

/** The first that is new enough, or null. */
export async function findProgram(needed: Needed, search: Search): Promise<FoundProgram | null> {
  const path = [...search.folders, search.cache].filter(Boolean).join(delimiter);
  for (const candidate of (await which(needed.file, { path, all: true, nothrow: true })) ?? []) {
    const version = await versionOf(needed, candidate);
    if (version && version.localeCompare(needed.oldest, 'en', { numeric: true }) >= 0) {
      return { path: candidate, version };
    }
  }
  return null;
}

/** Undefined where the file does not answer as that program does. */
export async function versionOf({ version }: Needed, path: string): Promise<string | undefined> {
  const options = { reject: false, timeout: 30_000, stdin: 'ignore' } as const;
  return version.pattern.exec((await execa(path, [version.flag], options)).stdout)?.[1];
}
