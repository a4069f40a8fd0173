// In a prompt, `@` begins the name of a file.

const MAX_OFFERED = 8;

/** The mention that is being typed at `caret`. An email address is none. */
export function mentionAt(text: string, caret: number) {
  const query = /(?:^|[\s(])@([^\s@]*)$/.exec(text.slice(0, caret))?.[1];
  if (query === undefined) return;
  const rest = /^\S*/.exec(text.slice(caret))?.[0] ?? '';
  return { query, start: caret - query.length - 1, end: caret + rest.length };
}

function hasInOrder(text: string, letters: string): boolean {
  let at = 0;
  return [...letters].every((letter) => (at = text.indexOf(letter, at) + 1) > 0);
}

/** The best first: by how the file's own name starts, and last by letters in order, as `crttx` finds `cart/tax.js`. */
export function filesMatching(paths: string[], query: string): string[] {
  const sought = query.normalize().toLowerCase();
  const ranked = paths.flatMap((path) => {
    const plain = path.normalize().toLowerCase();
    if (!hasInOrder(plain, sought)) return [];
    const name = plain.slice(plain.lastIndexOf('/') + 1);
    const ways = [name.startsWith(sought), name.includes(sought), plain.includes(sought), true];
    return { path, rank: ways.indexOf(true) };
  });
  return ranked
    .sort((a, b) => a.rank - b.rank || a.path.length - b.path.length)
    .slice(0, MAX_OFFERED)
    .map(({ path }) => path);
}

export const mentionOf = (path: string) => (/\s/.test(path) ? `@"${path}" ` : `@${path} `);
