import type { Requirement } from '@bloom/contracts';
import { distance } from 'fastest-levenshtein';
import { repeatedIds } from './ids.ts';

/** Texts this alike are taken for one requirement, lightly reworded. */
const SAME = 0.85;

export const numberOf = ({ id }: Requirement) => Number(id.slice(1));

/** A reply's requirement as it is kept: with no empty `observe`. */
export const requirementOf = ({ observe, ...rest }: Requirement): Requirement => ({
  ...rest,
  ...(observe && { observe }),
});

/** `highest` is the last number ever used, which may be that of a requirement since dropped. */
export function prdProblems(
  requirements: Requirement[],
  earlier: Requirement[],
  highest = Math.max(0, ...earlier.map(numberOf)),
): string[] {
  const known = new Set(earlier.map(({ id }) => id));
  const reused = requirements.filter((one) => !known.has(one.id) && numberOf(one) <= highest);
  return [
    ...repeatedIds('requirement', requirements),
    ...earlier.flatMap((old) => renumbering(old, requirements, earlier)),
    ...reused.map(({ id }) => `${id} is a retired id. Number new ones from R${highest + 1}.`),
  ];
}

/** An old requirement has moved if another id now reads more like it than like its own past. */
function renumbering(old: Requirement, now: Requirement[], earlier: Requirement[]): string[] {
  const withId = (id: string, all: Requirement[]) => all.find((one) => one.id === id);
  const inPlace = likeness(old, withId(old.id, now));
  const moved = now.find((one) => {
    const alike = likeness(old, one);
    return alike >= SAME && alike > inPlace && alike > likeness(one, withId(one.id, earlier));
  });
  if (!moved) return [];
  return [`${old.id} was renumbered to ${moved.id}. A requirement keeps its id; leave gaps.`];
}

function likeness({ text }: Requirement, other: Requirement | undefined): number {
  if (!other) return 0;
  return 1 - distance(text, other.text) / Math.max(text.length, other.text.length, 1);
}
