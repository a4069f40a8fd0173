import { existsSync, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { identify, isRunning, ProcessIdentity } from '@bloom/sandbox';

// The lock is a folder of numbered links, each naming a process. The highest holds it for as long
// as that process lives, so nothing is ever released and a SIGKILL leaves nothing stuck. Taking it
// means making the next number, which the file system lets only one contender do.

const folderIn = (home: string) => join(home, 'lock');
const hasCode = (error: unknown, code: string) => (error as NodeJS.ErrnoException).code === code;

function numbersIn(folder: string): number[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => /^\d+$/.test(name)).map(Number);
}

function inspect(folder: string) {
  for (;;) {
    const number = Math.max(0, ...numbersIn(folder));
    if (number === 0) return { number, holder: null };
    try {
      const named = ProcessIdentity.parse(JSON.parse(readlinkSync(join(folder, `${number}`))));
      return { number, holder: isRunning(named) ? named : null };
    } catch (error) {
      // A new holder has just tidied it away.
      if (!hasCode(error, 'ENOENT')) throw error;
    }
  }
}

export const lockHolder = (home: string) => inspect(folderIn(home)).holder;

/** Takes the lock until this process ends. Returns null, or else the process that has it. */
export function takeLock(home: string): ProcessIdentity | null {
  const folder = folderIn(home);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const self = JSON.stringify(identify(process.pid));

  for (;;) {
    const { number, holder } = inspect(folder);
    if (holder) return holder;
    try {
      symlinkSync(self, join(folder, `${number + 1}`));
    } catch (error) {
      if (hasCode(error, 'EEXIST')) continue;
      throw error;
    }
    // A contender that stalled can make a number that was tidied away, below the highest.
    const others = numbersIn(folder).filter((other) => other !== number + 1);
    if (others.some((other) => other > number)) continue;
    for (const other of others) rmSync(join(folder, `${other}`), { force: true });
    return null;
  }
}
