import { JobFailure, type JobInput, type Opinion } from '@bloom/contracts';
import { type Adviser, consult } from '../consult.ts';
import { numberLines, splitDiff } from '../diff.ts';
import { fence } from '../fence.ts';
import { OpinionReply } from '../replies.ts';
import {
  MAX_DIFF_BYTES,
  PART_BYTES,
  readEachPart,
  standard,
  type StoredDiff,
  TOO_LARGE,
} from '../reviewing.ts';
import { opinionOf, opinionProblems } from '../rules/opinion.ts';

type Input = Omit<JobInput<'ReviewAsSpecialist'>, 'diff' | 'docs'> & {
  diff: StoredDiff;
  docs: string | null;
};

export async function reviewAsSpecialist(input: Input, adviser: Adviser): Promise<Opinion> {
  const { role, task } = input;
  if (input.diff.size > MAX_DIFF_BYTES) throw new JobFailure({ kind: 'work', message: TOO_LARGE });
  const diff = numberLines(await input.diff.read());
  const parts = splitDiff(diff, PART_BYTES);
  const prompts = ['specialist', `specialist-${role}`] as const;
  const common = {
    role: 'reviewer' as const,
    background: [fence('docs', input.docs), fence('prd', input.prd), ...standard(input)],
    schema: OpinionReply,
    check: opinionProblems,
  };

  const readings = await readEachPart(parts.length > 1 ? parts : [], (which, material) =>
    consult(adviser, {
      ...common,
      job: 'SpecialistPart',
      doing: `review ${which} of ${task.id} for ${role}`,
      prompts: [...prompts, 'specialist-part'],
      material,
      request: `This is ${which}. Give your ${role} review of it.`,
    }),
  );
  const reply = await consult(adviser, {
    ...common,
    job: 'ReviewAsSpecialist',
    doing: `review ${task.id} for ${role}`,
    prompts: [...prompts],
    material: [readings.length > 0 ? fence('readings', readings) : fence('diff', diff)],
    request: `Give your ${role} review.`,
  });
  return opinionOf(reply, readings);
}
