import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type CodeToolInput, MAX_TOOL_CHARACTERS, type Reading } from '@bloom/contracts';
import { type GitOptions, type GitResult, splitNul, tryGit } from '@bloom/git';
import pLimit from 'p-limit';
import { withScratchFile } from '../disk.ts';
import { sizesOf, type TreeEntry } from '../repository/trees.ts';
import { bytesOf, cutLine, LARGEST_FILE_BYTES, linesIn } from './files.ts';
import { BadCall, entriesAt, type PinnedCommit, tidyPath } from './pinned-commit.ts';

const MOST_FILES = 80;
const MOST_LINES = 200;
const FEWEST_LINES_A_FILE = 3;
const LONGEST_LINE = 240;
const SECONDS = 20;

/** Neither the owner's settings nor attributes that are not committed may change what is found. */
const PLAIN = ['-z', '-a', '--no-color', '--no-column', '--no-textconv', '--no-recurse-submodules'];

type Git = (args: string[], options: GitOptions) => Promise<GitResult>;

/**
 * git names the files that match, and those are searched again once they are redacted. Otherwise
 * whether a pattern matches would give a secret away, a letter at a time.
 */
export async function search(pinned: PinnedCommit, input: CodeToolInput<'search'>) {
  const { repository, commit } = pinned;
  const folder = tidyPath(input.path);
  const entries = entriesAt(pinned, folder);
  const where = ['-l', '--full-name', commit, '--', `:(literal)${folder || '.'}`];
  const listing = await grep((...call) => repository.try(...call), input.pattern, where);
  const names = new Set(splitNul(listing).map((name) => name.slice(commit.length + 1)));
  const files = entries.filter(({ path }) => names.has(path));
  const found = await searchRedacted(pinned, input.pattern, files.slice(0, MOST_FILES));
  return describe(found, files.slice(MOST_FILES));
}

async function grep(git: Git, pattern: string, where: string[]): Promise<string> {
  if (/[\0\n]/.test(pattern)) throw new BadCall('A pattern matches within one line.');
  const signal = AbortSignal.timeout(SECONDS * 1000);
  const options = [...PLAIN, ...(/\p{Lu}/u.test(pattern) ? [] : ['-i'])];
  const run = (syntax: string) =>
    git(['grep', syntax, ...options, '-e', pattern, ...where], { signal }).catch((error: Error) => {
      if (!signal.aborted) throw error;
      throw new BadCall(`The search took over ${SECONDS} s. Give a path, or a simpler pattern.`);
    });
  const perl = await run('-P');
  // Apple's git is built without it.
  const { exitCode, stdout, stderr } = perl.stderr.includes('USE_LIBPCRE') ? await run('-E') : perl;
  if (exitCode > 1) throw new BadCall(`That pattern cannot be used. ${stderr}`);
  return stdout;
}

interface Found {
  path: string;
  /** Each with its number. Null where the file is too large to read. */
  lines: string[] | null;
}

async function searchRedacted(pinned: PinnedCommit, pattern: string, files: TreeEntry[]) {
  if (files.length === 0) return [];
  const ids = files.map(({ id }) => id);
  const sizes = await sizesOf(pinned.repository, ids);
  return withScratchFile(async (scratch): Promise<Found[]> => {
    const folder = dirname(scratch);
    const found = await pLimit(8).map(files, async ({ id, path }, at): Promise<Found> => {
      if ((sizes.get(id) ?? 0) > LARGEST_FILE_BYTES) return { path, lines: null };
      const lines = linesIn(pinned, await bytesOf(pinned.repository, id));
      if (lines) await writeFile(join(folder, String(at)), `${lines.join('\n')}\n`);
      return { path, lines: [] };
    });
    const env = { GIT_CEILING_DIRECTORIES: dirname(folder) };
    const inFolder: Git = (args, options) => tryGit(folder, args, { ...options, env });
    const where = ['--no-index', '-n', `--max-count=${MOST_LINES + 1}`];
    for (const hit of (await grep(inFolder, pattern, where)).split('\n').filter(Boolean)) {
      const [at, line, text = ''] = hit.split('\0');
      found[Number(at)]?.lines?.push(`${line}: ${cutLine(text.trim(), LONGEST_LINE)}`);
    }
    return found.filter(({ lines }) => lines?.length !== 0);
  });
}

/** Every file gets a share, so that one with many matches hides no caller in another. */
function describe(found: Found[], unsearched: TreeEntry[]): Reading {
  const total = found.reduce((sum, { lines }) => sum + (lines?.length ?? 0), 0);
  const sections = (most: number) =>
    found.map(({ path, lines }) => {
      if (!lines) return `${path}\n  [too large to show]`;
      const more = lines.length > most ? ['[more: search this file alone]'] : [];
      return [path, ...lines.slice(0, most), ...more].join('\n  ');
    });
  const fair = Math.max(FEWEST_LINES_A_FILE, Math.floor(MOST_LINES / found.length));
  const shares = [total <= MOST_LINES ? MOST_LINES : fair, FEWEST_LINES_A_FILE, 1];
  const fits = (most: number) => sections(most).join('\n').length < MAX_TOOL_CHARACTERS - 1000;
  const rest = unsearched[0] && [
    `[${unsearched.length} more files match, from ${unsearched[0].path} on. Give a path, or a narrower pattern.]`,
  ];
  return { text: [...sections(shares.find(fits) ?? 0), ...(rest ?? [])].join('\n') || 'No match.' };
}
