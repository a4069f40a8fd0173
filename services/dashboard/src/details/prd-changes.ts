import { diffArrays, diffWordsWithSpace } from 'diff';
import type { Prd } from '../api/resources.ts';

export interface Piece {
  text: string;
  change?: 'added' | 'removed';
}

export interface Line {
  id?: string;
  pieces: Piece[];
}

const changeOf = ({ added, removed }: { added: boolean; removed: boolean }) =>
  added ? 'added' : removed ? 'removed' : undefined;

const reworded = (before: string, after: string): Piece[] =>
  diffWordsWithSpace(before, after).map((part) => ({ text: part.value, change: changeOf(part) }));

const relisted = (before: string[], after: string[]): Line[] =>
  diffArrays(before, after).flatMap((part) =>
    part.value.map((text) => ({ pieces: [{ text, change: changeOf(part) }] })),
  );

/** A PRD with what changed since `before` marked. Requirements are matched by id, never by place. */
export function markChanges(before: Prd, after: Prd) {
  const textOf = (prd: Prd, id: string) => prd.requirements.find((r) => r.id === id)?.text ?? '';
  const ids = new Set([...after.requirements, ...before.requirements].map(({ id }) => id));
  const requirements = [...ids].map((id) => ({
    id,
    pieces: reworded(textOf(before, id), textOf(after, id)),
  }));
  const lists: Record<string, Line[]> = {
    Goals: relisted(before.goals, after.goals),
    Requirements: requirements,
    'Non-goals': relisted(before.nonGoals, after.nonGoals),
    Assumptions: relisted(before.assumptions, after.assumptions),
  };
  return {
    title: reworded(before.title, after.title),
    summary: reworded(before.summary, after.summary),
    lists,
  };
}
