import { readdirSync, readlinkSync } from 'node:fs';
import { portsOf } from '../seatbelt/ports.ts';
import { type ProcessEntry, processTable, readProc } from './table.ts';

/** A command with all that it started: the processes of one session. */
export interface RunningCommand {
  /** Its oldest living process, by the number that programs beside it see. */
  pid: number;
  line: string;
  /** The shell that started it has ended, as after `npm test &`. */
  isLeftBehind: boolean;
  /** Whether one of its processes listens on a TCP port. */
  listens: () => Promise<boolean>;
}

export async function commandsAmong(processes: ProcessEntry[]): Promise<RunningCommand[]> {
  const oldestFirst = processes.toSorted((a, b) => a.order - b.order || a.pid - b.pid);
  const firsts = oldestFirst.filter(
    (entry) => oldestFirst.find(({ leader }) => leader === entry.leader) === entry,
  );
  const lines = await processTable.commandsOf(firsts.map(({ pid }) => pid));
  return firsts.map(({ pid, leader }, at) => {
    const pids = processes.filter((it) => it.leader === leader).map((it) => it.pid);
    return {
      pid: Number(/^NSpid:.*\s(\d+)$/m.exec(readProc(`${pid}/status`))?.[1] ?? pid),
      line: lines[at] ?? '',
      isLeftBehind: !pids.includes(leader),
      listens: async () =>
        process.platform === 'linux' ? pids.some(listens) : (await portsOf(pids)).length > 0,
    };
  });
}

/** A row of Linux's table of sockets whose state is 0A, up to its inode. */
const LISTENING = /^ *\d+: \S+ \S+ 0A(?: +\S+){5} +(\d+)/gm;

function listens(pid: number): boolean {
  const table = readProc(`${pid}/net/tcp`) + readProc(`${pid}/net/tcp6`);
  const sockets = [...table.matchAll(LISTENING)].map(([, inode]) => `socket:[${inode}]`);
  const files = `/proc/${pid}/fd`;
  return (unlessGone(() => readdirSync(files)) ?? []).some((name) =>
    sockets.includes(unlessGone(() => readlinkSync(`${files}/${name}`)) ?? ''),
  );
}

function unlessGone<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
