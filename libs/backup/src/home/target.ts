import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { BackupError } from '../errors.ts';
import { OWNER_TOKEN } from './paths.ts';

const Mark = z.object({
  /** The roots that a restore has begun to move into place, and so that the next may remove. */
  placed: z.array(z.string()),
  /** What was restored, once only the marks are left to remove. */
  whole: z.string().optional(),
});
type Mark = z.infer<typeof Mark>;

/** A `BLOOM_HOME` that files are restored into. It is marked from the first change to the last. */
export class HomeTarget {
  readonly #markFile: string;
  readonly #staging: string;

  constructor(private readonly home: string) {
    this.#markFile = join(home, 'restoring.json');
    this.#staging = join(home, 'restoring');
  }

  get mark(): Mark | null {
    if (!existsSync(this.#markFile)) return null;
    return Mark.parse(JSON.parse(readFileSync(this.#markFile, 'utf8')));
  }

  /** The owner's token is made merely by starting, and goes with the tokens in the log. */
  requireEmpty(roots: string[]): void {
    const ours = [OWNER_TOKEN, ...(this.mark?.placed ?? [])];
    const taken = roots
      .filter((root) => !ours.includes(root))
      .map((root) => join(this.home, root))
      .filter((path) => {
        const stats = lstatSync(path, { throwIfNoEntry: false });
        return stats && !(stats.isDirectory() && readdirSync(path).length === 0);
      });
    if (taken.length === 0) return;
    throw new BackupError(
      `BLOOM_HOME is not empty: a restore would replace ${taken.join(', ')}. ` +
        'Move that aside or, to keep the files that are there, add `--only log`.',
    );
  }

  /** Clears what an interrupted restore left. Gives the folder to unpack into. */
  begin(): string {
    mkdirSync(this.home, { recursive: true, mode: 0o700 });
    const placed = this.mark?.placed ?? [];
    this.#write({ placed });
    for (const path of [this.#staging, ...placed.map((root) => join(this.home, root))]) {
      rmSync(path, { recursive: true, force: true });
    }
    this.#write({ placed: [] });
    return this.#staging;
  }

  place(roots: string[], whole: string): void {
    // Unpacking takes a while, and a command may have written here meanwhile.
    this.requireEmpty(roots);
    this.#write({ placed: roots });
    for (const root of roots) {
      mkdirSync(dirname(join(this.home, root)), { recursive: true, mode: 0o700 });
      renameSync(join(this.#staging, root), join(this.home, root));
    }
    rmSync(this.#staging, { recursive: true });
    this.#write({ placed: roots, whole });
  }

  unmark(): void {
    rmSync(this.#markFile);
  }

  #write(mark: Mark): void {
    writeFileSync(`${this.#markFile}.new`, JSON.stringify(mark), { flush: true });
    renameSync(`${this.#markFile}.new`, this.#markFile);
  }
}
