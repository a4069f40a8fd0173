// The files of the change under review, and what tells one version of a file's change from another.
import { type FileChange, filesIn, type Line } from '../diffs/patch.ts';

/** A patch, and the commit that it starts from. */
export interface Part {
  base: string;
  patch: string;
}

export interface ReviewedFile extends FileChange {
  /** Its path, with a number where a later part changes the file again. */
  id: string;
  base: string;
  /** A digest of each line that it adds or removes. */
  digests: string[];
  /** The same for as long as the change is, even if its base moves. */
  signature: string;
}

/** FNV-1a. It only tells whether a line was seen before, so it need not resist an attacker. */
function digest(text: string, seed = 0x811c9dc5): string {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

export const digestOf = ({ kind, text }: Line) => digest(`${kind} ${text}`);

function signatureOf({ status, modes, binary, patch, hunks }: FileChange): string {
  // With the unchanged lines, so that moving a line elsewhere counts as a change.
  const lines = hunks.flatMap(({ lines }) => lines.map(({ kind, text }) => `${kind} ${text}`));
  const text = [status, modes?.after, binary ? patch : '', ...lines].join('\n');
  return `${digest(text)}.${digest(text, text.length)}`;
}

/** A folder's own folders come before its files, as in the tree beside them. */
const sortKey = (path: string) => path.replace(/[^/]*\//g, (folder) => `\0${folder}`);

export function reviewedFiles(parts: Part[]): ReviewedFile[] {
  const times = new Map<string, number>();
  const files = parts.flatMap(({ base, patch }) =>
    filesIn(patch).map((file): ReviewedFile => {
      const time = (times.get(file.path) ?? 0) + 1;
      times.set(file.path, time);
      const changed = file.hunks.flatMap(({ lines }) =>
        lines.filter(({ kind }) => kind !== 'same'),
      );
      return {
        ...file,
        base,
        id: time > 1 ? `${file.path} (${time})` : file.path,
        digests: changed.map(digestOf),
        signature: signatureOf(file),
      };
    }),
  );
  return files.sort((a, b) => (a.path === b.path ? 0 : sortKey(a.path) < sortKey(b.path) ? -1 : 1));
}

export const totalsOf = (files: ReviewedFile[]) => ({
  added: files.reduce((sum, { added }) => sum + added, 0),
  removed: files.reduce((sum, { removed }) => sum + removed, 0),
});
