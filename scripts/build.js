// Bundles Bloom into dist/, or into the folder given.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { writeDashboard } from './dashboard.js';
import { writeLicences } from './licences.js';
import { writePgliteSeed } from './pglite-seed.js';
import { addQuickCommands } from './quick-commands/bundles.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = resolve(root, process.argv[2] ?? 'dist');
const { version, dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/**
 * The servers' other dependencies stay outside. These come as hundreds of small modules, which are
 * slow to load, and no library outside shares their classes.
 */
const INSIDE = [
  '@marcbachmann/cel-js',
  '@nats-io/jetstream',
  '@nats-io/kv',
  '@nats-io/obj',
  '@nats-io/transport-node',
  '@xmldom/xmldom',
  'execa',
  'kysely',
  'mdast-util-from-markdown',
];

/** What is inside and was written as CommonJS asks for Node's modules with `require`. */
const REQUIRE = `import { createRequire as $createRequire } from 'node:module';
const require = $createRequire(import.meta.url);`;

rmSync(outdir, { recursive: true, force: true });

const options = {
  absWorkingDir: root,
  entryPoints: {
    main: 'services/cli/src/main.ts',
    'agent-runner': 'services/agent-runner/src/index.ts',
    'git-launcher': 'libs/git/src/launcher-main.ts',
    'pglite-worker': 'services/projection/src/pglite-worker.ts',
  },
  outdir,
  // Flat, so that every chunk finds `./assets` beside it, as the source does.
  chunkNames: '[name]-[hash]',
  bundle: true,
  splitting: true,
  metafile: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  define: { BLOOM_VERSION: JSON.stringify(version) },
  logLevel: 'warning',
};
const main = await build({
  ...options,
  external: Object.keys(dependencies).filter((name) => !INSIDE.includes(name)),
  banner: { js: REQUIRE },
}).catch(() => process.exit(1));
const [quick] = await Promise.all([
  addQuickCommands(options),
  writePgliteSeed(outdir),
  writeDashboard(outdir),
]);
writeLicences(root, outdir, [main.metafile, ...quick]);

for (const group of ['libs', 'services']) {
  for (const project of readdirSync(join(root, group))) {
    const assets = join(root, group, project, 'src/assets');
    if (!existsSync(assets)) continue;
    // Two projects with an asset of one name would silently share it.
    cpSync(assets, join(outdir, 'assets'), { recursive: true, force: false, errorOnExist: true });
  }
}
