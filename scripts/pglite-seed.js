// An empty PGlite database as a tarball, which projection unpacks instead of running initdb.
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Puts the seed in `outdir`, beside the worker. It is made once for each release of PGlite. */
export async function writePgliteSeed(outdir) {
  const manifest = readFileSync(here('../node_modules/@electric-sql/pglite/package.json'));
  const release = createHash('sha256').update(manifest).digest('hex').slice(0, 12);
  const cached = here(`../node_modules/.cache/pglite-seed-${release}.tgz`);

  if (!existsSync(cached)) {
    const { PGlite } = await import('@electric-sql/pglite');
    const database = await PGlite.create();
    const tarball = await database.dumpDataDir('gzip');
    await database.close();
    mkdirSync(dirname(cached), { recursive: true });
    // Renamed into place, as two builds may run at once.
    writeFileSync(`${cached}.${process.pid}`, await tarball.bytes());
    renameSync(`${cached}.${process.pid}`, cached);
  }
  copyFileSync(cached, join(outdir, 'pglite-seed.tgz'));
}
