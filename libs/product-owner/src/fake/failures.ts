import { isDemoPrd, type JobInput } from '@bloom/contracts';
import type { FindingsReply } from '../replies.ts';
import { DEMO_FAULT, demoFinding } from './demo.ts';
import { labelled } from './label.ts';
import { placeholder } from './outline.ts';

type Input = JobInput<'JudgeFailures'>;
type Failure = Input['failures'][number];

/** It cannot tell a wrong check from a right one, so each requirement that fails gets a fix. */
export async function fakeFindings({ prd, failures }: Input): Promise<FindingsReply> {
  const findings = failures.map(async (failure) => ({
    checks: failure.checks.map(({ id }) => id),
    ...(isDemoPrd(prd) && isPlanted(failure) ? await demoFinding() : standInFinding(failure)),
  }));
  return { findings: await Promise.all(findings) };
}

/** The scripted fix replaces a whole file, so it is given once, and for its own fault alone. */
const isPlanted = ({ requirement, earlierProject, earlierFindings, checks }: Failure) =>
  requirement.id === DEMO_FAULT.requirement &&
  earlierProject === undefined &&
  earlierFindings.length === 0 &&
  checks.some(({ name, byOwner }) => name === DEMO_FAULT.check && !byOwner);

const standInFinding = ({ requirement }: Failure) => ({
  reason: labelled(`A check of ${requirement.id} fails, so the product is taken to be at fault.`),
  fault: 'product' as const,
  fix: placeholder(`Mend ${requirement.id}`, requirement.text),
});
