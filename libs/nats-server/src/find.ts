import { delimiter } from 'node:path';
import {
  byHand,
  canUnpack,
  findProgram,
  type FoundProgram,
  type Needed,
  type Obtaining,
  obtainProgram,
  versionOf,
} from '@bloom/programs';
import { isNatsTooOld, OLDEST_NATS } from '@bloom/settings';
import which from 'which';

export type NatsProgram = FoundProgram;

export interface Search {
  /** `BLOOM_NATS_SERVER`. When it is set, nothing else is tried. */
  named?: string;
  /** Where Bloom keeps programs that it fetched. */
  cache: string;
  /** The folders to look in before the cache. By default, PATH and the system's own. */
  folders?: string[];
}

const NATS_SERVER: Needed = {
  name: 'nats-server',
  file: 'nats-server',
  oldest: OLDEST_NATS,
  version: { flag: '-v', pattern: /nats-server: v?(\d+\.\d+\.\d+)/ },
  // Debian 12's is 2.9, and Debian 13's needs only the C library.
  isFromNewerDebian: true,
  commands: {
    brew: 'brew install nats-server',
    apk: 'sudo apk add nats-server',
    pacman: 'sudo pacman -S nats-server',
    micromamba: 'micromamba install -c conda-forge nats-server',
    conda: 'conda install -c conda-forge nats-server',
    go: 'go install github.com/nats-io/nats-server/v2@latest',
  },
  otherwise: 'Download it from https://nats.io/download, and set BLOOM_NATS_SERVER to its path.',
};

/** Debian installs servers in sbin, which an ordinary user's PATH leaves out. */
const SYSTEM_FOLDERS = ['/usr/local/sbin', '/usr/sbin', '/usr/local/bin', '/opt/homebrew/bin'];

const foldersOf = ({ folders }: Search) => folders ?? [process.env.PATH ?? '', ...SYSTEM_FOLDERS];

/** The first `nats-server` that will do, or null. Throws where the one that is named will not. */
export function findNatsServer(search: Search): Promise<NatsProgram | null> {
  if (search.named) return requireNamed(search.named, search);
  return findProgram(NATS_SERVER, { ...search, folders: foldersOf(search) });
}

/** Finds `nats-server`, or gets it. Otherwise throws, naming the one command to run. */
export function obtainNatsServer(options: Search & Obtaining): Promise<NatsProgram> {
  if (options.named) return requireNamed(options.named, options);
  return obtainProgram(NATS_SERVER, { ...options, folders: foldersOf(options) });
}

/** What is to be done on this machine when it has no `nats-server` that will do, and whether Bloom does it. */
export function howToInstall(): { automatic: boolean; text: string } {
  const automatic = canUnpack();
  const text = automatic ? 'Bloom unpacks one with apt when it next starts.' : byHand(NATS_SERVER);
  return { automatic, text };
}

async function requireNamed(named: string, search: Search): Promise<NatsProgram> {
  const path = [...foldersOf(search), search.cache].filter(Boolean).join(delimiter);
  let problem = 'is not a program';
  for (const candidate of (await which(named, { path, all: true, nothrow: true })) ?? []) {
    const version = await versionOf(NATS_SERVER, candidate);
    if (version && !isNatsTooOld(version)) return { path: candidate, version };
    problem = version
      ? `is version ${version}, and can lose acknowledged writes to a power cut`
      : 'does not answer as nats-server does';
  }
  const remedy = `Name a nats-server of ${OLDEST_NATS} or later, or unset it and Bloom will look for one.`;
  throw new Error(`BLOOM_NATS_SERVER names ${named}, which ${problem}. ${remedy}`);
}
