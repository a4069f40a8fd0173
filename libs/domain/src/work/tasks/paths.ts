/** A pattern stands for the folder in which it begins to match. */
function folderOf(path: string): string {
  const fixed = path
    .replace(/^\.?\//, '')
    .replace(/[^/]*[*?{[].*$/, '')
    .replace(/\/$/, '');
  return fixed === '' || fixed === '.' ? '' : `${fixed}/`;
}

/** Whether a file, folder or pattern of one list is, holds or lies in one of the other. */
export function pathsOverlap(a: readonly string[], b: readonly string[]): boolean {
  const others = b.map(folderOf);
  return a
    .map(folderOf)
    .some((path) => others.some((other) => path.startsWith(other) || other.startsWith(path)));
}
