import { posix } from 'node:path';
import { BackupError, damaged } from '../errors.ts';
import type { FileRecord } from '../file/records.ts';
import { escapePath, ROOTS, unescapePath } from './paths.ts';

interface Entry {
  kind: 'folder' | 'file' | 'link';
  children: number;
}

const isName = (name: string) => !['', '.', '..'].includes(name) && !name.includes('%00');

/**
 * Refuses a record that would reach outside the roots. Each entry must lie in a folder that the
 * backup itself made, so nothing is ever written through a link.
 */
export class HomeCheck {
  readonly #entries = new Map<string, Entry>();
  #isInFile = false;

  get files(): number {
    return [...this.#entries.values()].filter(({ kind }) => kind !== 'folder').length;
  }

  get roots(): string[] {
    return ROOTS.filter((root) => this.#entries.has(root));
  }

  holdsAnyIn(folder: string): boolean {
    return (this.#entries.get(folder)?.children ?? 0) > 0;
  }

  take(record: FileRecord): void {
    if (record.kind === 'content') {
      if (!this.#isInFile) throw damaged('it has content that belongs to no file');
      return;
    }
    const { kind, path } = record;
    this.#isInFile = kind === 'file';
    const parent = this.#entries.get(posix.dirname(path));
    const isPlain = escapePath(unescapePath(path)) === path && path.split('/').every(isName);
    const isInside = ROOTS.includes(path) ? kind !== 'link' : parent?.kind === 'folder';
    if (!isPlain || !isInside) {
      const shown = JSON.stringify(path);
      throw new BackupError(
        `The backup names ${shown}, which lies outside the folders that Bloom restores. ` +
          'Bloom did not write it so: use another copy.',
      );
    }

    const entry = this.#entries.get(path);
    if (kind === 'gone' ? entry?.children !== 0 : entry) throw damaged(`${path} is out of order`);
    if (kind === 'gone') this.#entries.delete(path);
    else this.#entries.set(path, { kind, children: 0 });
    if (parent) parent.children += kind === 'gone' ? -1 : 1;
  }
}
