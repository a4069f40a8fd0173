interface Limits {
  lines: number;
  characters: number;
}

/** A line for each file or, past `depth` parts, for its folder, with a count. */
function outline(paths: readonly string[], prefix: string, depth: number): string[] {
  const counts = new Map<string, number>();
  for (const path of paths) {
    const parts = path.slice(prefix.length).split('/');
    const name = parts.length > depth ? `${prefix}${parts.slice(0, depth).join('/')}/` : path;
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts].map(([name, count]) =>
    name.endsWith('/') ? `${name} (${count} ${count === 1 ? 'file' : 'files'})` : name,
  );
}

/** The deepest outline of `paths`, which all start with `prefix`, that fits. */
export function describeLayout(paths: readonly string[], prefix: string, most: Limits): string {
  const fits = (lines: string[]) =>
    lines.length <= most.lines && lines.join('\n').length <= most.characters;
  let lines = outline(paths, prefix, 1);
  for (let depth = 2; lines.some((line, at) => line !== paths[at]); depth++) {
    const deeper = outline(paths, prefix, depth);
    if (!fits(deeper)) break;
    lines = deeper;
  }
  const shown = lines.slice(0, most.lines);
  while (!fits(shown)) shown.pop();
  const left = lines.length - shown.length;
  return [...shown, ...(left > 0 ? [`[${left} more entries]`] : [])].join('\n');
}
