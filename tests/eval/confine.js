import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SYSTEM_FOLDERS } from '../../libs/sandbox/src/view/system.ts';
import { ROOT } from './cases.js';

/** Node with its npm, and Bloom's packages, which Bloom's own agents can read too. */
const TOOLS = [
  dirname(process.execPath),
  join(process.execPath, '../../lib/node_modules'),
  join(ROOT, 'node_modules'),
];

/**
 * A command under bubblewrap. Of the disk it sees the system's folders, Node, `read`, and `write`,
 * whose first folder it starts in.
 */
export function confine(command, { read = [], write, network = false }) {
  const bind = (option, paths) =>
    paths.filter(existsSync).flatMap((path) => [option, realpathSync(path), path]);
  return [
    ...[
      'bwrap',
      '--unshare-all',
      ...(network ? ['--share-net'] : []),
      '--die-with-parent',
      '--new-session',
    ],
    // As root, Claude Code refuses to work without asking.
    ...['--unshare-user', '--uid', String(process.getuid() || 1000)],
    ...['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
    ...bind('--ro-bind', [
      ...SYSTEM_FOLDERS.filter((path) => path !== '/etc/resolv.conf'),
      ...TOOLS,
      ...read,
    ]),
    // It is often a link into /run.
    ...bind(
      '--ro-bind',
      ['/etc/resolv.conf'].filter(existsSync).map((path) => realpathSync(path)),
    ),
    ...bind('--bind', write),
    ...['--chdir', write[0], '--', ...command],
  ];
}
