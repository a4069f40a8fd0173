// Acceptance: checks, what Bloom saw when it ran them, and what that says of each requirement.
import { z } from 'zod';
import { BlobRef } from './delivery.ts';
import { BranchName, CommitId, Time } from './names.ts';
import { Prd, Requirement } from './planning.ts';

/** The name of the tester in transcripts, the ledger and agents' tokens. */
export const TESTER_LOG = '@tester';

export const MAX_CHECK_CHARACTERS = 200_000;
export const MAX_CHECKS_PER_REQUIREMENT = 20;

export const ProofStatus = z.enum(['proven', 'unchanged', 'failed', 'unproven']);
export type ProofStatus = z.infer<typeof ProofStatus>;

export const CheckName = z
  .string()
  .regex(
    /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.+ -]{0,79}$/u,
    "Name a check's file with letters, digits, dots and dashes, at most 80 of them",
  );

/** One executable file that shows whether a requirement is met. */
export const Check = z.object({
  /** The same file, handed in for the same wording of a requirement, has the same id. */
  id: z.string(),
  name: CheckName,
  content: BlobRef,
  /** It is for behaviour that must not change, so it is meant to pass before the project too. */
  stays: z.boolean(),
  /** The agent's name, or the person's account. */
  by: z.string(),
  byOwner: z.boolean(),
});
export type Check = z.infer<typeof Check>;

/** What Bloom saw when it ran one check on one commit. */
export const CheckRun = z.object({
  commit: CommitId,
  /** `flaky`: it both passed and failed there. */
  outcome: z.enum(['passed', 'failed', 'flaky']),
  /** Redacted. Of a long output, its failures and its end. Of a flaky check, that of a failing run. */
  output: z.string(),
  /** How many lines at the end of `output` are Bloom's own, such as how the check exited. */
  addedLines: z.int().optional(),
  /** What it left in `$BLOOM_EVIDENCE`. */
  files: z.array(z.object({ name: z.string(), content: BlobRef })),
});
export type CheckRun = z.infer<typeof CheckRun>;

/** What the check printed, apart from what Bloom added. */
export function splitOutput({ output, addedLines = 0 }: CheckRun) {
  const lines = output.split('\n');
  const added = lines.splice(lines.length - addedLines);
  return { printed: lines.join('\n'), added: added.join(' ') };
}

export const CheckVerdict = z
  .enum([
    'proves',
    'holds',
    'fails',
    'passed_before',
    'failed_before',
    'flaky',
    'wrong',
    'not_compared',
    'not_run',
  ])
  .describe(
    '`proves`: it failed before the project, and passes now. `holds`: it is a `stays` check, and passes on both. `fails`: it fails now, or has begun to flicker. The rest prove nothing; `explanation` says why.',
  );
export type CheckVerdict = z.infer<typeof CheckVerdict>;

/** `before` is its run on the commit where the project began. */
export const CheckRuns = z.object({ before: CheckRun.optional(), now: CheckRun.optional() });

/** The commit where a project began. With `parent`, it is the one before `commit`, if there is one. */
export const Start = z.object({ commit: CommitId, parent: z.boolean() });
export type Start = z.infer<typeof Start>;

/** A requirement of another project on the same repo, with the checks that have passed for it. */
export const EarlierRequirement = z.object({
  project: z.string(),
  projectName: z.string(),
  requirement: Requirement,
  /** When its checks first passed. */
  since: Time,
  checks: z.array(Check.extend(CheckRuns.shape)),
});
export type EarlierRequirement = z.infer<typeof EarlierRequirement>;

export const ChecksRun = z.object({
  /** The target's head. */
  commit: CommitId,
  runs: z.array(CheckRuns.extend({ check: z.string(), now: CheckRun })),
  /** Why nothing could be run on the commit where the project began. */
  notCompared: z.string().optional(),
  /** Where earlier projects' checks were run too: for how many requirements, those that failed or flickered, and the ids of the checks that passed. */
  earlier: z
    .object({
      count: z.int(),
      failed: z.array(EarlierRequirement),
      passed: z.array(z.string()).optional(),
    })
    .optional(),
});
export type ChecksRun = z.infer<typeof ChecksRun>;

/** All that the tester's prompt is made from. It holds nothing that an engineer has said. */
export const TesterBrief = z.object({
  role: z.literal('tester'),
  project: z.string(),
  idea: z.string(),
  prd: Prd,
  guidance: z.string(),
  subfolder: z.string().optional(),
  setup: z.string().optional(),
  /** The requirements to check in this turn, each with the checks that it has. */
  requirements: z.array(
    z.object({
      id: z.string(),
      /** `problem` is set on one that has come back. */
      checks: z.array(
        Check.pick({ name: true, content: true, stays: true }).extend({
          problem: z.string().optional(),
        }),
      ),
    }),
  ),
});
export type TesterBrief = z.infer<typeof TesterBrief>;

/** The branch whose head is tested. `base` stands in for it if it does not exist. */
export const Tested = z.object({ branch: BranchName, base: BranchName, start: Start.optional() });
export type Tested = z.infer<typeof Tested>;

/** The Product Owner's reading of some failing checks, which have one cause. */
export const Judgement = z.object({
  checks: z.array(z.string()),
  reason: z.string(),
  /** `product`: it needs `fix`. `check`: the checks are wrong. `owner`: only they can say. */
  fault: z.enum(['product', 'check', 'owner']),
  fix: z
    .object({
      title: z.string().min(1),
      instructions: z.string(),
      acceptanceCriteria: z.array(z.string()),
      paths: z.array(z.string()),
    })
    .optional(),
});
export type Judgement = z.infer<typeof Judgement>;

const requirement = { requirement: z.string().max(200) };

export const proofCommands = {
  AddCheck: z.object({
    ...requirement,
    ...Check.pick({ name: true, content: true, stays: true }).shape,
  }),
  /** From the owner, it also retires the requirement's checks. */
  SkipRequirement: z.object({
    ...requirement,
    why: z.string().trim().min(1).max(2000, 'Give the reason in 2,000 characters or fewer'),
  }),
  /** From a later project, in which the owner retired these. `why` is shown if no check is left. */
  RetireChecks: z.object({ ...requirement, checks: z.array(z.string()), why: z.string() }),
  RequestChecks: z.object({}),
};

/** As in "3 of 5 requirements proven, 1 failed, 1 unproven". */
export function describeProof(counts: Record<ProofStatus, number>): string {
  const all = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const rest = (['unchanged', 'failed', 'unproven'] as const).filter(
    (status) => counts[status] > 0,
  );
  return [
    `${counts.proven} of ${all} requirement${all === 1 ? '' : 's'} proven`,
    ...rest.map((status) => `${counts[status]} ${status}`),
  ].join(', ');
}
