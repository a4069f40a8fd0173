// Bundles Bloom into dist/, or into the folder given.
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { writeDashboard } from './dashboard.js';
import { writeLicences } from './licences.js';
import { writePgliteSeed } from './pglite-seed.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = resolve(root, process.argv[2] ?? 'dist');
const { version, dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/**
 * Other dependencies stay outside. These come as many small modules, which are slow to load. No
 * library outside shares their classes but Zod's, and Zod knows the schemas of another copy.
 */
const INSIDE = [
  '@marcbachmann/cel-js',
  '@nats-io/jetstream',
  '@nats-io/kv',
  '@nats-io/obj',
  '@nats-io/transport-node',
  '@xmldom/xmldom',
  'commander',
  'diff',
  'execa',
  'fastify-type-provider-zod',
  'kysely',
  'mdast-util-from-markdown',
  'proper-lockfile',
  'yaml',
  'zod',
];
const outside = Object.keys(dependencies).filter((name) => !INSIDE.includes(name));

rmSync(outdir, { recursive: true, force: true });

// Not esbuild, which would have a command load all of each library that it takes one name from.
const { output } = await build({
  cwd: root,
  input: {
    bloom: 'services/cli/src/main.ts',
    'pglite-worker': 'services/projection/src/pglite-worker.ts',
  },
  external: (path) => outside.some((name) => `${path}/`.startsWith(`${name}/`)),
  platform: 'node',
  tsconfig: 'tsconfig.base.json',
  transform: { target: 'node20.19', define: { BLOOM_VERSION: JSON.stringify(version) } },
  // Flat, so that every chunk finds `./assets` beside it, as the source does.
  output: { dir: outdir, chunkFileNames: '[name]-[hash].js', comments: { jsdoc: false } },
});
chmodSync(join(outdir, 'bloom.js'), 0o755);
await Promise.all([writePgliteSeed(outdir), writeDashboard(outdir)]);
writeLicences(outdir, output);

for (const group of ['libs', 'services']) {
  for (const project of readdirSync(join(root, group))) {
    const assets = join(root, group, project, 'src/assets');
    if (!existsSync(assets)) continue;
    // Two projects with an asset of one name would silently share it.
    cpSync(assets, join(outdir, 'assets'), { recursive: true, force: false, errorOnExist: true });
  }
}
