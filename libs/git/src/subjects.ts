import type { Convention } from '@bloom/contracts';

/** The types of Conventional Commits that Bloom chooses among. */
export type SubjectType = 'feat' | 'fix' | 'docs' | 'test' | 'refactor' | 'chore' | 'revert';

const TYPE = /^(build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test)(\([^)]*\))?!?: +/;

const TYPES_BY_TITLE: [RegExp, SubjectType][] = [
  [/^revert\b/i, 'revert'],
  [/^(fix|mend|repair|correct|prevent|resolve|stop)\b/i, 'fix'],
  [/^document\b|^(add|update|write) (the |a )?(docs|documentation|readme)\b/i, 'docs'],
  [/^test\b|^(add|write) (the |a )?(\w+ )?tests?( for\b|$)/i, 'test'],
  [/^(refactor|rename|extract|simplify|restructure)\b/i, 'refactor'],
  [/^(bump|upgrade)\b/i, 'chore'],
];

/** Fewer subjects show no habit. */
const FEWEST_SUBJECTS = 3;
const SHARE_OF_A_HABIT = 0.7;

const isHabit = (subjects: string[], shape: RegExp) =>
  subjects.length >= FEWEST_SUBJECTS &&
  subjects.filter((subject) => shape.test(subject)).length >= subjects.length * SHARE_OF_A_HABIT;

/** The convention that most of these subjects follow. */
export function conventionOf(subjects: string[]): Convention {
  const typed = isHabit(subjects, TYPE);
  const phrases = subjects.map((subject) => subject.replace(TYPE, ''));
  if (isHabit(phrases, /^\p{Lu}/u)) return { typed, initial: 'upper' };
  // In `net/http: Add a timeout`, the first word is a place in the code and shows no habit.
  const isLower = isHabit(phrases, /^(?!\S+: )\p{Ll}/u);
  return { typed, initial: isLower || typed ? 'lower' : null };
}

/** Words a title as a subject. Without `type`, the title's first words choose one. */
export function conventional(title: string, convention?: Convention, type?: SubjectType): string {
  if (!convention || TYPE.test(title)) return title;
  if (!convention.typed) return withInitial(title, convention);
  const chosen = type ?? TYPES_BY_TITLE.find(([shape]) => shape.test(title))?.[1] ?? 'feat';
  const phrase = title.replace(/^revert "(.*)"$/i, '$1').replace(/^fix:? +|\.+$/gi, '');
  return `${chosen}: ${withInitial(phrase, convention)}`;
}

/** Changes only a plain word: `CSV`, `parseDate` and `index.js` keep their case. */
function withInitial(phrase: string, { initial }: Convention): string {
  if (initial === null) return phrase;
  return phrase.replace(/^\p{L}(?=[\p{Ll}-]*[,:]?( |$))/u, (letter) =>
    initial === 'lower' ? letter.toLowerCase() : letter.toUpperCase(),
  );
}
