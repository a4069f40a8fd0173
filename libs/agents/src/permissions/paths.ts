import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { type Environment, homeLayout } from '@bloom/settings';

const CREDENTIALS = [
  '.ssh',
  '.gnupg',
  '.aws',
  '.azure',
  '.kube',
  '.docker',
  '.netrc',
  '.git-credentials',
  '.config/gh',
  '.config/gcloud',
  '.config/anthropic',
  '.claude',
  '.claude.json',
  '.codex',
  'Library/Keychains',
];

/** What no answer of the owner's opens to an agent. Its own workspace is the one exception. */
export function privatePaths(env: Environment): string[] {
  const { server, secretKey, config, logs, nats, database, workspaces } = homeLayout(
    env.BLOOM_HOME,
  );
  return [
    ...[server, secretKey, config, logs, nats, database, workspaces],
    ...CREDENTIALS.map((path) => join(homedir(), path)),
    ...(env.CLAUDE_CONFIG_DIR ? [env.CLAUDE_CONFIG_DIR] : []),
  ];
}

/** Where a write to `path` would land, through any links, even those whose target is yet to be. */
export function realLocation(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') return path;
  }
  const folder = realLocation(dirname(path));
  const entry = join(folder, basename(path));
  const isLink = lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realLocation(from(folder, readlinkSync(entry))) : entry;
}

/** Unlike `resolve`, it keeps `..`, whose meaning depends on the links before it. */
export const from = (folder: string, path: string) =>
  isAbsolute(path) ? path : `${folder}/${path}`;

/** A sandbox can open only what exists. */
export const nearestExisting = (path: string): string =>
  existsSync(path) ? path : nearestExisting(dirname(path));
