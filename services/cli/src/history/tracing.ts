import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Reason, WhyQuestion, WhyView } from '@bloom/contracts';
import { ApiError, type Client } from '../client/index.ts';
import { counted, tell, UsageError } from '../terminal/index.ts';
import {
  blameHere,
  type CheckedOut,
  commitHere,
  headOf,
  type LocalLines,
  sourcesOf,
} from './checkout.ts';

/** Null for the refusals in `statuses`. */
async function ask(client: Client, query: WhyQuestion, ...statuses: number[]) {
  try {
    return await client.call('why', { query });
  } catch (error) {
    if (error instanceof ApiError && statuses.includes(error.status)) return null;
    throw error;
  }
}

/**
 * Bloom reads its own repos and their worktrees. Any other clone is read here, as far as a commit
 * that Bloom can be asked about.
 */
export async function trace(
  client: Client,
  file: CheckedOut,
  line?: number,
  project?: string,
): Promise<WhyView> {
  const { top: checkout, path } = file;
  const own = await ask(client, { repo: file.repo, project, path, line, checkout }, 403, 404);
  if (own) return own;

  const clone = await readClone(file, line);
  for (const repo of [file.repo, ...(await sourcesOf(file))]) {
    const question = { repo, project, path };
    const view = await (line === undefined
      ? askOfFile(client, question, file)
      : askOfLine(client, question, clone));
    if (view) return view;
  }
  // No project of the caller's has this repo, so only the commits that landed can speak.
  const landed = await readClone(file, line, '--first-parent');
  return viewOf(landed, ({ trailers }) => (trailers.project ? 'unseen' : 'outside'));
}

interface Clone extends Pick<WhyView, 'line' | 'text'> {
  file: CheckedOut;
  ranges: LocalLines[];
}

async function readClone(
  file: CheckedOut,
  line: number | undefined,
  ...options: string[]
): Promise<Clone> {
  const { top, path } = file;
  const lines = (await readFile(join(top, path), 'utf8')).split('\n');
  if (lines.at(-1) === '') lines.pop();
  if (line !== undefined && line > lines.length) {
    throw new UsageError(
      `${path} has ${counted(lines.length, 'line')}, so there is no line ${line}.`,
    );
  }
  const [from, to] = [line ?? 1, line ?? lines.length];
  const untracked = from > to ? [] : [{ from, to, origin: { path, line: from }, commit: null }];
  const only = line === undefined ? [] : [`-L${line},${line}`];
  const ranges = (await blameHere(file, ...only, ...options)) ?? untracked;
  const text = line === undefined ? null : (lines[line - 1] ?? '').trimEnd().slice(0, 500);
  return { file, line: line ?? null, text, ranges };
}

async function viewOf(
  { file, line, text, ranges }: Clone,
  kindOf: (commit: NonNullable<Reason['commit']>) => Reason['kind'],
): Promise<WhyView> {
  const reasons: Reason[] = [];
  for (const id of new Set(ranges.map(({ commit }) => commit))) {
    const commit = id === null ? null : await commitHere(file, id);
    const lines = ranges.flatMap(({ commit: each, ...range }) => (each === id ? range : []));
    const unknown = { byTrailer: false, project: null, landing: null, replacements: [] };
    reasons.push({ kind: commit ? kindOf(commit) : 'uncommitted', lines, commit, ...unknown });
  }
  return { repo: basename(file.repo), path: file.path, line, text, reasons };
}

/** Null if `question.repo` is no repo of the caller's. */
async function askOfLine(
  client: Client,
  question: WhyQuestion,
  clone: Clone,
): Promise<WhyView | null> {
  const {
    line,
    text,
    ranges: [range],
  } = clone;
  if (!range?.commit) return viewOf(clone, () => 'uncommitted');
  try {
    const view = await ask(client, { ...question, ...range.origin, revision: range.commit }, 404);
    const here = ({ origin }: Reason['lines'][number]) => ({
      from: range.from,
      to: range.to,
      origin,
    });
    const reasons =
      view?.reasons.map((reason) => ({ ...reason, lines: reason.lines.map(here) })) ?? [];
    return view && { ...view, path: question.path, line, text, reasons };
  } catch (error) {
    // The commit is in this clone alone.
    if (error instanceof ApiError && error.status === 422) return viewOf(clone, () => 'unmerged');
    throw error;
  }
}

async function askOfFile(
  client: Client,
  question: WhyQuestion,
  file: CheckedOut,
): Promise<WhyView | null> {
  const atHead = await ask(client, { ...question, revision: await headOf(file) }, 404, 422);
  const view = atHead ?? (await ask(client, question, 404));
  const where = atHead ? 'at HEAD' : 'on the branch where changes land';
  if (view) tell(`Bloom cannot read this clone, so this is the file as it is ${where}.`);
  return view;
}
