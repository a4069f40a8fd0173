import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { execa } from 'execa';
import { makeFolder, removeFolder } from '../../libs/testing/src/scratch.ts';
import { onSmallDisk } from '../../libs/testing/src/small-disk.ts';

const DISK_MEGABYTES = 500;
/** The same in the source and in its bundle, which lie equally deep. */
const INSIDE = fileURLToPath(new URL('../../tests/chaos/inside.ts', import.meta.url));

/**
 * Runs chaos in a process of its own, and gives its report. A run that fills its disk gets a tmpfs
 * from bubblewrap, which only that process and its children see. `buildFolder` is in `.build`.
 */
export async function launchChaos({ buildFolder, signal, tell, ...options }) {
  const folder = makeFolder();
  const disk = join(folder, 'disk');
  mkdirSync(disk);
  const outfile = join(buildFolder, 'chaos-inside.js');
  const target = { packages: 'external', platform: 'node', format: 'esm' } as const;
  await build({ entryPoints: [INSIDE], bundle: true, outfile, ...target });

  const [program, ...args] = [
    ...(options.fills > 0 ? ['bwrap', ...onSmallDisk(disk, DISK_MEGABYTES)] : []),
    ...[process.execPath, outfile, JSON.stringify({ ...options, folder, disk })],
  ];
  // Out of the reach of Ctrl-C. It stops in good order when its stdin closes.
  const inside = execa(program, args, { detached: true });
  signal.addEventListener('abort', () => inside.stdin.end());
  for await (const line of inside.iterable({ from: 'stderr' })) tell(line);
  const report = JSON.parse((await inside).stdout);
  if (report.passed) removeFolder(folder);
  return report;
}
