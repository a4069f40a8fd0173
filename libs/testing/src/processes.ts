import { execFileSync } from 'node:child_process';

/** The machine's processes, with their command lines, found without Bloom's own code. */
export function runningProcesses() {
  const options = { encoding: 'utf8', maxBuffer: Infinity } as const;
  const listing = execFileSync('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'command='], options);
  return [...listing.matchAll(/^ *(\d+) (.*)$/gm)].map(([, pid, command]) => ({
    pid: Number(pid),
    command: command.trim(),
  }));
}
