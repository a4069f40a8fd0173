import { z } from 'zod';
import { Check, ChecksRun, Judgement } from '../proof.ts';
import { event } from './definition.ts';

/** Its id or, for a requirement of an earlier project, `<project>/<id>`. */
const requirement = { requirement: z.string() };

export const acceptanceEvents = {
  TestingBegan: event('The tester is to write checks for these requirements.', {
    requirements: z.array(z.string()),
  }),
  TestingEnded: event("The tester's turn is over. `problem` says why, if it did not finish.", {
    agent: z.string(),
    problem: z.string().optional(),
    howToTry: z.string(),
    caveats: z.array(z.string()),
  }),
  CheckAdded: event('A check was handed in. It replaces one of the same name.', {
    ...requirement,
    check: Check,
    replaces: z.boolean().optional(),
  }),
  RequirementSkipped: event('The tester or the owner said why a requirement is not checked.', {
    ...requirement,
    why: z.string(),
  }),
  ChecksRetired: event(
    "A requirement's checks no longer count, and are no longer run. With `checks`, only those.",
    { ...requirement, checks: z.array(z.string()).optional() },
  ),
  ChecksRequested: event("A person asked for the checks to be run on the target's head.", {}),
  ChecksRan: event('Bloom ran checks.', ChecksRun.shape),
  ChecksNotRun: event('The checks could not be run. With `skipped`, the owner said to go on.', {
    why: z.string(),
    skipped: z.boolean(),
  }),
  FailuresJudged: event(
    'The Product Owner read why checks fail. `task` is the fix that it added.',
    {
      findings: z.array(Judgement.omit({ fix: true }).extend({ task: z.string().optional() })),
    },
  ),
  FailureDecided: event('The owner said what is to become of a requirement that fails.', {
    ...requirement,
    choice: z.enum(['mend', 'accept', 'retire']),
    advice: z.string().optional(),
    by: z.string(),
  }),
};
