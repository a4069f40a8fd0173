// Writing every file of a large repo, and deleting them again, is most of what a task costs there. So
// the files of a checkout that is done with are kept for the next one.
//
// Nothing that its programs left is trusted. Its `.git` and all that its commit lacks are taken out,
// and it gets back the index that it was cut with, which they could not reach. git then writes again
// each file that has been touched since, as it knows by `ctime`, which no program can set back.
import { randomUUID } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs';
import { readdir, readFile, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { removeFolder } from '../disk.ts';
import { isAttributesFile } from '../repository/attributes.ts';
import { Repository } from '../repository/repository.ts';
import { FOLDER, listChanges, listTree, readFolder, treeOf } from '../repository/trees.ts';

/** Below this, a new checkout costs little more than cleaning an old one. */
export const FEWEST_FILES = 2000;
const MOST_SPARES = 4;
const KEPT_MINUTES = 60;
const MOST_INDEX_BYTES = 200e6;

interface Cut {
  repo: string;
  commit: string;
  index: Buffer;
  /** git looks into any file that is no older than its index, so this must not move. */
  indexedAt: Date;
  /** That of each folder that git made. */
  folderMode: number;
}

function moveEntries(from: string, to: string): void {
  for (const name of readdirSync(from, 'buffer')) {
    const within = (top: string) => Buffer.concat([Buffer.from(`${top}/`), name]);
    renameSync(within(from), within(to));
  }
}

export class Spares {
  readonly #inUse = new LRUCache<string, Cut>({
    maxSize: MOST_INDEX_BYTES,
    sizeCalculation: ({ index }) => index.length,
  });
  /** By folder. */
  readonly #spare = new LRUCache<string, Cut>({
    max: MOST_SPARES,
    ttl: KEPT_MINUTES * 60_000,
    ttlAutopurge: true,
    dispose: (_, folder) => void removeFolder(folder).catch(() => undefined),
  });

  private readonly folder: string;

  constructor(home: string) {
    this.folder = join(home, 'spares');
  }

  /** An earlier process's spares are of no use without their indexes. */
  clear = () => removeFolder(this.folder);

  /** Call it before anything else has run in the checkout. Gives the name that `keep` takes. */
  async note(
    repository: Repository,
    commit: string,
    checkout: string,
  ): Promise<string | undefined> {
    if ((await listTree(repository, commit)).length < FEWEST_FILES) return;
    const file = join(checkout, '.git', 'index');
    const name = randomUUID();
    this.#inUse.set(name, {
      ...{ repo: repository.path, commit, index: await readFile(file) },
      ...{ indexedAt: statSync(file).mtime, folderMode: statSync(join(checkout, '.git')).mode },
    });
    return name;
  }

  /** Takes the files of a checkout that is being deleted. The rest is left beside `checkout`, to go. */
  async keep(name: string, checkout: string): Promise<void> {
    const cut = this.#inUse.get(name);
    if (!cut || !lstatSync(checkout).isDirectory()) return;
    this.#inUse.delete(name);
    const { folderMode, indexedAt } = cut;
    const repository = await Repository.open(cut.repo);
    const aside = (path: Buffer) => renameSync(path, join(dirname(checkout), randomUUID()));

    /** A folder that was touched may have been given attributes, such as an ACL for new files. */
    function renew(folder: string): void {
      const made = join(dirname(checkout), randomUUID());
      mkdirSync(made);
      moveEntries(folder, made);
      aside(Buffer.from(folder));
      renameSync(made, folder);
    }

    async function clean(folder: string, tree: string): Promise<void> {
      const wanted = new Map((await readFolder(repository, tree)).map((it) => [it.bytes, it]));
      for (const found of await readdir(folder, { withFileTypes: true, encoding: 'buffer' })) {
        const path = Buffer.concat([Buffer.from(`${folder}/`), found.name]);
        const { mode, id = '', path: own = '' } = wanted.get(found.name.toString('latin1')) ?? {};
        const stats = mode === FOLDER && !own.includes('\uFFFD') ? lstatSync(path) : undefined;
        if (stats && stats.mode === folderMode) {
          await clean(join(folder, own), id);
          if (stats.ctimeMs >= indexedAt.getTime()) renew(join(folder, own));
        } else if (!(mode?.startsWith('100') && found.isFile())) aside(path);
      }
    }
    await clean(checkout, await treeOf(repository, cut.commit));

    const spare = join(this.folder, name);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    renameSync(checkout, spare);
    this.#spare.set(spare, cut);
  }

  /** Fills an empty folder with a spare's files and index, if there is one. `checkout --force` must follow. */
  async take(repository: Repository, commit: string, folder: string): Promise<void> {
    for (const [spare, cut] of [...this.#spare.entries()]) {
      if (cut.repo !== repository.path) continue;
      // Attributes decide how other files are written, and git would not write those again.
      const changes = await listChanges(repository, cut.commit, commit).catch(() => undefined);
      if (!changes || changes.some(isAttributesFile) || !this.#spare.has(spare)) continue;
      try {
        // Into the new folder, and not in its place, which would keep the old one's mode.
        moveEntries(spare, folder);
      } finally {
        this.#spare.delete(spare);
      }
      const index = join(folder, '.git', 'index');
      mkdirSync(dirname(index));
      await writeFile(index, cut.index);
      await utimes(index, cut.indexedAt, cut.indexedAt);
      return;
    }
  }
}
