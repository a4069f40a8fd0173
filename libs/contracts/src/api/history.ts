import { z } from 'zod';
import { DecisionRecord, PassedOver } from '../decisions.ts';
import { Link } from '../github.ts';
import { Requirement, Review } from '../planning.ts';
import { SpecialistResult } from '../team.ts';
import { CheckView, ProofView } from './report.ts';

/** What its checks say of a requirement today. The report has their runs. */
export const ProofSummary = ProofView.pick({ status: true, note: true }).extend({
  checks: z.array(CheckView.pick({ id: true, name: true, verdict: true, explanation: true })),
});
export type ProofSummary = z.infer<typeof ProofSummary>;

export const DecisionView = z.object({
  ...DecisionRecord.shape,
  /** The same before and after it has landed. */
  key: z.string(),
  repo: z.string(),
  /** These two are null until it has landed. */
  id: z.string().nullable(),
  path: z.string().nullable(),
  /** The key of the record that replaced it. `status` says so too, whatever its file says. */
  supersededBy: z.string().nullable(),
  /** The tasks that were merged while it bound them. */
  builtOn: z.array(z.string()),
});
export type DecisionView = z.infer<typeof DecisionView>;

export const Approval = z.object({
  /** Such as `prd-2` or `plan-1`. */
  id: z.string(),
  what: z.enum(['prd', 'plan', 'design', 'issue', 'merge', 'overrule']),
  by: z.string(),
  /** By `--yes`, or in a graph that asks nobody. */
  automatic: z.boolean(),
  at: z.string(),
});
export type Approval = z.infer<typeof Approval>;

/** Why a commit exists. What it says of the past is as it was when the commit landed. */
export const LandingView = z.object({
  project: z.string(),
  repo: z.string(),
  task: z.object({ id: z.string(), title: z.string(), agent: z.string().nullable() }),
  commit: z.string(),
  /** The head of the work, which a squash or a rebase leaves out of the branch. */
  head: z.string().nullable(),
  target: z.string(),
  at: z.string(),
  pull: Link.nullable(),
  mergedByPerson: z.boolean(),
  simulated: z.boolean(),
  files: z.array(z.string()),
  requirements: z.array(
    Requirement.extend({
      revision: z.int(),
      /** Its text in the PRD today, or null if it has been dropped. */
      now: z.string().nullable(),
      /** Null once it has been reworded or dropped: today's checks are of other words. */
      proof: ProofSummary.nullable(),
    }),
  ),
  /** The requirements of earlier projects that the task was added to mend. */
  mends: z.array(Requirement.extend({ project: z.string(), projectName: z.string() })).optional(),
  /** Of a small fix, which has no requirement: what its owner asked for, in their words. */
  request: z.string().optional(),
  /** Those that bound the task then, with their status today. */
  decisions: z.array(DecisionView),
  review: Review.nullable(),
  specialists: z.array(SpecialistResult),
  approvals: z.array(Approval),
  /** The tasks that have since reworked, removed or reverted it. */
  followedBy: z.array(z.string()),
  /** The one of those that has taken its change out again. */
  revertedBy: z.string().optional(),
  spentUsd: z.number(),
  unpricedTokens: z.int(),
});
export type LandingView = z.infer<typeof LandingView>;

export const GraphView = z.object({
  /** A node's id is `<type>:<name>`. */
  nodes: z.array(
    z.object({
      id: z.string(),
      type: z.enum([
        'requirement',
        'decision',
        'approval',
        'task',
        'change',
        'commit',
        'file',
        'check',
      ]),
      label: z.string(),
      /** Of a requirement, its proof's status or `dropped`. Of a check, its verdict. */
      status: z.string().nullable(),
    }),
  ),
  edges: z.array(
    z.object({
      from: z.string(),
      type: z.enum([
        'serves',
        'depends_on',
        'follows',
        'affects',
        'supersedes',
        'motivates',
        'derives_from',
        'built_on',
        'delivers',
        'lands',
        'touches',
        'checks',
      ]),
      to: z.string(),
    }),
  ),
  coverage: z.array(
    Requirement.extend({
      ...ProofSummary.shape,
      /** Work that landed for an earlier wording of the requirement is in neither list. */
      planned: z.array(z.string()),
      merged: z.array(z.string()),
      /** What the reviews said of those tasks' criteria. It has no bearing on `status`. */
      evidence: z.array(Review.shape.criteria.element.extend({ task: z.string() })),
    }),
  ),
  /** Decision records that the graph lacks, because they could not be read. */
  passedOver: z.array(PassedOver.extend({ repo: z.string() })).optional(),
});
export type GraphView = z.infer<typeof GraphView>;
