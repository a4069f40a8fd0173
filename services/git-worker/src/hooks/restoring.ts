// Work is judged by its target's hooks. So whatever it has changed of them is put back for the run.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { writeBlob } from '../repository/commits.ts';
import type { Repository } from '../repository/repository.ts';
import type { TreeEntry } from '../repository/trees.ts';
import type { Files, Manifest } from './files.ts';
import { type Hook, LEFTHOOK_FILE } from './find-hooks.ts';

/** The settings of hook managers, lint-staged and message linters. A monorepo has them anywhere. */
const SETTINGS_FILE =
  /(^|\/)(\.(husky|lefthook|lefthook-local)\/.+|\.(lintstaged|commitlint|husky|nano-staged)(rc)?(\.\w+)?|(lint-staged|commitlint|husky)\.config\.\w+|\.pre-commit-config\.ya?ml|\.?simple-git-hooks\.\w+|\.gitlint)$/;
const SETTINGS_KEYS = ['lint-staged', 'nano-staged', 'commitlint', 'husky', 'simple-git-hooks'];

/** A word after one of these is run or read as settings. Another may be a file to check. */
const BEFORE_A_SCRIPT =
  /^((ba|z)?sh|\.|source|node|tsx|bun|python3?|ruby|perl|exec|if|then|else|do|--config|-c)$/;
/** A change to the code rightly changes its tests too. */
const TEST = /(^|[/._-])(tests?|specs?)([/._-]|$)/;

const WORD = /[\w@./-]+(:[\w:-]+)?/g;
const WORD_BEFORE = /(-*[\w.][\w.-]*)["']?[ =]+["']?\$?$/;

const isManifest = (path: string) => posix.basename(path) === 'package.json';
const isSettings = (path: string) => SETTINGS_FILE.test(path) || LEFTHOOK_FILE.test(path);

/** A file as it is to be for the run. Null takes it away. */
export type Restored = Map<string, TreeEntry | null>;

export async function restoreHooks(
  repository: Repository,
  hooks: Hook[],
  { target, work }: { target: Files; work: Files },
): Promise<Restored> {
  const { files, words } = await followHooks(hooks, target);
  // Helpers lie beside a hook in a folder of hooks, but not in one such as `scripts`.
  const folders = hooks
    .flatMap(({ file }) => (file ? `${posix.dirname(file)}/` : []))
    .filter((folder) => /hook|husky/i.test(folder));

  const restored: Restored = new Map();
  for (const path of new Set([...target.entries.keys(), ...work.entries.keys()])) {
    const [before, after] = [target.entries.get(path), work.entries.get(path)];
    if (before?.id === after?.id && before?.mode === after?.mode) continue;
    if (files.has(path) || isSettings(path) || folders.some((top) => path.startsWith(top))) {
      restored.set(path, before ?? null);
    } else if (isManifest(path)) {
      const [old, changed] = [(await target.manifest(path)) ?? {}, await work.manifest(path)];
      const mended = restoreManifest(old, changed ?? {}, words);
      if (isDeepStrictEqual(mended, changed ?? {})) continue;
      // A package that the work removes takes its settings with it.
      if (!after && path !== 'package.json') continue;
      const id = await writeBlob(repository, `${JSON.stringify(mended, null, 2)}\n`);
      restored.set(path, { mode: '100644', id, path });
    }
  }
  return restored;
}

/** The target's scripts that the hooks run, however indirectly, and every word on the way. */
async function followHooks(hooks: Hook[], target: Files) {
  const manifest = (await target.manifest('package.json')) ?? {};
  const scripts = new Map(Object.entries(manifest.scripts ?? {}));
  const texts = [
    ...hooks.map(({ text }) => text),
    ...SETTINGS_KEYS.map((key) => JSON.stringify(manifest[key] ?? '')),
  ];
  for (const path of target.entries.keys()) {
    if (isSettings(path) && !path.startsWith('.husky/')) texts.push(await target.text(path));
  }

  const files = new Set(hooks.flatMap(({ file }) => file ?? []));
  const words = new Set<string>();
  // The loop goes on to the texts that it adds.
  for (const text of texts) {
    for (const { 0: word, index } of text.matchAll(WORD)) {
      const script = scripts.get(word);
      if (script !== undefined && !words.has(word)) texts.push(script);
      words.add(word);

      // Whatever led to the file, as in `$(dirname "$0")/../scripts/check`, is taken for the top.
      const path = word.replace(/^([\w-]*\/)??(\.*\/)+/, '');
      const entry = target.entries.get(path) ?? target.entries.get(path.replace(/^\w+\//, ''));
      const lead = text.slice(Math.max(0, index - 40), index);
      const before = WORD_BEFORE.exec(lead)?.[1];
      const isRun = before === undefined ? entry?.mode === '100755' : BEFORE_A_SCRIPT.test(before);
      if (!entry || !isRun || files.has(entry.path) || TEST.test(entry.path)) continue;
      files.add(entry.path);
      texts.push(await target.text(entry.path));
    }
  }
  return { files, words };
}

/** The work's dependencies stay, as its code needs them. */
function restoreManifest(old: Manifest, changed: Manifest, words: Set<string>): Manifest {
  const isUsed = ([name]: [string, string]) =>
    words.has(name) || words.has(name.replace(/^(pre|post)/, ''));
  const used = Object.entries(old.scripts ?? {}).filter(isUsed);
  return Object.fromEntries([
    ...Object.entries(changed).filter(([key]) => key in old || !SETTINGS_KEYS.includes(key)),
    ...SETTINGS_KEYS.flatMap((key) => (key in old ? [[key, old[key]]] : [])),
    ...(used.length > 0 ? [['scripts', { ...changed.scripts, ...Object.fromEntries(used) }]] : []),
  ]) as Manifest;
}
