import type { Adviser } from './consult.ts';
import { fence } from './fence.ts';

/** For a model with tools, a short map of the job's repo. For one with none, `survey`. */
export async function describeRepo({ access }: Adviser, hasTools: boolean, survey?: string) {
  const [repo] = access?.repos ?? [];
  if (hasTools) return fence('map', (await repo?.describe('map')) ?? '');
  return fence('survey', survey ?? (await repo?.describe('survey')) ?? '');
}

interface Citing {
  id: string;
  existing: string[];
  repo?: string | null;
}

/** An agent that is sent to follow a file which is not there makes one up. */
export async function citationProblems({ access }: Adviser, tasks: Citing[]): Promise<string[]> {
  const problems = [];
  for (const reader of access?.repos ?? []) {
    const own = tasks.filter(({ repo = access?.repos[0]?.name }) => repo === reader.name);
    const cited = [...new Set(own.flatMap(({ existing }) => existing))];
    const missing = cited.length > 0 ? await reader.missing(cited) : [];
    for (const { id, existing } of own) {
      for (const path of existing.filter((each) => missing.includes(each))) {
        problems.push(
          `Task "${id}" calls "${path}" existing, but the repo has no such file or folder. Name the real one from the repo's top, or say in the instructions that it is new.`,
        );
      }
    }
  }
  return problems;
}
