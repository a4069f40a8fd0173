import { posix, relative } from 'node:path';
import { homeLayout } from '@bloom/settings';

const layout = homeLayout('/');
const inHome = (path: string) => relative('/', path);

export const OWNER_TOKEN = 'owner-token';
export const WORKSPACES = inHome(layout.workspaces);
export const REPOS = inHome(layout.repos);

/** What a backup takes from `BLOOM_HOME`. Workspaces borrow their repos' objects, so repos are last. */
export const ROOTS = [
  inHome(layout.config),
  inHome(layout.secretKey),
  OWNER_TOKEN,
  inHome(layout.skills),
  inHome(layout.plans),
  posix.join(inHome(layout.runner), 'places'),
  WORKSPACES,
  REPOS,
];

// A file's name is bytes, and need not be UTF-8. So a path is kept as printable ASCII, with every
// other byte, and `%`, written as `%XX`.

export const escapePath = (bytes: Buffer) =>
  bytes
    .toString('latin1')
    .replace(/[^ -$&-~]/g, (byte) => `%${Buffer.from(byte, 'latin1').toString('hex')}`);

export const unescapePath = (path: string) =>
  Buffer.from(
    path.replace(/%([0-9a-f]{2})/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  );

export const pathIn = (folder: string, path: string) =>
  Buffer.concat([Buffer.from(`${folder}/`), unescapePath(path)]);
