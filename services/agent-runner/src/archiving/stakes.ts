import type { BigIntStats } from 'node:fs';
import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ATTACHMENTS_FOLDER, type Stake, token, type Workspace } from '@bloom/contracts';
import { isWithin } from '@bloom/sandbox';
import type { Facts } from '../git/scripts.ts';
import { isBuildOutput, isCompiled } from './build-output.ts';
import { groupByFolder } from './grouping.ts';

/** A larger file is taken to differ, unread. */
const LARGEST_COMPARED_BYTES = 64 * 2 ** 20;

export interface Setting {
  workspace: Workspace;
  /** The owner's, against whose ignored files the workspace's are compared. */
  checkout: string | null;
  /** Set where nobody is asked, so that what builds left before the last turn ended does not count. */
  tidying?: { lastTurnMs: number; built: string[] };
}

interface Found {
  path: string;
  /** Null where the file was deleted. */
  stats: BigIntStats | null;
}

/** `facts` are inspect.sh's. */
export async function stakesIn(facts: Facts, setting: Setting): Promise<Stake[]> {
  const { path: folder, copied } = setting.workspace;
  const harmless = new Set([
    ...facts('made'),
    ...facts('saved'),
    `${ATTACHMENTS_FOLDER}/.gitignore`,
  ]);
  const source = new Set(facts('source'));
  async function find(paths: string[]): Promise<Found[]> {
    const found = [];
    for (const written of new Set(paths)) {
      const path = written.replaceAll('\x01', '\n');
      if (harmless.has(written) || !isWithin(join(folder, path), folder)) continue;
      found.push({ path, stats: await statsOf(join(folder, path)) });
    }
    return found;
  }

  // A copied file is ignored in the checkout, whatever the workspace's branch says of it.
  const own = (fact: string) => find(facts(fact).filter((path) => !copied.includes(path)));
  const copies = facts('untracked').filter((path) => copied.includes(path));
  const ignored = [];
  for (const file of await find([...facts('ignored'), ...copies])) {
    const isSpare =
      (await isLeftByBuild(file, source.has(file.path), setting)) ||
      (await isAsInCheckout(file, setting));
    if (!isSpare) ignored.push(file);
  }

  const stashes = [...new Set(facts('stash'))].map((line) => /^(\w*) ?(.*)/s.exec(line) ?? []);
  const stakes: Stake[] = [
    { kind: 'edited', text: 'Edits that are not committed', ...byFolder(await own('edited')) },
    {
      kind: 'untracked',
      text: 'Files that git does not track',
      ...byFolder(await own('untracked')),
    },
    { kind: 'ignored', text: "Ignored files unlike the original checkout's", ...byFolder(ignored) },
    {
      kind: 'stash',
      text: 'Stashes',
      items: stashes.map(([, , subject = '']) => subject),
      versions: stashes.map(([, commit = '']) => commit),
    },
    {
      kind: 'commits',
      text: 'Commits that nothing else would hold',
      items: [...new Set(facts('commit'))],
    },
    { kind: 'edited', text: 'Other work', items: facts('holds') },
  ];
  return stakes.filter(({ items }) => items.length > 0);
}

const statsOf = (path: string) => lstat(path, { bigint: true }).catch(() => null);

/** Any write moves a file's `ctime`, which no program can set back. */
function byFolder(files: Found[]): Pick<Stake, 'items' | 'versions'> {
  const states = new Map(
    files.map(({ path, stats }) => [path, `${stats?.size} ${stats?.ctimeNs}`]),
  );
  const groups = groupByFolder([...states.keys()]);
  return {
    items: groups.map(({ line }) => line),
    versions: groups.map(({ paths }) =>
      token(paths.map((path) => `${path}\0${states.get(path)}`).join('\0'), 12),
    ),
  };
}

/** No agent has run since its last turn, so whatever is newer than that is a person's. */
async function isLeftByBuild({ path, stats }: Found, likeSource: boolean, setting: Setting) {
  const { workspace, tidying } = setting;
  if (!tidying || !stats || Number(stats.ctimeMs) > tidying.lastTurnMs) return false;
  if (tidying.built.includes(path) || isCompiled(workspace.path, path)) return true;
  return !likeSource && isBuildOutput(workspace.path, path, stats.isFile());
}

async function isAsInCheckout({ path, stats }: Found, { workspace, checkout }: Setting) {
  if (checkout === null || !stats?.isFile() || stats.size > LARGEST_COMPARED_BYTES) return false;
  const other = await statsOf(join(checkout, path));
  if (!other?.isFile() || other.size !== stats.size) return false;
  const [own, original] = await Promise.all(
    [workspace.path, checkout].map((folder) => readFile(join(folder, path)).catch(() => null)),
  );
  return Boolean(own && original?.equals(own));
}
