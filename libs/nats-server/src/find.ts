import { delimiter } from 'node:path';
import { isNatsTooOld, OLDEST_NATS } from '@bloom/settings';
import { execa } from 'execa';
import which from 'which';

export interface NatsProgram {
  path: string;
  version: string;
}

export interface Search {
  /** `BLOOM_NATS_SERVER`. When it is set, nothing else is tried. */
  named?: string;
  /** Where Bloom keeps programs that it fetched. */
  cache: string;
  /** The folders to look in before the cache. By default, PATH and the system's own. */
  folders?: string[];
}

/** Debian installs servers in sbin, which an ordinary user's PATH leaves out. */
const SYSTEM_FOLDERS = ['/usr/local/sbin', '/usr/sbin', '/usr/local/bin', '/opt/homebrew/bin'];

/** The first `nats-server` that will do, or null. Throws where the one that is named will not. */
export async function findNatsServer(search: Search): Promise<NatsProgram | null> {
  const { named, cache, folders = [process.env.PATH ?? '', ...SYSTEM_FOLDERS] } = search;
  const path = [...folders, cache].filter(Boolean).join(delimiter);
  const found = await which(named ?? 'nats-server', { path, all: true, nothrow: true });

  let problem = 'is not a program';
  for (const candidate of found ?? []) {
    const version = await versionOf(candidate);
    if (version && !isNatsTooOld(version)) return { path: candidate, version };
    problem = version
      ? `is version ${version}, and can lose acknowledged writes to a power cut`
      : 'does not answer as nats-server does';
  }
  if (!named) return null;
  const remedy = `Name a nats-server of ${OLDEST_NATS} or later, or unset it and Bloom will look for one.`;
  throw new Error(`BLOOM_NATS_SERVER names ${named}, which ${problem}. ${remedy}`);
}

async function versionOf(path: string): Promise<string | undefined> {
  const { stdout } = await execa(path, ['-v'], { reject: false, timeout: 30_000, stdin: 'ignore' });
  return /nats-server: v?(\d+\.\d+\.\d+)/.exec(stdout)?.[1];
}
