import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/** Gives each run a folder of its own to build into, so that runs side by side do not collide. */
export default function setup({ config, provide }) {
  const builds = join(config.root, '.build');
  mkdirSync(builds, { recursive: true });
  const folder = mkdtempSync(join(builds, 'run-'));
  provide('buildFolder', folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
