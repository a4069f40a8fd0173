import { posix } from 'node:path';
import { splitNul } from '@bloom/git';
import { attributeOf } from '../repository/attributes.ts';
import type { TreeEntry } from '../repository/trees.ts';
import type { PinnedCommit } from './pinned-commit.ts';
import { quoteFiles } from './quoting.ts';
import { readingList } from './reading-list.ts';

const LIMITS = { file: 12_000, all: 40_000 };
/** Past these, a change is too wide for each folder's rules to be shown. */
const MOST_FOLDERS = 200;
const MOST_MARKED = 500;

const FOR_AGENTS = [/^(\.claude\/)?claude\.md$/i, /^agents\.md$/i];
const FOR_THE_REPO = [
  /^\.claude\/rules\/.+\.md$/i,
  /^\.github\/copilot-instructions\.md$/i,
  /^(\.github\/|docs?\/)?contributing(\.(md|rst|txt))?$/i,
];

/** The files that tell contributors how to work on `paths`: the repo's, each folder's, and their imports. */
export async function quoteConventions(base: PinnedCommit, paths: string[]): Promise<string> {
  const { repository, entries, redact } = base;
  const candidates = entries.filter(({ path }) => /\.md$|contributing/i.test(path));
  const folders = [...new Set(paths.map((path) => path.replace(/[^/]*$/, '')))];
  const forAgents = ['', ...folders.slice(0, MOST_FOLDERS)].flatMap((folder) =>
    readingList(candidates, folder, FOR_AGENTS),
  );
  const imported = await importsOf(base, [...new Set(forAgents)]);
  const files = new Set([...forAgents, ...imported, ...readingList(candidates, '', FOR_THE_REPO)]);
  return (await quoteFiles(repository, [...files], LIMITS, redact)).join('\n\n');
}

/** The files that these name as `@notes/money.md`. */
async function importsOf({ repository, commit, entries }: PinnedCommit, files: TreeEntry[]) {
  if (files.length === 0) return [];
  const pattern = ['-E', '-e', '(^|[[:space:]])@[^[:space:]]+'];
  const within = files.map(({ path }) => `:(literal)${path}`);
  const hits = await repository.ask(['grep', ...PLAIN, '-o', ...pattern, commit, '--', ...within]);
  const paths = new Set(
    hitsIn(hits, commit).map(({ path, text }) =>
      posix.join(posix.dirname(path), text.trim().replace(/^@|[.,;:)]+$/g, '')),
    ),
  );
  return entries.filter(({ path, mode }) => paths.has(path) && mode.startsWith('100'));
}

const PLAIN = ['-z', '-n', '-a', '--full-name', '--no-color', '--no-column'];

const hitsIn = (output: string | null, commit: string) =>
  (output?.split('\n') ?? []).map((hit) => {
    const [name = '', line, text = ''] = splitNul(hit);
    return { path: name.slice(commit.length + 1), line: Number(line), text };
  });

/** By the base's word alone, so that a change cannot hide a file from its reviewer by marking it. */
export async function findGenerated(base: PinnedCommit, paths: string[]): Promise<string[]> {
  const { repository, commit, entries } = base;
  const hasAttributes = entries.some(({ path }) => posix.basename(path) === '.gitattributes');
  const values = hasAttributes
    ? await attributeOf(repository, commit, 'linguist-generated', paths)
    : new Map<string, string>();

  const wanted = new Set(paths);
  const old = entries.filter(({ path }) => wanted.has(path)).slice(0, MOST_MARKED);
  const marks = ['-E', '-e', '^[^[:alnum:]]*(@generated|Code generated .* DO NOT EDIT)'];
  const within = old.map(({ path }) => `:(literal)${path}`);
  const hits =
    old.length > 0
      ? await repository.ask(['grep', ...PLAIN, '-o', ...marks, commit, '--', ...within])
      : null;
  const marked = hitsIn(hits, commit).flatMap(({ path, line }) => (line <= 5 ? path : []));
  const isDeclared = (path: string) => ['set', 'true'].includes(values.get(path) ?? '');
  return paths.filter((path) => isDeclared(path) || marked.includes(path));
}
