import { execFile, spawnSync } from 'node:child_process';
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
  find(pid: number): Promise<ProcessEntry | null>;
  /** It blocks, so it is for a lock or a record, and not for what every command does. */
  findNow(pid: number): ProcessEntry | null;
  /** `environmentOf` answers only for entries that were listed `withEnvironments`. */
  all(options?: { withEnvironments: boolean }): Promise<ProcessEntry[]>;
  /** How many there were at the last listing. */
  count(): number;
  /** Their command lines. One is empty where the process is gone or not ours, as is `environmentOf`. */
  commandsOf(pids: number[]): Promise<string[]>;
  environmentOf(entry: ProcessEntry): string;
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

  const list = () =>
    readdirSync('/proc').flatMap((name) => (Number(name) && find(Number(name))) || []);
  const commandOf = (pid: number) => readProc(`${pid}/cmdline`).replaceAll('\0', ' ').trim();
  const promised = <T>(read: () => T) => new Promise<T>((resolve) => resolve(read()));

  return {
    find: (pid) => promised(() => find(pid)),
    findNow: find,
    all: () => promised(list),
    count: () => list().length,
    commandsOf: (pids) => promised(() => pids.map(commandOf)),
    environmentOf: ({ pid }) => readProc(`${pid}/environ`),
    residentBytes,
    proportionalBytes(entry) {
      const totals = readProc(`${entry.pid}/smaps_rollup`);
      return totals ? bytesAt(totals, 'Pss') - bytesAt(totals, 'Pss_File') : residentBytes(entry);
    },
  };
}

const PS = '/bin/ps';
const PS_OPTIONS = {
  env: { LC_ALL: 'C', TZ: 'UTC' },
  encoding: 'utf8',
  maxBuffer: Infinity,
} as const;

const columns = (...names: string[]) => names.flatMap((name) => ['-o', `${name}=`]);
const COLUMNS = columns('pid', 'ppid', 'pgid', 'rss', 'stat', 'lstart');
/** A start time has five words, as in `Sat Jan  2 11:01:49 2027`. */
const ROW = /^ *(\d+) +(\d+) +(\d+) +(\d+) +(\S+) +((?:\S+ +){4}\d+)(.*)$/gm;

function ps(...args: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(PS, args, PS_OPTIONS, (error, stdout) => {
      // It exits 1 when none of the processes that it was asked for exists.
      if (error && !(error.code === 1 && args.includes('-p')))
        reject(new Error('Could not list the processes.', { cause: error }));
      else resolve(stdout);
    });
  });
}

function psNow(...args: string[]): string {
  const { stdout, error } = spawnSync(PS, args, PS_OPTIONS);
  if (error) throw error;
  return stdout;
}

/** Each question is one run of `ps`, however many processes it is about. */
export function psTable(): ProcessTable {
  const details = new WeakMap<ProcessEntry, { bytes: number; environment: string }>();
  const residentBytes = (entry: ProcessEntry) => details.get(entry)?.bytes ?? 0;
  let count: number | undefined;

  const read = (listing: string): ProcessEntry[] =>
    [...listing.matchAll(ROW)].flatMap((row) => {
      const [, pid, parent, group, kilobytes, state = '', time = '', environment = ''] = row;
      if (state.startsWith('Z')) return [];
      const startedAt = time.replace(/ +/g, ' ');
      const entry = {
        pid: Number(pid),
        startedAt,
        order: Date.parse(`${startedAt} UTC`),
        parent: Number(parent),
        leader: Number(group),
        threads: 1,
      };
      details.set(entry, { bytes: Number(kilobytes) * 1024, environment });
      return entry;
    });

  // `ps` prints an environment only after the command line.
  const environments = [process.platform === 'darwin' ? '-E' : 'e', '-ww', ...columns('command')];
  return {
    find: async (pid) => read(await ps('-p', String(pid), ...COLUMNS))[0] ?? null,
    findNow: (pid) => read(psNow('-p', String(pid), ...COLUMNS))[0] ?? null,
    async all(options) {
      const all = read(
        await ps('-A', ...COLUMNS, ...(options?.withEnvironments ? environments : [])),
      );
      count = all.length;
      return all;
    },
    count: () => (count ??= read(psNow('-A', ...COLUMNS)).length),
    async commandsOf(pids) {
      if (pids.length === 0) return [];
      const listing = await ps('-ww', '-p', pids.join(','), ...columns('pid', 'command'));
      const rows = [...listing.matchAll(/^ *(\d+) +(.*)$/gm)];
      const lines = new Map(rows.map(([, pid, line]) => [Number(pid), line?.trim()]));
      return pids.map((pid) => lines.get(pid) ?? '');
    },
    environmentOf: (entry) => details.get(entry)?.environment ?? '',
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
