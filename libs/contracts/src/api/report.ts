import { z } from 'zod';
import { Requirement } from '../planning.ts';
import { Check, CheckRun, CheckVerdict, ProofStatus } from '../proof.ts';
import { ProjectStatus } from './resources.ts';

export const CheckView = Check.extend({
  verdict: CheckVerdict,
  /** The verdict as a sentence that follows the check's name. */
  explanation: z.string(),
  /** It has shown its requirement to be met, so later projects run it, and it is exported. */
  standing: z.boolean(),
  /** False for a tester's check that proves nothing, which later runs leave out. */
  runsAgain: z.boolean(),
  /** Its run on the commit where the project began, and its last run on the target. */
  before: CheckRun.nullable(),
  now: CheckRun.nullable(),
});
export type CheckView = z.infer<typeof CheckView>;

export const ProofView = Requirement.extend({
  status: ProofStatus,
  /** Why it is unproven, or what is being done about its failure. */
  note: z.string().nullable(),
  checks: z.array(CheckView),
});
export type ProofView = z.infer<typeof ProofView>;

export const ReportView = z.object({
  project: z.string(),
  name: z.string(),
  title: z.string(),
  status: ProjectStatus,
  /** As in "3 of 5 requirements proven, 1 failed, 1 unproven". With no PRD, it counts the tasks. */
  headline: z.string(),
  requirements: z.array(ProofView),
  /** How many requirements of the repo's earlier projects were checked too, and those that fail. */
  earlier: z.object({
    count: z.int(),
    failed: z.array(ProofView.extend({ project: z.string(), projectName: z.string() })),
  }),
  /** The last run of the checks. `running` is true from a request for one until its end. */
  checking: z.object({
    running: z.boolean(),
    branch: z.string().nullable(),
    commit: z.string().nullable(),
    problem: z.string().nullable(),
  }),
  /** `task` is `tester` for the tester's. */
  caveats: z.array(z.object({ task: z.string(), text: z.string() })),
  /** Markdown, by a model. */
  howToTry: z.string(),
  spentUsd: z.number(),
  unpricedTokens: z.int(),
  /** What waits for a person. */
  questions: z.array(z.object({ id: z.string(), text: z.string() })),
  simulated: z.array(z.string()),
  /** The whole report in Markdown, as the project's last message has it. */
  text: z.string(),
});
export type ReportView = z.infer<typeof ReportView>;
