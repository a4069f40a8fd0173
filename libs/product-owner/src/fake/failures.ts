import type { JobInput } from '@bloom/contracts';
import type { FindingsReply } from '../replies.ts';
import { labelled } from './label.ts';
import { placeholder } from './outline.ts';

/** It cannot tell a wrong check from a right one, so each requirement that fails gets a fix. */
export const fakeFindings = ({ failures }: JobInput<'JudgeFailures'>): FindingsReply => ({
  findings: failures.map(({ requirement, checks }) => ({
    checks: checks.map(({ id }) => id),
    reason: labelled(`A check of ${requirement.id} fails, so the product is taken to be at fault.`),
    fault: 'product',
    fix: placeholder(`Mend ${requirement.id}`, requirement.text),
  })),
});
