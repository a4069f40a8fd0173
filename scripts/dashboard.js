// The dashboard's files, built by Vite once for each state of its source and of the dependencies.
import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const source = here('../services/dashboard');

function hashOfInputs() {
  const files = readdirSync(source, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/\.(test|d)\.ts$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
  const hash = createHash('sha256');
  for (const file of [...files.sort(), here('dashboard.js'), here('../package-lock.json')]) {
    hash.update(`${relative(source, file)}\0`).update(readFileSync(file));
  }
  return hash.digest('hex').slice(0, 12);
}

async function bundle(outDir) {
  // Vite would follow a test run's NODE_ENV, and bundle React's development build.
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  await build({ root: source, configLoader: 'native', build: { outDir, emptyOutDir: true } });
  // Vite credits the code that it bundles, but not the font.
  cpSync(
    here('../node_modules/@fontsource-variable/inter/LICENSE'),
    join(outDir, 'font-licence.txt'),
  );
  for (const name of readdirSync(outDir).filter((file) => /\.(js|css)$/.test(file))) {
    writeFileSync(join(outDir, `${name}.gz`), gzipSync(readFileSync(join(outDir, name))));
  }
}

export async function writeDashboard(outdir) {
  const cached = here(`../.build/dashboard/${hashOfInputs()}`);
  if (!existsSync(cached)) {
    const draft = `${cached}.${process.pid}`;
    await bundle(draft);
    try {
      renameSync(draft, cached);
    } catch (error) {
      // Another build got there first.
      if (!existsSync(cached)) throw error;
      rmSync(draft, { recursive: true });
    }
  }
  cpSync(cached, join(outdir, 'assets/dashboard'), { recursive: true });
}
