import { z } from 'zod';
import type { Repository } from '../repository/repository.ts';
import { listTree, SUBMODULE, type TreeEntry } from '../repository/trees.ts';

const Manifest = z.looseObject({ scripts: z.record(z.string(), z.string()).optional() });
export type Manifest = z.infer<typeof Manifest>;

export const isManifest = (path: string) => /(^|\/)package\.json$/.test(path);

/** The files of one commit or tree. */
export class Files {
  private constructor(
    private readonly repository: Repository,
    readonly entries: ReadonlyMap<string, TreeEntry>,
  ) {}

  static async of(repository: Repository, tree: string): Promise<Files> {
    const files = (await listTree(repository, tree)).filter(({ mode }) => mode !== SUBMODULE);
    return new Files(repository, new Map(files.map((entry) => [entry.path, entry])));
  }

  has = (path: string) => this.entries.has(path);

  /** The paths at which `other` has something else, or nothing. */
  differFrom(other: Files): string[] {
    return [...new Set([...this.entries.keys(), ...other.entries.keys()])].filter((path) => {
      const [own, theirs] = [this.entries.get(path), other.entries.get(path)];
      return own?.id !== theirs?.id || own?.mode !== theirs?.mode;
    });
  }

  /** Empty where there is no such file. */
  async text(path: string): Promise<string> {
    const entry = this.entries.get(path);
    const text = entry && (await this.repository.text(entry.id));
    return text?.replace(/\r?\n$/, '') ?? '';
  }

  /** A `package.json`. Null where it is missing or malformed. */
  async manifest(path: string): Promise<Manifest | null> {
    const text = (await this.text(path)).replace(/^\uFEFF/, '');
    try {
      const value: unknown = JSON.parse(text);
      // As it was read, since parsing would change the order of its keys.
      return Manifest.safeParse(value).success ? (value as Manifest) : null;
    } catch {
      return null;
    }
  }
}
