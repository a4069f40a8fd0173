/** A line of a list of files, and the files that it stands for. */
export interface Group {
  line: string;
  paths: string[];
}

/** Up to this many files of one folder get a line each. More share the folder's line. */
const MOST_LINES = 5;
/** Past this many files, the fullest folders are given with a count in place of their files' names. */
const MOST_NAMES = 1000;

/** Every path is in exactly one group. Files at the top are always named, as no folder can stand for them. */
export const groupByFolder = (paths: string[]): Group[] =>
  groupsIn('', paths.toSorted(), MOST_NAMES);

const counted = (paths: string[]) =>
  paths.length === 1 ? '1 file' : `${paths.length.toLocaleString('en')} files`;

function groupsIn(folder: string, paths: string[], room: number): Group[] {
  const parts = new Map<string, string[]>();
  for (const path of paths) {
    const part = path.slice(0, path.indexOf('/', folder.length) + 1) || folder;
    const others = parts.get(part);
    if (others) others.push(path);
    else parts.set(part, [path]);
  }
  if (folder && (parts.size > room || folder.endsWith('/.git/'))) {
    return [{ line: `${folder} (${counted(paths)}, in it and below)`, paths }];
  }

  // The smallest go first and leave what they do not need, so a build never crowds out a lone file.
  const bySize = [...parts].sort(([, a], [, b]) => a.length - b.length);
  const groups = new Map<string, Group[]>();
  for (const [index, [part, own]] of bySize.entries()) {
    const share = Math.min(own.length, Math.max(1, Math.floor(room / (bySize.length - index))));
    room -= share;
    groups.set(part, part === folder ? filesOf(folder, own, share) : groupsIn(part, own, share));
  }
  return [...parts.keys()].flatMap((part) => groups.get(part) ?? []);
}

function filesOf(folder: string, paths: string[], room: number): Group[] {
  if (!folder || paths.length <= MOST_LINES) {
    return paths.map((path) => ({ line: path, paths: [path] }));
  }
  const heading = `${folder} (${counted(paths)})`;
  if (paths.length > room) return [{ line: heading, paths }];
  const names = paths.map((path) => path.slice(folder.length));
  return [{ line: `${heading}: ${names.join(', ')}`, paths }];
}
