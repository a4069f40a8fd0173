import type { JobInput, JobResult } from '@bloom/contracts';
import { type Adviser, investigate } from '../consult.ts';
import { fence } from '../fence.ts';
import { StudiesReply } from '../replies.ts';
import { describeRepo } from '../repos.ts';
import { standard } from '../reviewing.ts';
import { designOf, studiesProblems } from '../rules/studies.ts';
import { codeToolsOf } from '../tools/definitions.ts';

export async function drawStudies(
  input: JobInput<'DrawStudies'>,
  adviser: Adviser,
): Promise<JobResult<'DrawStudies'>> {
  const { task, previous, feedback, withScenes } = input;
  const reply = await investigate(adviser, codeToolsOf(adviser.access), async (hasTools) => ({
    role: 'designer',
    job: 'DrawStudies',
    doing: `draw studies for ${task.id}`,
    prompts: ['draw-studies', withScenes ? 'scenes' : 'no-scenes'],
    background: [
      await describeRepo(adviser, hasTools, ''),
      fence('product', input.product),
      ...standard(input),
    ],
    material: [fence('previous-studies', previous), fence('changes', feedback)],
    request: previous ? 'Revise the studies.' : 'Draw the studies.',
    schema: StudiesReply,
    check: studiesProblems,
  }));
  return { design: designOf(reply, withScenes) };
}
