import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { JobFailure } from '@bloom/contracts';
import { execa } from 'execa';
import type { Turn } from '../../engineer.ts';
import type { Files } from './files.ts';

interface Entry {
  mode: string;
  id: string;
  size: number;
}

const LINK = '120000';
const MAX_LINKS = 16;
/** The longest that a link's target can be. */
const MAX_LINK_BYTES = 4096;
/** An object that a partial clone lacks has no size, and a submodule is no blob. */
const BLOB = /^(\d+) blob (\w+) +(\d+)\t(.+)$/s;

export type BaseFiles = Files & { paths: string[] };

/**
 * The files of the commit that the workspace was cut from. Git reads them from the repo's objects,
 * with a git directory of its own in `folder`, as the workspace's is the agent's to change.
 */
export async function baseFiles(
  { commit, objects }: NonNullable<Turn['base']>,
  folder: string,
  cancelSignal: AbortSignal,
): Promise<BaseFiles> {
  mkdirSync(join(folder, 'refs'), { recursive: true });
  writeFileSync(join(folder, 'HEAD'), 'ref: refs/heads/none\n');
  const format = commit.length === 64 ? 'sha256' : 'sha1';
  const config = `[core]\nrepositoryformatversion = 1\nbare = true\n[extensions]\nobjectformat = ${format}\n`;
  writeFileSync(join(folder, 'config'), config);
  const env = { PATH: process.env.PATH, GIT_DIR: folder, GIT_OBJECT_DIRECTORY: objects };

  async function git(args: string[], input = ''): Promise<Buffer> {
    const how = { cwd: folder, env, extendEnv: false, input, cancelSignal, maxBuffer: 2 ** 29 };
    const ran = await execa('git', args, {
      ...how,
      ...{ encoding: 'buffer', stripFinalNewline: false, reject: false },
    } as const);
    cancelSignal.throwIfAborted();
    if (!ran.failed) return Buffer.from(ran.stdout);
    const cause = Buffer.from(ran.stderr ?? '').toString() || ran.shortMessage;
    const message = `The repo's conventions could not be read at ${commit}. ${cause}`;
    throw new JobFailure({ kind: 'setup', message });
  }

  /** One run of git for them all. Each comes after a line of its own, and before a line break. */
  async function contentsOf(wanted: Entry[]): Promise<Buffer[]> {
    if (wanted.length === 0) return [];
    const all = await git(['cat-file', '--batch'], wanted.map(({ id }) => `${id}\n`).join(''));
    let end = -1;
    return wanted.map(({ size }) => {
      const start = all.indexOf('\n', end + 1) + 1;
      return all.subarray(start, (end = start + size));
    });
  }

  let batch: { wanted: Entry[]; contents: Promise<Buffer[]> } | undefined;
  /** Reads that are asked for together share a run of git. */
  async function read(entry: Entry): Promise<Buffer> {
    const wanted = batch?.wanted ?? [];
    const { contents } = (batch ??= {
      wanted,
      contents: new Promise(setImmediate).then(() => ((batch = undefined), contentsOf(wanted))),
    });
    const at = wanted.push(entry) - 1;
    return (await contents)[at] ?? Buffer.alloc(0);
  }

  const entries = new Map<string, Entry>();
  const folders = new Map<string, Set<string>>();
  for (const line of (await git(['ls-tree', '-r', '-l', '-z', commit])).toString().split('\0')) {
    const [, mode = '', id = '', size, path] = BLOB.exec(line) ?? [];
    if (!path || /(^|\/)\.{0,2}(\/|$)/.test(path)) continue;
    entries.set(path, { mode, id, size: Number(size) });
    for (let at = path; at !== '.'; at = dirname(at)) {
      const names = folders.get(dirname(at));
      folders.set(dirname(at), (names ?? new Set()).add(at.slice(at.lastIndexOf('/') + 1)));
      if (names) break;
    }
  }
  const links = [...entries].filter(([, it]) => it.mode === LINK && it.size <= MAX_LINK_BYTES);
  const targets = await contentsOf(links.map(([, entry]) => entry));
  const targetOf = new Map(links.map(([path], at) => [path, String(targets[at])]));

  /** Follows links, and gives nothing for a path that leaves the repo. */
  function locate(path: string): string | undefined {
    const names = path.split('/');
    let [reached, followed] = ['.', 0];
    for (let name = names.shift(); name !== undefined; name = names.shift()) {
      const next = join(reached, name);
      const target = targetOf.get(next);
      if (next === '..' || (target && (isAbsolute(target) || ++followed > MAX_LINKS))) return;
      if (target) names.unshift(...target.split('/'));
      else reached = next;
    }
    return isAbsolute(path) ? undefined : reached;
  }

  return {
    paths: [...entries.keys()],
    find(named) {
      const path = locate(named);
      const entry = entries.get(path ?? '');
      if (!path || !entry || entry.mode === LINK) return;
      const isExecutable = entry.mode === '100755';
      return { path, size: entry.size, isExecutable, read: () => read(entry) };
    },
    namesIn: (path) => [...(folders.get(locate(path) ?? '') ?? [])].sort(),
  };
}
