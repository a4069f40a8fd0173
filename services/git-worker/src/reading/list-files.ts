import type { CodeToolInput, Reading } from '@bloom/contracts';
import picomatch from 'picomatch';
import { describeLayout } from './layout.ts';
import { BadCall, entriesAt, type PinnedCommit, tidyPath } from './pinned-commit.ts';

const LIMITS = { lines: 400, characters: 20_000 };
/** Each more multiplies the time that a long name takes to match. */
const MOST_STARS = 6;

export function listFiles(pinned: PinnedCommit, input: CodeToolInput<'list_files'>): Reading {
  const folder = tidyPath(input.path);
  const all = entriesAt(pinned, folder).map(({ path }) => path);
  const prefix = folder === '' || all[0] === folder ? '' : `${folder}/`;
  const paths = input.glob ? all.filter(matcher(input.glob, prefix)) : all;
  if (paths.length === 0) return { text: `None of the ${all.length} files matches.` };
  return { text: `${paths.length} in all\n${describeLayout(paths, prefix, LIMITS)}` };
}

/** A glob may start at the repo's top or at the folder. One with no slash is for a name at any depth. */
function matcher(glob: string, prefix: string) {
  const stars = glob.replace(/\*+/g, '*').split('*').length - 1;
  if (stars > MOST_STARS) throw new BadCall(`Use at most ${MOST_STARS} stars in a glob.`);
  // Parentheses are common in routes' folders, and would otherwise be a regular expression's.
  const plain = tidyPath(glob).replace(/[()|+]/g, '\\$&');
  const matches = picomatch(plain.includes('/') ? plain : `**/${plain}`, { dot: true });
  return (path: string) => matches(path) || matches(path.slice(prefix.length));
}
