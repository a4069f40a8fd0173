// Bundles Bloom's own code into dist/, or into the folder given. Dependencies stay outside.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { writeDashboard } from './dashboard.js';
import { writePgliteSeed } from './pglite-seed.js';
import { addQuickCommands } from './quick-commands/bundles.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = resolve(root, process.argv[2] ?? 'dist');
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

rmSync(outdir, { recursive: true, force: true });

const options = {
  absWorkingDir: root,
  entryPoints: {
    main: 'services/cli/src/main.ts',
    'agent-runner': 'services/agent-runner/src/index.ts',
    'pglite-worker': 'services/projection/src/pglite-worker.ts',
  },
  outdir,
  // Flat, so that every chunk finds `./assets` beside it, as the source does.
  chunkNames: '[name]-[hash]',
  bundle: true,
  splitting: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  define: { BLOOM_VERSION: JSON.stringify(version) },
  logLevel: 'warning',
};
await build(options).catch(() => process.exit(1));
await Promise.all([addQuickCommands(options), writePgliteSeed(outdir), writeDashboard(outdir)]);

for (const group of ['libs', 'services']) {
  for (const project of readdirSync(join(root, group))) {
    const assets = join(root, group, project, 'src/assets');
    if (!existsSync(assets)) continue;
    // Two projects with an asset of one name would silently share it.
    cpSync(assets, join(outdir, 'assets'), { recursive: true, force: false, errorOnExist: true });
  }
}
