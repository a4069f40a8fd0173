import { LRUCache } from 'lru-cache';
import { readCommit } from './ancestry.ts';
import type { Repository } from './repository.ts';

export const SUBMODULE = '160000';
export const FOLDER = '040000';

export interface TreeEntry {
  mode: string;
  id: string;
  path: string;
}

/** `bytes` is its path as git stores it, a character for a byte. Paths that are not UTF-8 may differ only there. */
type Named = TreeEntry & { bytes: string };

/** An entry as it is afterwards. `status` is git's letter, A, D, M or T, for each parent. */
export type TreeChange = Named & { status: string };

/** Trees never change, and one commit shares nearly all of its trees with the next. */
const cacheOfEntries = <Entry>() =>
  new LRUCache<string, readonly Entry[]>({
    maxSize: 300_000,
    sizeCalculation: (entries) => entries.length + 1,
    ttl: 10 * 60_000,
  });
const [folders, listings] = [cacheOfEntries<Named>(), cacheOfEntries<TreeEntry>()];

/** As git reads it: early versions stored modes such as 100664. */
function modeOf(stored: string): string {
  const bits = parseInt(stored, 8);
  const kind = bits >> 12;
  if (kind === 0o10) return bits & 0o100 ? '100755' : '100644';
  return kind === 0o12 ? '120000' : kind === 0o04 ? FOLDER : SUBMODULE;
}

/** What lies directly in the tree with this id. Each `path` is only a name. */
export async function readFolder(repository: Repository, id: string): Promise<readonly Named[]> {
  const known = folders.get(id);
  if (known) return known;
  const { type, content } = (await repository.session.read(id)) ?? {};
  if (type !== 'tree' || !content) throw new Error(`${repository.path} has no tree ${id}`);
  const entries = [];
  // Each is `<mode> <name>`, a NUL, and an id in bytes.
  for (let at = 0; at < content.length;) {
    const [space, nul] = [content.indexOf(' ', at), content.indexOf(0, at)];
    if (space < 0 || nul < space)
      throw new Error(`The tree ${id} in ${repository.path} is damaged`);
    const mode = modeOf(content.toString('latin1', at, space));
    at = nul + 1 + id.length / 2;
    const name = content.subarray(space + 1, nul);
    const named = { path: name.toString(), bytes: name.toString('latin1') };
    entries.push({ mode, id: content.toString('hex', nul + 1, at), ...named });
  }
  folders.set(id, entries);
  return entries;
}

export async function treeOf(repository: Repository, revision: string): Promise<string> {
  const id = await repository.resolve(`${revision}^{tree}`);
  if (id === null) throw new Error(`${repository.path} has no commit or tree ${revision}`);
  return id;
}

async function filesIn(repository: Repository, id: string, prefix: string): Promise<TreeEntry[]> {
  const entries = await readFolder(repository, id);
  const inner = await Promise.all(
    entries
      .filter(({ mode }) => mode === FOLDER)
      .map(({ id, path }) => filesIn(repository, id, `${prefix}${path}/`)),
  );
  let next = 0;
  return entries.flatMap(({ mode, id, path }) =>
    mode === FOLDER ? (inner[next++] ?? []) : { mode, id, path: prefix + path },
  );
}

/** Every file, link and submodule of a commit or a tree, in git's order. */
export async function listTree(
  repository: Repository,
  tree: string,
): Promise<readonly TreeEntry[]> {
  const id = await treeOf(repository, tree);
  const files = listings.get(id) ?? (await filesIn(repository, id, ''));
  listings.set(id, files);
  return files;
}

async function differences(
  repository: Repository,
  trees: (string | undefined)[],
  prefix: string,
): Promise<TreeChange[]> {
  // With the slash, a folder is not taken for the file that had its name, and sorts as in git.
  const byName = async (id: string | undefined) =>
    new Map(
      (id ? await readFolder(repository, id) : []).map((entry) => [
        entry.mode === FOLDER ? `${entry.bytes}/` : entry.bytes,
        entry,
      ]),
    );
  const [before, after] = await Promise.all([byName(trees[0]), byName(trees[1])]);
  const names = [...new Set([...before.keys(), ...after.keys()])]
    .filter((name) => {
      const [old, now] = [before.get(name), after.get(name)];
      return old?.id !== now?.id || old?.mode !== now?.mode;
    })
    .sort();

  const found = names.map(async (name): Promise<TreeChange[]> => {
    const [old, now] = [before.get(name), after.get(name)];
    const bytes = prefix + name;
    if (name.endsWith('/')) return differences(repository, [old?.id, now?.id], bytes);
    const named = { bytes, path: Buffer.from(bytes, 'latin1').toString() };
    if (!now)
      return [{ mode: '000000', id: '0'.repeat(old?.id.length ?? 0), status: 'D', ...named }];
    const status = !old ? 'A' : old.mode.slice(0, 2) === now.mode.slice(0, 2) ? 'M' : 'T';
    return [{ mode: now.mode, id: now.id, status, ...named }];
  });
  return (await Promise.all(found)).flat();
}

/** What differs between two commits or trees. A renamed file is a deletion and an addition. */
export async function listChanges(repository: Repository, from: string | undefined, to: string) {
  const trees = [from && (await treeOf(repository, from)), await treeOf(repository, to)];
  return differences(repository, trees, '');
}

/** What one commit changes. Of a merge, only what differs from all of its parents. */
export async function changesIn(repository: Repository, commit: string): Promise<TreeChange[]> {
  const [first, ...others] = (await readCommit(repository.session, commit))?.parents ?? [];
  let changes = await listChanges(repository, first, commit);
  for (const parent of others) {
    const more = await listChanges(repository, parent, commit);
    const statuses = new Map(more.map(({ bytes, status }) => [bytes, status]));
    changes = changes.flatMap((change) => {
      const status = statuses.get(change.bytes);
      return status ? { ...change, status: change.status + status } : [];
    });
  }
  return changes;
}

/** The size of each of these blobs, in bytes. */
export async function sizesOf(repository: Repository, ids: string[]): Promise<Map<string, number>> {
  const sizes = [...new Set(ids)].map(
    async (id) => [id, (await repository.session.find(id))?.size ?? NaN] as const,
  );
  return new Map(await Promise.all(sizes));
}
