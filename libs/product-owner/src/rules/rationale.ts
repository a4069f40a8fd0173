import type { JobInput, Rationale } from '@bloom/contracts';
import { unknownIds } from './ids.ts';
import { leavesRepo } from './tasks.ts';

/** The domain drops an edge that leads nowhere. Here the model gets the chance to mend it. */
export function rationaleProblems(
  { affects, supersedes }: Rationale,
  { requirements, onRecord }: JobInput<'ProposeDecision'>,
): string[] {
  const unbound =
    requirements.length > 0 && affects.requirements.length + affects.paths.length === 0;
  return [
    ...unknownIds(affects.requirements, requirements).map(
      (id) => `It affects "${id}", which is not a requirement.`,
    ),
    ...affects.paths
      .filter(leavesRepo)
      .map((path) => `It affects the path "${path}". Give it from the repo's top.`),
    ...unknownIds(supersedes, onRecord).map(
      (id) => `It supersedes "${id}", which is not an id on record.`,
    ),
    ...(unbound ? ['It affects no requirement and no path, so it would bind no task.'] : []),
  ];
}
