import {
  chmodSync,
  closeSync,
  fchmodSync,
  fsyncSync,
  futimesSync,
  lstatSync,
  mkdirSync,
  openSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { decode, type FileRecord } from '../file/records.ts';
import { HomeCheck } from './check.ts';
import { pathIn, ROOTS, unescapePath } from './paths.ts';

/** Unpacks into a new folder. It never replaces an entry, so two names that a disk confuses fail. */
export class HomeLoad {
  /** Again, since the file may have changed since it was checked. */
  readonly #check = new HomeCheck();
  #open?: { handle: number; modified: Date };

  constructor(private readonly folder: string) {
    for (const root of ROOTS)
      mkdirSync(dirname(join(folder, root)), { recursive: true, mode: 0o700 });
  }

  take(record: FileRecord): void {
    this.#check.take(record);
    if (record.kind === 'content') {
      if (this.#open) writeFileSync(this.#open.handle, decode(record.data));
      return;
    }
    this.finish();
    const path = pathIn(this.folder, record.path);
    switch (record.kind) {
      case 'folder':
        mkdirSync(path);
        // One that its owner cannot write could be neither filled nor cleared away.
        return chmodSync(path, record.mode | 0o700);
      case 'link':
        return symlinkSync(unescapePath(record.target), path);
      case 'gone':
        return lstatSync(path).isDirectory() ? rmdirSync(path) : unlinkSync(path);
      case 'file':
        this.#open = { handle: openSync(path, 'wx', 0o600), modified: new Date(record.modified) };
        return fchmodSync(this.#open.handle, record.mode);
    }
  }

  /** Closes the file that was being written. */
  finish(): void {
    if (!this.#open) return;
    const { handle, modified } = this.#open;
    this.#open = undefined;
    futimesSync(handle, modified, modified);
    fsyncSync(handle);
    closeSync(handle);
  }
}
