import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const TOP_UP_MS = 20;

/** Keeps a small disk full to its last byte while `meanwhile` runs. Says whether a write really failed. */
export async function whileFull(disk, meanwhile: () => Promise<unknown>) {
  const crumbs = join(disk.path, 'crumbs');
  let wasFull = false;
  // Whatever Bloom frees is taken at once, as by a program that goes on writing.
  function topUp() {
    try {
      for (;;) appendFileSync(crumbs, Buffer.alloc(2 ** 16));
    } catch (error) {
      if (error.code !== 'ENOSPC') throw error;
      wasFull = true;
    }
  }

  writeFileSync(crumbs, '');
  disk.fill();
  const topping = setInterval(topUp, TOP_UP_MS);
  try {
    await meanwhile();
  } finally {
    clearInterval(topping);
    rmSync(crumbs);
    disk.free();
  }
  return { wasFull };
}
