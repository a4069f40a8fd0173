import { diffArrays } from 'diff';
import type { Prd } from '../api/resources.ts';

/** One wording of a passage. A reworded passage is two of these, so that each can be read whole. */
export interface Line {
  change?: 'added' | 'removed';
  /** `differs` marks the words that the other wording lacks. */
  pieces: { text: string; differs: boolean }[];
}

/** Wordings that share less of their words than this are not compared word by word. */
const ALIKE = 0.4;
/** Comparing takes time by the square of this. */
const MOST_EDITS = 400;

const whole = (text: string, change?: Line['change']): Line[] =>
  text ? [{ change, pieces: [{ text, differs: false }] }] : [];

/** Each with the space after it. Code is one word, so that no mark cuts through its backticks. */
const wordsOf = (text: string) => text.match(/(?:`[^`]+`|\S)+\s*/g) ?? [];

export function reworded(before = '', after = ''): Line[] {
  const [old, now] = [wordsOf(before), wordsOf(after)];
  const comparator = (a: string, b: string) => a.trim() === b.trim();
  const parts = diffArrays(old, now, { comparator, maxEditLength: MOST_EDITS }) ?? [];
  const shared = parts.reduce(
    (sum, part) => sum + (part.added || part.removed ? 0 : part.count),
    0,
  );
  const longest = Math.max(old.length, now.length);
  if (shared === longest) return whole(after);
  if (shared < longest * ALIKE) return [...whole(before, 'removed'), ...whole(after, 'added')];

  function wording(words: string[], change: 'added' | 'removed'): Line {
    const left = [...words];
    const pieces = parts
      .filter((part) => !part[change === 'added' ? 'removed' : 'added'])
      .map((part) => ({ text: left.splice(0, part.count).join(''), differs: part[change] }));
    return { change, pieces };
  }
  return [wording(old, 'removed'), wording(now, 'added')];
}

/** An item that stands where another was is taken for its new wording. */
function relisted(before: string[], after: string[]): Line[][] {
  return diffArrays(before, after).flatMap(({ value, added, removed }, at, parts) => {
    if (!added && !removed) return value.map((text) => whole(text));
    if (added && parts[at - 1]?.removed) return [];
    const next = parts[at + 1];
    const [old, now] = added ? [[], value] : [value, next?.added ? next.value : []];
    const length = Math.max(old.length, now.length);
    return Array.from({ length }, (_, index) => reworded(old[index], now[index]));
  });
}

const find = (prd: Prd, id: string) => prd.requirements.find((each) => each.id === id);
const isChanged = (lines: Line[]) => lines.some(({ change }) => change);

/** A PRD with what changed since `before` marked. Requirements are matched by id, never by place. */
export function markChanges(before: Prd, after: Prd) {
  const ids = new Set([...after.requirements, ...before.requirements].map(({ id }) => id));
  const requirements = [...ids].map((id) => {
    const [old, now] = [find(before, id), find(after, id)];
    const [text, observe] = [reworded(old?.text, now?.text), reworded(old?.observe, now?.observe)];
    const isReworded = isChanged(text) || isChanged(observe);
    const change = !old ? 'new' : !now ? 'dropped' : isReworded ? 'reworded' : undefined;
    return { id, text, observe, change } as const;
  });
  return {
    title: reworded(before.title, after.title),
    summary: reworded(before.summary, after.summary),
    goals: relisted(before.goals, after.goals),
    requirements,
    nonGoals: relisted(before.nonGoals, after.nonGoals),
    assumptions: relisted(before.assumptions, after.assumptions),
  };
}

/** What a revision did, as in "R2 reworded · R4 new · goals changed". */
export function summarize(before: Prd, after: Prd): string {
  const { requirements, title, summary, goals, nonGoals, assumptions } = markChanges(before, after);
  const rest = { title, summary, goals, 'non-goals': nonGoals, assumptions };
  const groups = {
    ...Object.fromEntries(
      ['new', 'reworded', 'dropped'].map((change) => [
        change,
        requirements.flatMap((each) => (each.change === change ? each.id : [])),
      ]),
    ),
    changed: Object.entries(rest).flatMap(([name, lines]) => (isChanged(lines.flat()) ? name : [])),
  };
  const said = Object.entries(groups)
    .flatMap(([change, names]) => (names.length > 0 ? `${names.join(', ')} ${change}` : []))
    .join(' · ');
  return said ? said.charAt(0).toUpperCase() + said.slice(1) : 'No wording changed';
}
