import type { JobInput, JobResult, Review, TaskSpec } from '@bloom/contracts';
import { type Adviser, consult } from '../consult.ts';
import { type DiffPart, splitDiff } from '../diff.ts';
import { fence } from '../fence.ts';
import { EditsReviewReply, PartReply, ReviewReply } from '../replies.ts';
import {
  MAX_DIFF_BYTES,
  PART_BYTES,
  readEachPart,
  standard,
  type StoredDiff,
  TOO_LARGE,
} from '../reviewing.ts';
import { criteriaOf, reviewOf, reviewProblems, type Verdicts } from '../rules/review.ts';

type Input = Omit<JobInput<'ReviewChange'>, 'diff'> & { diff: StoredDiff | null };

export async function reviewChange(
  input: Input,
  adviser: Adviser,
): Promise<JobResult<'ReviewChange'>> {
  const { task, deliverable } = input;
  if (deliverable !== undefined) return reviewDeliverable(input, deliverable, adviser);
  if (input.diff && input.diff.size > MAX_DIFF_BYTES) return { review: tooLarge(task) };
  const diff = input.diff && (await input.diff.read());
  const parts = splitDiff(diff ?? '', PART_BYTES);
  const readings = parts.length > 1 ? await readParts(input, parts, adviser) : [];

  const criteria = criteriaOf(task);
  const edited = input.editedTests?.files ?? [];
  const reply = await consult<Verdicts>(adviser, {
    role: 'reviewer',
    job: 'ReviewChange',
    doing: `review ${task.id}`,
    prompts: edited.length > 0 ? ['review', 'review-edited-tests'] : ['review'],
    background: standard(input),
    material: [
      fence('earlier-reviews', input.earlier),
      fence('claim', input.claim),
      fence('verify', input.verify),
      fence('earlier-failure', input.failure ?? ''),
      editedTests(input),
      fence('failure-with-old-tests', input.editedTests?.failure ?? ''),
      readings.length > 0 ? fence('readings', readings) : fence('diff', diff),
    ],
    request:
      diff === '' ? 'The diff is empty: nothing changed. Review that.' : 'Review the change.',
    schema: edited.length > 0 ? EditsReviewReply : ReviewReply,
    check: (reply) => reviewProblems(reply, criteria, edited),
  });
  // Whoever saw the code found these. The verdict, given from notes, cannot overrule them.
  const defects = readings.flatMap((reading) => reading.defects);
  return { review: reviewOf(reply, criteria, defects, edited) };
}

function editedTests(input: Input): string {
  const numbered = input.editedTests?.files.map((path, index) => ({ number: index + 1, path }));
  return fence('edited-tests', numbered ?? []);
}

async function reviewDeliverable(
  input: Input,
  deliverable: string,
  adviser: Adviser,
): Promise<JobResult<'ReviewChange'>> {
  if (Buffer.byteLength(deliverable) > PART_BYTES) {
    const summary = `Not reviewed: the deliverable is over the limit of ${PART_BYTES / 1000} kB.`;
    return { review: unreviewed(input.task, summary, 'Shorten it, or have the task split.') };
  }
  const criteria = criteriaOf(input.task);
  const reply = await consult(adviser, {
    role: 'reviewer',
    job: 'ReviewChange',
    doing: `review ${input.task.id}`,
    prompts: ['review-deliverable'],
    background: standard(input),
    material: [
      fence('earlier-reviews', input.earlier),
      fence('claim', input.claim),
      fence('deliverable', deliverable),
    ],
    request: deliverable.trim() ? 'Review the deliverable.' : 'Nothing was handed in. Review that.',
    schema: ReviewReply,
    check: (reply) => reviewProblems(reply, criteria),
  });
  return { review: reviewOf(reply, criteria, []) };
}

function readParts(input: Input, parts: DiffPart[], adviser: Adviser): Promise<PartReply[]> {
  return readEachPart(parts, (which, material) =>
    consult(adviser, {
      role: 'reviewer',
      job: 'ReviewPart',
      doing: `review ${which} of ${input.task.id}`,
      prompts: ['review-part'],
      background: [...standard(input), fence('earlier-reviews', input.earlier), editedTests(input)],
      material,
      request: `This is ${which}. Take your notes.`,
      schema: PartReply,
    }),
  );
}

function tooLarge(task: TaskSpec): Review {
  const remedy =
    'Take generated, vendored and data files out of the change, or have the task split.';
  return unreviewed(task, TOO_LARGE, remedy);
}

function unreviewed(task: TaskSpec, summary: string, remedy: string): Review {
  return {
    approved: false,
    summary,
    criteria: criteriaOf(task).map((criterion) => ({ criterion, met: false, evidence: summary })),
    findings: [`${summary} ${remedy}`],
  };
}
