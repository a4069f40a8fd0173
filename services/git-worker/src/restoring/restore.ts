// Work must not choose what it is judged by. So hooks and tests run on a copy of its tree, in which
// whatever it has changed of them is put back.
import { isDeepStrictEqual } from 'node:util';
import { writeBlob } from '../repository/commits.ts';
import type { Repository } from '../repository/repository.ts';
import { withIndexOf } from '../repository/scratch-index.ts';
import type { TreeEntry } from '../repository/trees.ts';
import type { Files, Manifest } from './files.ts';

/** Each file as it is to be for the run. Null takes it away. */
export type Restored = Map<string, TreeEntry | null>;

export interface Sides {
  target: Files;
  work: Files;
}

/** What `npm init` writes. A repo's first test rightly replaces it. */
const PLACEHOLDER = /no test specified/;

/**
 * The work's `package.json` with the target's scripts of these `names`, and its settings under these
 * `keys`. The work's dependencies stay, as its code needs them. Undefined where nothing differs.
 */
export async function restoreManifest(
  repository: Repository,
  path: string,
  { target, work }: Sides,
  { names, keys }: { names: Set<string>; keys: string[] },
): Promise<TreeEntry | undefined> {
  // A package that the work removes takes its settings with it.
  if (!work.has(path) && path !== 'package.json') return;
  const [old, changed] = [(await target.manifest(path)) ?? {}, (await work.manifest(path)) ?? {}];
  const used = Object.entries(old.scripts ?? {}).filter(
    ([name, text]) => names.has(name) && !PLACEHOLDER.test(text),
  );
  const around = used.flatMap(([name]) => [`pre${name}`, `post${name}`]);
  const own = Object.entries(changed.scripts ?? {}).filter(
    ([name]) => !around.includes(name) || old.scripts?.[name] !== undefined,
  );
  const restored = Object.fromEntries([
    ...Object.entries(changed).filter(([key]) => key in old || !keys.includes(key)),
    ...keys.flatMap((key) => (key in old ? [[key, old[key]]] : [])),
    ...(used.length > 0 ? [['scripts', Object.fromEntries([...own, ...used])]] : []),
  ]) as Manifest;
  if (isDeepStrictEqual(restored, changed)) return;

  // Indented as it was, since the run may check its format.
  const indent = /^[ \t]+(?=")/m.exec(await work.text(path))?.[0] ?? 2;
  const id = await writeBlob(repository, `${JSON.stringify(restored, null, indent)}\n`);
  return { mode: '100644', id, path };
}

export function treeWithRestored(repository: Repository, tree: string, restored: Restored) {
  const removal = `0 ${'0'.repeat(tree.length)}`;
  const input = [...restored]
    .map(([path, entry]) => `${entry ? `${entry.mode} ${entry.id}` : removal}\t${path}\0`)
    .join('');
  return withIndexOf(repository, tree, async (index) => {
    await repository.git(['update-index', '-z', '--index-info'], { ...index, input });
    return repository.git(['write-tree'], index);
  });
}
