import { readFileSync, statSync } from 'node:fs';
import { availableParallelism, release, totalmem } from 'node:os';
import { processTable } from '../processes/table.ts';

/** What the programs of one sandbox may use at once, between them. */
export interface Bounds {
  /** What `/tmp` and `/dev/shm` hold. */
  tmpMb: number;
  /** On Linux each thread counts, since it takes a pid as a process does. */
  processes: number;
  memoryMb: number;
}

export const MB = 2 ** 20;

/** Those that are not given fit the machine, or the container that Bloom runs in. */
export function boundsFrom({ tmpMb, processes, memoryMb }: Partial<Bounds> = {}): Bounds {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return {
    tmpMb: tmpMb ?? 8192,
    // Test runners start a worker for each core, and a browser's has some 150 threads.
    processes: processes ?? Math.max(2048, 256 * availableParallelism()),
    memoryMb: memoryMb ?? Math.floor((memory * 0.75) / MB),
  };
}

/** Each follows "It", and names the variable that changes the limit. */
export const OVERRUNS: Record<keyof Bounds, (limit: number) => string> = {
  tmpMb: (limit) => `went past its limit of ${limit} MB of temporary files (BLOOM_SANDBOX_TMP_MB)`,
  processes: (limit) =>
    `went past its limit of ${limit} processes and threads (BLOOM_SANDBOX_PROCESSES)`,
  memoryMb: (limit) => `went past its limit of ${limit} MB of memory (BLOOM_SANDBOX_MEMORY_MB)`,
};

/**
 * Where the kernel itself refuses. It lies beyond the limit, so that Bloom sees the limit passed and
 * can say so, before a program fails in words of its own.
 */
const hardLimit = (limit: number) => Math.ceil(limit * 1.5);

export const tmpBytes = ({ tmpMb }: Bounds) => hardLimit(tmpMb) * MB;

/** RLIMIT_NPROC for a program under bubblewrap. The kernel does not hold root to it. */
export function threadLimit({ processes }: Bounds, bubblewrap: string): number {
  // Since Linux 5.14 each user namespace has its own count. A setuid bubblewrap makes none.
  const isCountedApart =
    release().localeCompare('5.14', 'en', { numeric: true }) >= 0 &&
    (statSync(bubblewrap).mode & 0o4000) === 0;
  const ofMachine = /\/(\d+)/.exec(readFileSync('/proc/loadavg', 'utf8'))?.[1];
  const limits = readFileSync('/proc/self/limits', 'utf8');
  // No program may raise its limit above Bloom's.
  const blooms = Number(/^Max processes +\S+ +(\d+)/m.exec(limits)?.[1] ?? Infinity);
  return Math.min(hardLimit(processes) + (isCountedApart ? 0 : Number(ofMachine)), blooms);
}

/** RLIMIT_NPROC on macOS, which counts all of the user's processes against it. */
export const processLimit = ({ processes }: Bounds) => hardLimit(processes) + processTable.count();
