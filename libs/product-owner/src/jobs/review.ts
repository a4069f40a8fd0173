import type { JobInput, JobResult, Review, TaskSpec } from '@bloom/contracts';
import { type Adviser, consult } from '../consult.ts';
import { type DiffPart, splitDiff } from '../diff.ts';
import { fakeReading, fakeReview } from '../fake/review.ts';
import { fence } from '../fence.ts';
import { PartReply, ReviewReply } from '../replies.ts';
import { criteriaOf, reviewOf, reviewProblems } from '../rules/review.ts';

/** Well inside a model's context, even for dense text, with room left to think. */
export const PART_BYTES = 200_000;
export const MAX_DIFF_BYTES = 5_000_000;

type Input = Omit<JobInput<'ReviewChange'>, 'diff'> & {
  /** Read only if its size allows a review. */
  diff: { size: number; read: () => Promise<string> } | null;
};

export async function reviewChange(
  input: Input,
  adviser: Adviser,
): Promise<JobResult<'ReviewChange'>> {
  const { task } = input;
  if (input.diff && input.diff.size > MAX_DIFF_BYTES) return { review: tooLarge(task) };
  const diff = input.diff && (await input.diff.read());
  const parts = splitDiff(diff ?? '', PART_BYTES);
  const readings = parts.length > 1 ? await readParts(input, parts, adviser) : [];

  const criteria = criteriaOf(task);
  const reply = await consult(adviser, {
    job: 'ReviewChange',
    doing: `review ${task.id}`,
    prompts: ['review'],
    background: standard(input),
    material: [
      fence('earlier-reviews', input.earlier),
      fence('claim', input.claim),
      fence('verify', input.verify),
      readings.length > 0 ? fence('readings', readings) : fence('diff', diff),
    ],
    request:
      diff === '' ? 'The diff is empty: nothing changed. Review that.' : 'Review the change.',
    schema: ReviewReply,
    check: (reply) => reviewProblems(reply, criteria),
    scripted: () => fakeReview(criteria, diff),
  });
  // Whoever saw the code found these. The verdict, given from notes, cannot overrule them.
  const defects = readings.flatMap((reading) => reading.defects);
  return { review: reviewOf(reply, criteria, defects) };
}

/** What the change is held to: the same in every part and every round. */
function standard({ task, requirements, guidance }: Input): string[] {
  const { id, title, kind, instructions, steps } = task;
  const criteria = criteriaOf(task).map((criterion, index) => ({ number: index + 1, criterion }));
  return [
    fence('guidance', guidance),
    fence('requirements', requirements),
    fence('task', { id, title, kind, instructions, steps }),
    fence('criteria', criteria),
  ];
}

/** One at a time, so that the first call fills the cache and a spent budget stops the rest. */
async function readParts(input: Input, parts: DiffPart[], adviser: Adviser): Promise<PartReply[]> {
  const readings = [];
  for (const [index, part] of parts.entries()) {
    const which = `part ${index + 1} of ${parts.length}`;
    const reading = await consult(adviser, {
      job: 'ReviewPart',
      doing: `review ${which} of ${input.task.id}`,
      prompts: ['review-part'],
      background: [...standard(input), fence('earlier-reviews', input.earlier)],
      material: [fence('continued-file', part.continues), fence('diff', part.text)],
      request: `This is ${which}. Take your notes.`,
      schema: PartReply,
      scripted: () => fakeReading(part.text),
    });
    readings.push(reading);
  }
  return readings;
}

function tooLarge(task: TaskSpec): Review {
  const summary = `Not reviewed: the diff is over the limit of ${MAX_DIFF_BYTES / 1e6} MB.`;
  const remedy =
    'Take generated, vendored and data files out of the change, or have the task split.';
  return {
    approved: false,
    summary,
    criteria: criteriaOf(task).map((criterion) => ({ criterion, met: false, evidence: summary })),
    findings: [`${summary} ${remedy}`],
  };
}
