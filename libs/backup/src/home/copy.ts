import {
  type BigIntStats,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
} from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../errors.ts';
import { encode, type FileRecord } from '../file/records.ts';
import { escapePath, ROOTS, unescapePath } from './paths.ts';

const PIECE_BYTES = 256 * 1024;
const FOLDER = 'folder';
const AS_BYTES = { encoding: 'buffer' } as const;
/** What an entry that is removed or replaced under the reader gives. */
const VANISHED = ['ENOENT', 'ENOTDIR', 'ELOOP', 'EINVAL'];

/** A running git's lock would stop every git after a restore. */
const isGitLock = (path: string) => /\/\.git\/.*\.lock$/.test(path);

/** git writes an object before the ref to it, so refs are read first, and packs after loose objects. */
const inGitOrder = (a: string, b: string) =>
  Number(a === 'objects') - Number(b === 'objects') || (a < b ? -1 : 1);

const versionOf = ({ ino, size, mtimeNs, ctimeNs }: BigIntStats) =>
  `${ino} ${size} ${mtimeNs} ${ctimeNs}`;

const modeOf = ({ mode }: BigIntStats) => Number(mode) & 0o777;

/** Agents write here, and one could swap a folder for a link to what it may not read. */
const isReachedByNoLink = (file: Buffer) => realpathSync.native(file, AS_BYTES).equals(file);

/** Copies what only `BLOOM_HOME` holds, in rounds that each add what has changed. */
export class HomeCopy {
  /** What this user may not read. */
  readonly unreadable = new Set<string>();
  /** The version of each entry that the backup holds. */
  readonly #copied = new Map<string, string>();
  #seen = new Set<string>();

  constructor(private readonly home: string) {}

  get files(): number {
    return [...this.#copied.values()].filter((version) => version !== FOLDER).length;
  }

  *round(): Generator<FileRecord> {
    this.#seen = new Set();
    this.unreadable.clear();
    for (const root of ROOTS) {
      // The owner may have linked a root to another disk. No link below a root is followed.
      const file = join(this.home, root);
      if (existsSync(file)) yield* this.#visit(root, realpathSync.native(file, AS_BYTES));
    }
    yield* this.#forget((path) => !this.#seen.has(path));
  }

  *#visit(path: string, file: Buffer): Generator<FileRecord> {
    try {
      const stats = lstatSync(file, { bigint: true });
      if (stats.isDirectory()) yield* this.#folder(path, file, stats);
      else if (this.#copied.get(path) === versionOf(stats)) this.#seen.add(path);
      else if (stats.isFile() && !isGitLock(path)) yield* this.#file(path, file);
      else if (stats.isSymbolicLink()) {
        const target = escapePath(readlinkSync(file, AS_BYTES));
        yield* this.#add({ kind: 'link', path, target }, versionOf(stats));
      }
    } catch (error) {
      if (codeOf(error) === 'EACCES') this.unreadable.add(path);
      else if (!VANISHED.includes(codeOf(error))) throw error;
    }
  }

  *#folder(path: string, file: Buffer, stats: BigIntStats): Generator<FileRecord> {
    const names = readdirSync(file, AS_BYTES).map(escapePath).sort(inGitOrder);
    if (this.#copied.get(path) === FOLDER) this.#seen.add(path);
    else yield* this.#add({ kind: 'folder', path, mode: modeOf(stats) }, FOLDER);
    for (const name of names) {
      yield* this.#visit(`${path}/${name}`, Buffer.concat([file, unescapePath(`/${name}`)]));
    }
  }

  *#file(path: string, file: Buffer): Generator<FileRecord> {
    const handle = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(handle, { bigint: true });
      if (!stats.isFile() || !isReachedByNoLink(file)) return;
      const modified = Number(stats.mtimeMs);
      yield* this.#add({ kind: 'file', path, mode: modeOf(stats), modified }, versionOf(stats));
      for (let left = Number(stats.size), read = 1; left > 0 && read > 0; left -= read) {
        const piece = Buffer.allocUnsafe(Math.min(left, PIECE_BYTES));
        read = readSync(handle, piece);
        yield { kind: 'content', data: encode(piece.subarray(0, read)) };
      }
    } finally {
      closeSync(handle);
    }
  }

  *#add(record: FileRecord & { path: string }, version: string): Generator<FileRecord> {
    const { path } = record;
    if (this.#copied.get(path) === FOLDER) yield* this.#forget((it) => it.startsWith(`${path}/`));
    if (this.#copied.delete(path)) yield { kind: 'gone', path };
    this.#copied.set(path, version);
    this.#seen.add(path);
    yield record;
  }

  /** Newest first, and so a folder after all that is in it. */
  *#forget(isGone: (path: string) => boolean): Generator<FileRecord> {
    for (const path of [...this.#copied.keys()].filter(isGone).reverse()) {
      this.#copied.delete(path);
      yield { kind: 'gone', path };
    }
  }
}
