// How much a program keeps in its temporary folders.
import type { ChildProcess } from 'node:child_process';
import { closeSync, constants, openSync, statfsSync, statSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import { z } from 'zod';
import { preferToKill } from '../processes/table.ts';
import { MEMORY_FOLDERS } from '../view/mounts.ts';

export interface TmpGauge {
  /** Whether these bytes take memory too. */
  isInMemory: boolean;
  bytes(): number;
  close(): void;
}

const Info = z.object({ 'child-pid': z.int() });
const MOUNT_LOOK_MS = 2;

/** bubblewrap's arguments for `gaugeMounts`. They take two pipes, from `descriptor` on. */
export const gaugeArguments = (descriptor: number) =>
  ['--info-fd', descriptor, '--block-fd', descriptor + 1].map(String);

/**
 * Opens the sandbox's own mounts before its program starts. They then outlast it, so one that fills
 * them and fails at once is still found out. `size` is what each was made with.
 */
export function gaugeMounts(child: ChildProcess, descriptor: number, size: number): TmpGauge {
  const [info, start] = child.stdio.slice(descriptor) as [Readable, Writable & Readable];
  const held: number[] = [];
  let isClosed = false;
  const statsOf = (folder: number) => statfsSync(`/proc/self/fd/${folder}`);

  async function hold() {
    const pid = Info.parse(await json(info))['child-pid'];
    preferToKill(pid);
    const root = `/proc/${pid}/root`;
    const isMounted = () => {
      const dev = statSync(`${root}/dev`, { throwIfNoEntry: false })?.dev;
      return dev !== undefined && dev !== statSync('/dev').dev;
    };
    while (!isClosed && !isMounted()) await delay(MOUNT_LOOK_MS);
    for (const folder of isClosed ? [] : MEMORY_FOLDERS)
      held.push(openSync(root + folder, constants.O_DIRECTORY));
  }

  start.on('error', () => undefined).resume();
  // It fails where bubblewrap has, or the system hides the process. The mounts have their size anyway.
  void hold()
    .catch(() => undefined)
    .then(() => start.end('.'));

  return {
    isInMemory: true,
    bytes: () =>
      held
        .map(statsOf)
        // One of another size is the machine's, which the owner has granted.
        .filter(({ blocks, bsize }) => blocks * bsize === size)
        .reduce((sum, { blocks, bfree, bsize }) => sum + (blocks - bfree) * bsize, 0),
    close() {
      isClosed = true;
      for (const folder of held.splice(0)) closeSync(folder);
    },
  };
}

/** Walking a folder is costly, so each walk is followed by a rest this many times as long. */
const REST = 10;

/** For ordinary folders on a disk. It gives what the latest walk found. */
export function gaugeFolders(folders: readonly string[]): TmpGauge {
  let [bytes, nextAt] = [0, 0];
  async function walk() {
    nextAt = Infinity;
    // It complains of files that go while it looks, and counts the rest.
    const du = await execa('/usr/bin/du', ['-sk', ...folders], { reject: false, stderr: 'ignore' });
    const sizes = [...String(du.stdout).matchAll(/^\d+/gm)];
    bytes = sizes.reduce((sum, [kilobytes]) => sum + Number(kilobytes) * 1024, 0);
    nextAt = performance.now() + du.durationMs * REST;
  }
  return {
    isInMemory: false,
    bytes() {
      if (performance.now() >= nextAt) void walk();
      return bytes;
    },
    close: () => undefined,
  };
}
