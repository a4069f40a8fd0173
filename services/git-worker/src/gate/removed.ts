import { someOf } from '../failures.ts';
import { readDiff } from '../importing/diff.ts';
import { ownRefs } from '../repository/own-refs.ts';
import type { Repository } from '../repository/repository.ts';
import type { Finding, Work } from './rule.ts';

/** A shorter line, such as a brace, is written again by chance. */
const SHORTEST_LINE = 8;
const MOST_COMMITS = 50;

/**
 * Work that edited what the owner then dropped conflicts with the target. Whoever resolves that by
 * keeping both sides makes the dropped lines the work's own.
 */
export async function findRemovedLines(work: Work): Promise<Finding | null> {
  const { repository, branch, target, tip, base, head, allowed } = work;
  const record = await repository.resolve(ownRefs.seenOfTarget({ branch, target }));
  if (base === null || record === null || record === tip) return null;

  const dropped = await repository.git([
    'rev-list',
    '--no-merges',
    `-${MOST_COMMITS}`,
    record,
    `^${tip}`,
  ]);
  const removed = new Set<string>();
  for (const commit of dropped.split('\n').filter(Boolean)) {
    const parent = await repository.resolve(`${commit}^`);
    for (const line of parent ? await linesAdded(repository, parent, commit) : [])
      removed.add(line);
  }
  const found = new Set<string>();
  for (const added of await linesAdded(repository, base, head)) {
    const [path = '', line = ''] = added.split('\n');
    if (!removed.has(added) || found.has(path) || allowed.includes(path)) continue;
    // A line that the target still has, as after a rebase, was not taken out.
    const { stdout } = await repository.try(['cat-file', 'blob', `${tip}:${path}`]);
    if (!stdout.includes(line)) found.add(path);
  }
  const paths = [...found];
  if (paths.length === 0) return null;
  const text = `The work brings back lines that the owner took out of ${target}, in ${someOf(paths)}. Keep only your own lines there.`;
  return { text, excusable: paths };
}

/** Each is its file's path and its text, with a newline between. */
async function linesAdded(repository: Repository, from: string, to: string): Promise<Set<string>> {
  const added = new Set<string>();
  let path = '';
  for (const line of ((await readDiff(repository, from, to)) ?? '').toString().split('\n')) {
    if (line.startsWith('+++ b/')) path = line.slice('+++ b/'.length).trim();
    else if (line.startsWith('+') && line.slice(1).trim().length >= SHORTEST_LINE)
      added.add(`${path}\n${line.slice(1).trim()}`);
  }
  return added;
}
