// Work is judged by its target's hooks. So whatever it has changed of them is put back for the run.
import { posix } from 'node:path';
import type { Repository } from '../repository/repository.ts';
import { followCalls } from '../restoring/calls.ts';
import { type Files, isManifest } from '../restoring/files.ts';
import { type Restored, restoreManifest, type Sides } from '../restoring/restore.ts';
import { type Hook, LEFTHOOK_FILE } from './find-hooks.ts';

/** The settings of hook managers, lint-staged and message linters. A monorepo has them anywhere. */
const SETTINGS_FILE =
  /(^|\/)(\.(husky|lefthook|lefthook-local)\/.+|\.(lintstaged|commitlint|husky|nano-staged)(rc)?(\.\w+)?|(lint-staged|commitlint|husky)\.config\.\w+|\.pre-commit-config\.ya?ml|\.?simple-git-hooks\.\w+|\.gitlint)$/;
const SETTINGS_KEYS = ['lint-staged', 'nano-staged', 'commitlint', 'husky', 'simple-git-hooks'];

/** A change to the code rightly changes its tests too. The gate looks into those edits. */
const TEST = /(^|[/._-])(tests?|specs?)([/._-]|$)/;

const isSettings = (path: string) => SETTINGS_FILE.test(path) || LEFTHOOK_FILE.test(path);

export async function restoreHooks(
  repository: Repository,
  hooks: Hook[],
  sides: Sides,
): Promise<Restored> {
  const { target, work } = sides;
  const { files, names } = await followHooks(hooks, target);
  const own = hooks.flatMap(({ file }) => file ?? []);
  // Helpers lie beside a hook in a folder of hooks, but not in one such as `scripts`.
  const folders = own
    .map((file) => `${posix.dirname(file)}/`)
    .filter((top) => /hook|husky/i.test(top));
  const isHooks = (path: string) =>
    own.includes(path) || files.has(path) || folders.some((top) => path.startsWith(top));

  const restored: Restored = new Map();
  for (const path of target.differFrom(work)) {
    if (isHooks(path) || isSettings(path)) restored.set(path, target.entries.get(path) ?? null);
    else if (isManifest(path)) {
      const entry = await restoreManifest(repository, path, sides, { names, keys: SETTINGS_KEYS });
      if (entry) restored.set(path, entry);
    }
  }
  return restored;
}

async function followHooks(hooks: Hook[], target: Files) {
  const manifest = (await target.manifest('package.json')) ?? {};
  const texts = [
    ...hooks.map(({ text }) => text),
    ...SETTINGS_KEYS.map((key) => JSON.stringify(manifest[key] ?? '')),
  ];
  for (const path of target.entries.keys()) {
    if (isSettings(path) && !path.startsWith('.husky/')) texts.push(await target.text(path));
  }
  const callers = texts.map((text) => ({ text }));
  return followCalls(target, callers, { isScript: ({ path }) => !TEST.test(path) });
}
