import { delimiter } from 'node:path';
import { execa } from 'execa';
import which from 'which';

type Version = readonly [major: number, minor: number, patch: number];

export interface NatsProgram {
  path: string;
  version: Version;
}

export interface Search {
  /** `BLOOM_NATS_SERVER`. When it is set, nothing else is tried. */
  named?: string;
  /** Where Bloom keeps programs that it fetched. */
  cache: string;
  /** The folders to look in before the cache. By default, PATH and the system's own. */
  folders?: string[];
}

const OLDEST: Version = [2, 9, 10];
/** Debian installs servers in sbin, which an ordinary user's PATH leaves out. */
const SYSTEM_FOLDERS = ['/usr/local/sbin', '/usr/sbin', '/usr/local/bin', '/opt/homebrew/bin'];

const atLeast = ([a, b, c]: Version, [x, y, z]: Version) => (a - x || b - y || c - z) >= 0;

export const describeVersion = ({ version }: NatsProgram) => version.join('.');

/** An older server acknowledges a write before it is on the disk, and cannot be told otherwise. */
export const syncsEveryWrite = ({ version }: NatsProgram) => atLeast(version, [2, 10, 0]);

/** The first `nats-server` that will do, or null. Throws where the only ones found will not. */
export async function findNatsServer(search: Search): Promise<NatsProgram | null> {
  const { named, cache, folders = [process.env.PATH ?? '', ...SYSTEM_FOLDERS] } = search;
  const path = [...folders, cache].filter(Boolean).join(delimiter);
  const found = await which(named ?? 'nats-server', { path, all: true, nothrow: true });
  if (named && !found) {
    throw new Error(`BLOOM_NATS_SERVER names ${named}, which is not a program. Mend or unset it.`);
  }

  let firstProblem: Error | undefined;
  for (const candidate of found ?? []) {
    try {
      return await inspect(candidate);
    } catch (error) {
      firstProblem ??= error as Error;
    }
  }
  if (firstProblem) throw firstProblem;
  return null;
}

async function inspect(path: string): Promise<NatsProgram> {
  const { stdout } = await execa(path, ['-v'], { reject: false, timeout: 30_000, stdin: 'ignore' });
  const match = /nats-server: v?(\d+)\.(\d+)\.(\d+)/.exec(stdout);
  const remedy = `Set BLOOM_NATS_SERVER to a nats-server of ${OLDEST.join('.')} or later.`;
  if (!match) throw new Error(`${path} does not answer as nats-server does. ${remedy}`);
  const program = {
    path,
    version: [Number(match[1]), Number(match[2]), Number(match[3])] as const,
  };
  if (atLeast(program.version, OLDEST)) return program;
  throw new Error(`${path} is version ${describeVersion(program)}, which is too old. ${remedy}`);
}
