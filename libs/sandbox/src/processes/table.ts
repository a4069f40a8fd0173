import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

export interface ProcessEntry {
  pid: number;
  /** Opaque. It differs between any two processes that have had this pid, across boots too. */
  startedAt: string;
  /** Greater for a process that started later in this boot. */
  order: number;
  parent: number;
  /** The pid of its session's leader or, where the system does not tell, of its group's. */
  leader: number;
  /** 1 where the system does not tell. */
  threads: number;
}

/** The living processes. One that has exited and waits to be reaped is not among them. */
export interface ProcessTable {
  find(pid: number): ProcessEntry | null;
  all(): ProcessEntry[];
  /** Empty where the process is gone or not ours to look at, as is `environmentOf`. */
  commandOf(pid: number): string;
  environmentOf(pid: number): string;
  /** The memory that it holds. On Linux that leaves out mapped files, which the kernel can drop. */
  residentBytes: (entry: ProcessEntry) => number;
  /** The same, with each shared page divided among its users where the system tells. It is slower. */
  proportionalBytes: (entry: ProcessEntry) => number;
}

export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (['ENOENT', 'ESRCH', 'EACCES', 'EPERM'].includes(code)) return '';
    throw error;
  }
}

/** A field such as `RssAnon:  120 kB`, or 0. */
const bytesAt = (text: string, name: string) =>
  Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(text)?.[1] ?? 0) * 1024;

function procTable(): ProcessTable {
  const boot = readProc('sys/kernel/random/boot_id').trim();

  function find(pid: number): ProcessEntry | null {
    const stat = readProc(`${pid}/stat`);
    // The program's name comes before these fields, and may itself hold spaces and brackets.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const [state, parent, , session] = fields;
    const [threads, ticks] = [Number(fields[17]), Number(fields[19])];
    // A process shows as dead once its first thread is, while the others still hold its files.
    if (!stat || state === 'X' || (state === 'Z' && threads <= 1)) return null;
    const startedAt = `${boot}:${ticks}`;
    const leader = Number(session);
    return { pid, startedAt, order: ticks, parent: Number(parent), leader, threads };
  }

  function residentBytes({ pid }: ProcessEntry): number {
    const status = readProc(`${pid}/status`);
    return bytesAt(status, 'RssAnon') + bytesAt(status, 'RssShmem');
  }

  return {
    find,
    all: () => readdirSync('/proc').flatMap((name) => (Number(name) && find(Number(name))) || []),
    commandOf: (pid) => readProc(`${pid}/cmdline`).replaceAll('\0', ' ').trim(),
    environmentOf: (pid) => readProc(`${pid}/environ`),
    residentBytes,
    proportionalBytes(entry) {
      const totals = readProc(`${entry.pid}/smaps_rollup`);
      return totals ? bytesAt(totals, 'Pss') - bytesAt(totals, 'Pss_File') : residentBytes(entry);
    },
  };
}

export function psTable(): ProcessTable {
  function ps(...args: string[]): string {
    const env = { LC_ALL: 'C', TZ: 'UTC' };
    const { stdout, error } = spawnSync('/bin/ps', args, { env, encoding: 'utf8' });
    if (error) throw error;
    return stdout.trim();
  }

  const resident = new WeakMap<ProcessEntry, number>();
  const residentBytes = (entry: ProcessEntry) => resident.get(entry) ?? 0;

  function list(...selection: string[]): ProcessEntry[] {
    const names = ['pid', 'ppid', 'pgid', 'rss', 'stat', 'lstart'];
    const columns = names.flatMap((name) => ['-o', `${name}=`]);
    return ps(...selection, ...columns)
      .split('\n')
      .flatMap((line) => {
        const [pid, parent, group, kilobytes, state, ...time] = line.trim().split(/\s+/);
        if (!state || state.startsWith('Z')) return [];
        const startedAt = time.join(' ');
        const order = Date.parse(`${startedAt} UTC`);
        const entry = {
          pid: Number(pid),
          startedAt,
          order,
          parent: Number(parent),
          leader: Number(group),
          threads: 1,
        };
        resident.set(entry, Number(kilobytes) * 1024);
        return entry;
      });
  }

  const withEnvironment = process.platform === 'darwin' ? '-E' : 'e';
  return {
    find: (pid) => list('-p', String(pid))[0] ?? null,
    all: () => list('-A'),
    commandOf: (pid) => ps('-ww', '-o', 'command=', '-p', String(pid)),
    environmentOf: (pid) => ps(withEnvironment, '-ww', '-o', 'command=', '-p', String(pid)),
    residentBytes,
    proportionalBytes: residentBytes,
  };
}

/** When memory runs out, Linux then kills this process, or one that it starts, before any of Bloom's. */
export function preferToKill(pid: number): void {
  try {
    writeFileSync(`/proc/${pid}/oom_score_adj`, '1000');
  } catch {
    // It is gone, or the system has no such setting.
  }
}

export const processTable = process.platform === 'linux' ? procTable() : psTable();
