import { describeLayout } from './layout.ts';
import type { PinnedCommit } from './pinned-commit.ts';
import { quoteFiles } from './quoting.ts';
import { readingList } from './reading-list.ts';

export const NO_FILES = 'The repo has no files yet.';

const SIZES = {
  map: { layout: { lines: 100, characters: 4000 }, commits: 8 },
  survey: { layout: { lines: 300, characters: 15_000 }, commits: 15 },
};
const QUOTED = { file: 6000, all: 40_000 };
const MOST_NAMED = 20;

/** A map says where to look. A survey, for a model that cannot look, quotes the most telling files. */
export async function describeRepo(
  pinned: PinnedCommit,
  subfolder: string,
  as: keyof typeof SIZES,
): Promise<string> {
  const { repository, commit, entries, redact } = pinned;
  if (entries.length === 0) return NO_FILES;
  const { layout, commits } = SIZES[as];
  const prefix = subfolder === '' ? '' : `${subfolder}/`;
  const paths = entries.map(({ path }) => path).filter((path) => path.startsWith(prefix));
  const log = ['rev-list', `-${commits}`, '--no-commit-header', '--format=%s', commit];
  const subjects = await repository.git([...log, '--', `:(literal)${subfolder || '.'}`]);
  const telling = readingList(entries, prefix);
  const named = telling.slice(0, MOST_NAMED).map(({ path }) => path);
  const sections = [
    `## Layout${subfolder && ` of ${subfolder}`} (${paths.length} files)`,
    describeLayout(paths, prefix, layout),
    '## Recent commits',
    redact(subjects).replace(/^(.{118}).{3,}$/gmu, '$1..'),
    ...(as === 'survey' ? await quoteFiles(repository, telling, QUOTED, redact) : []),
    ...(as === 'map' && named.length > 0
      ? ['## Where it says how it works', named.join('\n')]
      : []),
  ];
  return redact(sections.join('\n\n'));
}
