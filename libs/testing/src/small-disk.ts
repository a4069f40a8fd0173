import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

const MB = 2 ** 20;

/** bubblewrap's arguments for a program that sees a tmpfs of its own at `folder`. */
export const onSmallDisk = (folder, megabytes) => [
  ...['--dev-bind', '/', '/', '--size', String(megabytes * MB), '--tmpfs', folder],
];

/** That tmpfs, as seen from outside through a process that has it. */
export function diskOf(pid, folder) {
  const path = join(`/proc/${pid}/root`, folder);
  const ballast = join(path, 'ballast');
  const free = () => rmSync(ballast, { force: true });
  function fill(megabytesLeft = 0) {
    free();
    const { bavail, bsize, blocks } = statfsSync(path);
    if (blocks * bsize > 512 * MB) throw new Error(`${path} is not a small disk`);
    try {
      writeFileSync(ballast, Buffer.alloc(bavail * bsize - megabytesLeft * MB));
    } catch (error) {
      // Someone else wrote meanwhile.
      if (error.code !== 'ENOSPC') throw error;
    }
  }
  const freeBytes = () => statfsSync(path).bavail * statfsSync(path).bsize;
  return { path, fill, free, freeBytes };
}

/** A tmpfs that lasts as long as the test. */
export async function smallDisk(bubblewrap, folder, megabytes) {
  const holder = spawn(bubblewrap, [...onSmallDisk(folder, megabytes), 'sh', '-c', 'echo $$; cat']);
  onTestFinished(() => void holder.stdin.end());
  const [pid] = await once(holder.stdout, 'data');
  return diskOf(Number(pid), folder);
}
