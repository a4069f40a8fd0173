import { readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { isWithin } from '@bloom/sandbox';
import { realLocation } from '../../permissions/paths.ts';

export interface File {
  /** Where it really lies, with links followed. */
  path: string;
  size: number;
  isExecutable: boolean;
  read(): Promise<Buffer>;
}

/** Where conventions come from: a commit of the repo, or the operator's Claude Code folder. */
export interface Files {
  /** What `~` stands for, if these files may refer to it. */
  home?: string;
  /** Nothing for a path that is no file, or that leads to where these files may not refer. */
  find(path: string): File | undefined;
  /** The names in a folder, sorted. A file, or what is not there, has none. */
  namesIn(folder: string): string[];
}

/** Says what is not loaded, and why. */
export type LeaveOut = (what: string) => void;

const MAX_TEXT_BYTES = 2 ** 20;
const MAX_DEPTH = 12;
export const MAX_FILES = 2000;

/** With no BOM, and with `\n` ending its lines. */
export async function textOf(file: File | undefined, leaveOut: LeaveOut) {
  if (!file) return;
  if (file.size > MAX_TEXT_BYTES) return void leaveOut(`${file.path}, which is over 1 MiB`);
  const text = new TextDecoder().decode(await file.read());
  if (text.includes('\0')) return void leaveOut(`${file.path}, which is not UTF-8 text`);
  return text.replace(/\r\n?/g, '\n');
}

/** The files below a folder, by their paths from it. Links may form a circle, hence the limits. */
export function filesBelow(files: Files, top: string, leaveOut: LeaveOut): [string, File][] {
  const found = new Map<string, File>();
  const queue = [''];
  for (const path of queue) {
    if (queue.length > MAX_FILES) {
      leaveOut(`some of ${top}, which has over ${MAX_FILES} entries`);
      break;
    }
    const file = files.find(join(top, path));
    if (file) found.set(path, file);
    else if (path.split('/').length <= MAX_DEPTH) {
      const names = files.namesIn(join(top, path)).filter((it) => !NOT_WALKED.test(it));
      queue.push(...names.slice(0, MAX_FILES).map((name) => join(path, name)));
    }
  }
  return [...found];
}

const NOT_WALKED = /^(\.git|\.env.*|\.venv|node_modules)$/;

/** The operator's own files, wherever their links and imports lead, short of what is `secret`. */
export function operatorsFiles(home: string, folder: string, secret: string[]): Files {
  const own = realLocation(folder);
  const closed = secret.map(realLocation);
  // The folder also holds the sign-in, settings and past conversations.
  const isOpen = (path: string) =>
    isWithin(path, own)
      ? /^skills\/|\.(md|txt)$/i.test(relative(own, path))
      : !closed.some((it) => isWithin(path, it));

  return {
    home,
    find(named) {
      const path = realLocation(named);
      const stats = unlessFailing(() => statSync(path));
      if (!stats?.isFile() || !isOpen(path)) return;
      const isExecutable = (stats.mode & 0o100) !== 0;
      return { path, size: stats.size, isExecutable, read: () => readFile(path) };
    },
    namesIn: (path) => unlessFailing(() => readdirSync(path).sort()) ?? [],
  };
}

function unlessFailing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
