import { statSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin, isWithinAny, linkTarget, MAX_LINKS, realPath } from './paths.ts';

/**
 * All that a sandboxed program sees of the disk. Where two entries nest, the deeper decides; for
 * one path, `write` beats `read`, which beats `hidden`. What does not exist is passed over.
 */
export interface View {
  read: readonly string[];
  write: readonly string[];
  hidden: readonly string[];
  /** Stays read-only inside what is writable. */
  readOnly?: readonly string[];
  /** Folders, by their real paths, each with a writable copy that is shown in its place. */
  copies?: Record<string, string>;
  /** Files of the machine, each with another that is shown, read-only, in its place. */
  replaced?: Record<string, string>;
  /** A folder that is shown as `/tmp`, in place of a new one. */
  tmp?: string;
  /** Further names for paths that are shown. Each is made only where nothing else is shown. */
  links?: readonly (readonly [link: string, target: string])[];
}

export type Access = 'read' | 'write' | 'hidden';
type Mount = [path: string, access: Access];

const ISOLATION = [
  ['--unshare-pid', '--die-with-parent', '--unshare-ipc'],
  // Root would otherwise keep the power to undo every mount below.
  ['--cap-drop', 'ALL'],
  ['--proc', '/proc', '--dev', '/dev'],
].flat();

/** Each program has its own, empty at first. */
export const MEMORY_FOLDERS = ['/tmp', '/dev/shm'];

/**
 * The arguments that come before the program's own. They hold paths alone, never a secret.
 * `tmpBytes` is the size of each of the `MEMORY_FOLDERS`.
 */
export function bubblewrapArguments(view: View, cwd: string, tmpBytes = 2 ** 20): string[] {
  const { mounts, links } = plan(view);
  const emptied = mounts.filter(([path, access]) => access === 'hidden' && isFolder(path));
  // The folder is a tmpfs with no size. The devices in it stay writable.
  const ownDevices = mounts.some(([path]) => path === '/dev') ? [] : ['/dev'];
  return [
    ...ISOLATION,
    ...MEMORY_FOLDERS.flatMap((path) => ['--size', String(tmpBytes), '--tmpfs', path]),
    ...(view.tmp ? sharedTmp(view.tmp, [...mounts, ...links], tmpBytes) : []),
    ...mounts.flatMap(([path, access]) => {
      if (access === 'write') return ['--bind', view.copies?.[path] ?? path, path];
      if (access === 'read') return ['--ro-bind', path, path];
      return isFolder(path) ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
    }),
    ...Object.entries(view.replaced ?? {}).flatMap(([path, other]) => {
      const real = realPath(path);
      return real ? ['--ro-bind', other, real] : [];
    }),
    ...links.flatMap(([link, target]) => ['--symlink', target, link]),
    // Last, as the mounts above make their own mount points in these.
    ...[...emptied.map(([path]) => path), ...ownDevices, '/'].flatMap((path) => [
      '--remount-ro',
      path,
    ]),
    ...['--chdir', cwd, '--'],
  ];
}

/**
 * What is shown under `/tmp` gets a file system of its own there. Otherwise another program could
 * rename the folders above it, and put its own files at those paths.
 */
function sharedTmp(folder: string, shown: [path: string, ...unknown[]][], bytes: number): string[] {
  const tops = new Set(shown.flatMap(([path]) => /^\/tmp\/[^/]+(?=\/)/.exec(path) ?? []));
  return [
    '--bind',
    folder,
    '/tmp',
    ...[...tops].flatMap((top) => ['--size', String(bytes), '--tmpfs', top]),
  ];
}

/**
 * What a program in the view finds at an absolute path, with links followed as it would follow them.
 * `scratch` is in its own `/tmp`: it may write there, and sees nothing of the machine's.
 */
export function accessIn(view: View, path: string): Access | 'scratch' {
  const { mounts, links } = plan(view);
  const mountAt = (at: string) => mounts.findLast(([folder]) => isWithin(at, folder))?.[1];
  const madeLinks = new Map(links);
  const names = path.split('/');
  let [reached, followed] = ['/', 0];
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    const next = join(reached, name);
    const shown = (mountAt(next) ?? 'hidden') !== 'hidden';
    const target = shown ? linkTarget(next) : madeLinks.get(next);
    if (!target) reached = next;
    else if (++followed > MAX_LINKS) return 'hidden';
    else {
      if (target.startsWith('/')) reached = '/';
      names.unshift(...target.split('/'));
    }
  }
  if (reached === '/tmp' || isWithinAny(reached, ['/dev', '/proc'])) return 'write';
  return mountAt(reached) ?? (isWithin(reached, '/tmp') ? 'scratch' : 'hidden');
}

const isFolder = (path: string) => statSync(path).isDirectory();

const outerFirst = ([a]: [string, string], [b]: [string, string]) => a.length - b.length;

/** Everything is mounted at its real path, so that no link can lead around what is hidden. */
export function plan(view: View) {
  const wanted = new Map<string, Access>();
  const aliases = new Map<string, string>(view.links);
  const layers = [
    [view.hidden, 'hidden'],
    [view.read, 'read'],
    [[...view.write, ...Object.keys(view.copies ?? {})], 'write'],
  ] as const;
  for (const [paths, access] of layers) {
    for (const path of paths) {
      const real = realPath(path);
      if (real) wanted.set(real, access);
      if (real && real !== path && access !== 'hidden') aliases.set(path, real);
    }
  }
  const pinned = new Set(view.readOnly?.flatMap((path) => realPath(path) ?? []));
  for (const path of pinned) wanted.set(path, 'read');

  const mounts: Mount[] = [];
  const accessAt = (path: string) =>
    mounts.findLast(([folder]) => isWithin(path, folder))?.[1] ?? 'hidden';
  for (const [path, access] of [...wanted].sort(outerFirst)) {
    const around = accessAt(path);
    const readableAlready = access === 'read' && around === 'write' && !pinned.has(path);
    if (around !== access && !readableAlready) mounts.push([path, access]);
  }

  const links: [link: string, target: string][] = [];
  for (const [link, target] of [...aliases].sort(outerFirst)) {
    const shown = accessAt(link) !== 'hidden' || links.some(([outer]) => isWithin(link, outer));
    if (!shown) links.push([link, target]);
  }
  return { mounts, links };
}
