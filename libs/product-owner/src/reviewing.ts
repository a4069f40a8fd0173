import type { JobInput } from '@bloom/contracts';
import type { DiffPart } from './diff.ts';
import { fence } from './fence.ts';
import { criteriaOf } from './rules/review.ts';

/** Well inside a model's context, even for dense text, with room left to think. */
export const PART_BYTES = 200_000;
export const MAX_DIFF_BYTES = 5_000_000;
export const TOO_LARGE = `Not reviewed: the diff is over the limit of ${MAX_DIFF_BYTES / 1e6} MB.`;

/** Read only if its size allows a review. */
export interface StoredDiff {
  size: number;
  read: () => Promise<string>;
}

type Reviewed = Pick<
  JobInput<'ReviewChange'>,
  'task' | 'requirements' | 'decisions' | 'designs' | 'guidance'
>;

/** What a change is held to: the same for every reviewer, in every part and every round. */
export function standard({ task, requirements, decisions, designs, guidance }: Reviewed): string[] {
  const { id, title, kind, follows, instructions, steps } = task;
  const criteria = criteriaOf(task).map((criterion, index) => ({ number: index + 1, criterion }));
  return [
    fence('guidance', guidance),
    fence('requirements', requirements),
    fence('decisions', decisions),
    fence('designs', designs.join('\n\n')),
    fence('task', { id, title, kind, follows, instructions, steps }),
    fence('criteria', criteria),
  ];
}

/** One at a time, so that the first call fills the cache and a spent budget stops the rest. */
export async function readEachPart<Reading>(
  parts: DiffPart[],
  read: (which: string, material: string[]) => Promise<Reading>,
): Promise<Reading[]> {
  const readings = [];
  for (const [index, part] of parts.entries()) {
    const material = [fence('continued-file', part.continues), fence('diff', part.text)];
    readings.push(await read(`part ${index + 1} of ${parts.length}`, material));
  }
  return readings;
}
