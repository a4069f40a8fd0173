import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { identify, isRunning } from '@bloom/sandbox';

/**
 * Takes `folder`, or throws if a living process has it; gives the function that lets it go.
 * Each taker signs in before it looks for others, so two can both fail but never both succeed.
 * A dead holder is known at once, where a lease would keep every restart waiting.
 */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const holders = join(folder, 'holders');
  const self = identify(process.pid);
  const name = `${process.pid}@${encodeURIComponent(self?.startedAt ?? '')}`;
  const inUse = (pid: number) =>
    new Error(`Process ${pid} is using ${folder}. Replicas of projection need BLOOM_DATABASE_URL.`);

  await mkdir(holders, { recursive: true, mode: 0o700 });
  await writeFile(join(holders, name), '', { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EEXIST' ? inUse(process.pid) : error;
  });
  const release = () => rm(join(holders, name), { force: true });

  for (const other of await readdir(holders)) {
    const [, pid, startedAt] = /^(\d+)@(.*)$/.exec(other) ?? [];
    if (other === name || !pid || !startedAt) continue;
    if (isRunning({ pid: Number(pid), startedAt: decodeURIComponent(startedAt) })) {
      await release();
      throw inUse(Number(pid));
    }
    await rm(join(holders, other), { force: true });
  }
  return release;
}
