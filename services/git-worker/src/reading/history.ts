import type { CodeToolInput, Reading } from '@bloom/contracts';
import { splitNul } from '@bloom/git';
import { cutLine } from './files.ts';
import { BadCall, entriesAt, type PinnedCommit, tidyPath } from './pinned-commit.ts';

const MOST_COMMITS = 15;
const LONGEST_COMMIT = 1200;

/** Messages alone. A patch would show what other commits hold. */
export async function history(
  pinned: PinnedCommit,
  { path: given, line }: CodeToolInput<'history'>,
): Promise<Reading> {
  const path = tidyPath(given);
  const isFile = entriesAt(pinned, path).some((entry) => entry.path === path);
  if (line !== undefined && !isFile) throw new BadCall(`${given} is a folder, and has no lines.`);
  const scope =
    line === undefined
      ? [...(isFile ? ['--follow'] : []), pinned.commit, '--', `:(literal)${path || '.'}`]
      : [`-L${line},${line}:${path}`, pinned.commit];
  const plain = ['--no-patch', '--no-textconv', '--no-show-signature', '--no-notes', '--no-color'];
  const format = ['-z', `-${MOST_COMMITS}`, '--format=%h %as %an%n%w(0,2,2)%B'];
  const log = await pinned.repository.try(['log', ...plain, ...format, ...scope]);
  if (log.exitCode !== 0) throw new BadCall(log.stderr.replace(/^fatal: /, ''));
  const commits = splitNul(log.stdout).map((commit) =>
    cutLine(
      pinned
        .redact(commit)
        .replace(/\n\s*\n/g, '\n')
        .trim(),
      LONGEST_COMMIT,
    ),
  );
  const more = commits.length === MOST_COMMITS ? ['[Older commits are not shown.]'] : [];
  return { text: [...commits, ...more].join('\n') };
}
