// Installs the dependencies if they are missing or out of date. It runs before any are there.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Bloom needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

const root = new URL('..', import.meta.url);
const packagesIn = (file) => (existsSync(file) ? JSON.parse(readFileSync(file)).packages : {});

// npm keeps its own record of what it installed. Optional packages may be for other platforms.
const installed = packagesIn(new URL('node_modules/.package-lock.json', root));
const outdated = Object.entries(packagesIn(new URL('package-lock.json', root))).some(
  ([path, { version, optional }]) => path && !optional && installed[path]?.version !== version,
);

if (outdated) {
  console.error('Installing dependencies.');
  // Some packages name a later Node than they need, and npm's warnings would fill the screen.
  const quietly = ['--no-audit', '--no-fund', '--loglevel=error'];
  const { status } = spawnSync('npm', ['ci', '--include=dev', ...quietly], {
    cwd: fileURLToPath(root),
    stdio: ['ignore', 2, 2],
  });
  process.exit(status ?? 1);
}
