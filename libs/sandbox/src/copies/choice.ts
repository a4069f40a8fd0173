// Which of the ignored files in the owner's checkout a workspace may be given.
import { basename, dirname, join, relative, resolve } from 'node:path';
import ignore from 'ignore';
import { linkTarget, realPath } from '../view/paths.ts';

/** What a repo's `copy` is where it is unset. */
export const DEFAULT_COPY = ['.env', '.env.local', '.env.development*', '.env.test*'];

const wordsOf = (text: string) =>
  text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);

/** In the name of a file, or of a folder on the way to it. */
const GUARDED_WORDS = new Set(
  wordsOf('prod production prd preprod stage staging stg backup backups bak old'),
);
/** In a file's name alone, since a package may well be called so. */
const GUARDED_FILE_WORDS = new Set(
  wordsOf('live bk bkp bck orig rej save saved swp swo tmp copy prev previous'),
);
/** As editors, file managers and people mark an earlier version: `~`, `.1`, ` 2`, ` (1)` or a date. */
const EARLIER_VERSION = /[~#]$|[. (]\d+\)?$|\d{6}|\d{4}-\d\d/;

/** Whether a path's name says that it is for production or staging, or is a backup. */
function isGuarded(path: string): boolean {
  const name = basename(path).replace(/^\.env\.(development|test)/, '');
  return (
    [dirname(path), name].flatMap(wordsOf).some((word) => GUARDED_WORDS.has(word)) ||
    wordsOf(name).some((word) => GUARDED_FILE_WORDS.has(word)) ||
    EARLIER_VERSION.test(name)
  );
}

function matcherOf(entries: readonly string[]): (path: string) => boolean {
  const rules = ignore({ ignorecase: false }).add(entries);
  return (path) => ignore.isPathValid(path) && rules.ignores(path);
}

/** As many links as Linux follows in one path. */
const MAX_LINKS = 40;

/** Each path that a link leads through, from the checkout's top. */
function targetsOf(checkout: string, path: string): string[] {
  const top = realPath(checkout) ?? checkout;
  const targets = [];
  let at = join(top, path);
  for (let target = linkTarget(at); target && targets.length < MAX_LINKS; target = linkTarget(at)) {
    at = resolve(realPath(dirname(at)) ?? dirname(at), target);
    targets.push(at);
  }
  return [...targets, realPath(at) ?? at].map((target) => relative(top, target));
}

/**
 * The entries of `copy` are read as the lines of a `.gitignore`. A guarded file is chosen only by
 * an entry that is guarded itself, so `.env*` leaves `.env.production` out, and `.env.prod*` does not.
 */
export function copyChoice(checkout: string, copy: readonly string[] = DEFAULT_COPY) {
  const matches = matcherOf(copy);
  const matchesKnowingly = matcherOf(copy.filter(isGuarded));
  const isHeldBack = (path: string) => isGuarded(path) && !matchesKnowingly(path);
  return {
    matches,
    allows: (path: string): boolean => {
      if (!matches(path) || isHeldBack(path)) return false;
      return isGuarded(path) || !targetsOf(checkout, path).some(isHeldBack);
    },
  };
}
