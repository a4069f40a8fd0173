import { z } from 'zod';
import { Author, QuestionType } from '../conversation.ts';
import { DesignView } from '../design.ts';
import { GitHubBinding, Link } from '../github.ts';
import { Actor, Role } from '../names.ts';
import { Milestone, Plan, Prd, Review, TaskSpec, TaskStage, TaskStatus } from '../planning.ts';
import { ProofStatus } from '../proof.ts';
import { ModelChoice } from '../settings.ts';
import { Tokens } from '../spend.ts';
import { SpecialistResult } from '../team.ts';

export const ProjectStatus = z.enum([
  'planning',
  'building',
  'paused',
  'done',
  'reverted',
  'idle',
  'archived',
]);
export type ProjectStatus = z.infer<typeof ProjectStatus>;

/** Its work is over: all of it has landed, or has been taken out again. */
export const hasEnded = (status: ProjectStatus) => status === 'done' || status === 'reverted';

export const ProjectView = z.object({
  id: z.string(),
  name: z.string(),
  owner: z.string(),
  members: z.array(z.object({ account: z.string(), role: Role })),
  status: ProjectStatus,
  /** Left out of the sidebar, and nothing more. */
  hidden: z.boolean(),
  /** Nothing will move until a person acts. False once it is done, archived or declined. */
  needsPerson: z.boolean(),
  waitingFor: z.string().nullable(),
  /** What the Product Owner is busy with, to follow "to", as in "write the PRD". */
  composing: z.string().nullable(),
  /** The lifecycle node that the project is at. */
  node: z.string().nullable(),
  folder: z.string().nullable(),
  planFile: z.string().nullable(),
  repos: z.array(
    z.object({
      name: z.string(),
      path: z.string(),
      defaultBranch: z.string(),
      /** Where changes land. */
      target: z.string(),
      /** With `deliver: feature`: the branch that the work gathers on, until it lands. */
      featureBranch: z.string().nullable(),
      /** The commands in force: the owner's, or else the approved plan's. */
      setup: z.string().nullable(),
      verify: z.string().nullable(),
      github: GitHubBinding.nullable(),
    }),
  ),
  model: ModelChoice.nullable(),
  engineer: z.string(),
  /** What is not real here, in words to show beside the project: the fake model, the simulator. */
  simulated: z.array(z.string()),
  prd: Prd.extend({ revision: z.int(), path: z.string().nullable() }).nullable(),
  milestones: z.array(
    Milestone.extend({
      finished: z.boolean(),
      /** Set where it has ended without these tasks. */
      cancelled: z.array(z.string()).optional(),
    }),
  ),
  taskCounts: z.record(TaskStatus, z.int()),
  /** The same in words, as in "3 of 5 tasks done, 1 reverted". A reverted task does not count as done. */
  tally: z.string(),
  /** The numbers of `tally`. `total` leaves out cancelled tasks, and reverts that are done. */
  tallyCounts: z.object({ done: z.int(), total: z.int(), reverted: z.int(), cancelled: z.int() }),
  /** The tasks that are moving: under way, and waiting for no person, budget or slot. */
  working: z.int(),
  /** When a task was last done. */
  lastDoneAt: z.string().nullable(),
  /** How many requirements have each status. Null with no PRD. */
  proofCounts: z.record(ProofStatus, z.int()).nullable(),
  /** The same in words, as in "3 of 5 requirements proven, 1 failed, 1 unproven". */
  proofHeadline: z.string().nullable(),
  openQuestions: z.int(),
  /** Each specialist, over the last look that it took at each task. */
  specialists: z.array(
    SpecialistResult.pick({ role: true, login: true }).extend({
      reviewed: z.int(),
      pending: z.int(),
      failed: z.int(),
      findings: z.int(),
    }),
  ),
  spentUsd: z.number(),
  /** Tokens of models with no known price, which `spentUsd` leaves out. */
  unpricedTokens: z.int(),
  budgetUsd: z.number(),
  createdAt: z.string(),
});
export type ProjectView = z.infer<typeof ProjectView>;

/** Waiting for it is no use: it needs a person, is archived, or is idle since it was declined. */
export const standsStill = ({ needsPerson, status, waitingFor, composing }: ProjectView) =>
  needsPerson ||
  (!composing && (status === 'archived' || (status === 'idle' && waitingFor !== null)));

export const TaskView = z.object({
  id: z.string(),
  project: z.string(),
  title: z.string(),
  /** Its place in the plan. */
  order: z.int(),
  status: TaskStatus,
  stage: TaskStage.nullable(),
  waitingFor: z.string().nullable(),
  dependsOn: z.array(z.string()),
  attempts: z.int(),
  notes: z.array(z.object({ text: z.string(), author: z.string(), time: z.string() })),
  branch: z.string().nullable(),
  /** The branches that its work lands on, in order. */
  targets: z.array(z.string()),
  spec: TaskSpec,
  agent: z.string().nullable(),
  simulated: z.boolean(),
  workspace: z.string().nullable(),
  session: z.string().nullable(),
  summary: z.string(),
  /** What its agent says is unfinished, untested or doubtful. */
  caveats: z.array(z.string()),
  /** What it last handed in, or left after a turn. */
  work: z
    .object({
      base: z.string(),
      head: z.string(),
      /** `verification` is a pass of this very work. */
      verified: z.boolean(),
      /** The last of `reviews` is of this very work. */
      reviewed: z.boolean(),
      /** Why the gate refuses it. */
      refusal: z.string().nullable(),
      /** The paths that a person has let past the gate. */
      allowed: z.array(z.string()),
    })
    .nullable(),
  /** Why its work came back, until it is handed in again. */
  feedback: z.array(z.object({ reason: z.string(), text: z.string() })),
  reviews: z.array(Review),
  specialists: z.array(SpecialistResult),
  /** The Designer's latest studies. */
  design: DesignView.nullable(),
  issue: Link.nullable(),
  pullRequest: Link.extend({ state: z.enum(['open', 'closed', 'merged']) }).nullable(),
  /** It is blocked, or has been still past the second threshold. */
  needsAttention: z.boolean(),
  lastActivityAt: z.string().nullable(),
  verification: z.object({ outcome: z.string(), output: z.string() }).nullable(),
  /** Set for a task that Bloom added to deliver a feature, to keep it up with its target, or for feedback on it. */
  duty: z.enum(['deliver', 'catch_up', 'feedback']).nullable(),
  /** Its status is `done`, but this task has taken its change out again. */
  revertedBy: z.string().nullable(),
  /** The commit that landed it. */
  commit: z.string().nullable(),
  spentUsd: z.number(),
  startedAt: z.string().nullable(),
  completedAt: z.string().nullable(),
});
export type TaskView = z.infer<typeof TaskView>;

/** A task's status as people are told it. */
export const shownStatus = ({ status, revertedBy }: TaskView) => (revertedBy ? 'reverted' : status);

export const QuestionView = z.object({
  id: z.string(),
  project: z.string(),
  type: QuestionType,
  /** Why it was asked, such as `proposal`, `decision` or `confirm`. More kinds may come. */
  purpose: z.string(),
  text: z.string(),
  choices: z.array(z.string()),
  task: z.string().nullable(),
  workspace: z.string().nullable(),
  session: z.string().nullable(),
  /** What the answer "always" can allow for the session, the smallest first: `always: <rule>`. */
  rules: z.array(z.string()),
  /** No other member can answer it. */
  forOwner: z.boolean(),
  /** The choices that no other member can give. */
  ownersChoices: z.array(z.string()),
  /** Markdown to read before answering: the PRD or the plan under approval. */
  document: z.string().nullable(),
  askedBy: z.string(),
  /** An agent at work asked it. A `choice` then also takes `other: <words>`. */
  byAgent: z.boolean(),
  askedAt: z.string(),
  status: z.enum(['open', 'answered', 'withdrawn']),
  answer: z.string().nullable(),
  answeredBy: z.string().nullable(),
});
export type QuestionView = z.infer<typeof QuestionView>;

export const MessageView = z.object({
  /** The id of the event that posted it. */
  id: z.string(),
  project: z.string(),
  author: Author,
  /** Which account, where the author is `owner`. */
  by: z.string().nullable(),
  /** Markdown. */
  text: z.string(),
  question: z.string().nullable(),
  time: z.string(),
});
export type MessageView = z.infer<typeof MessageView>;

export const EventView = z.object({
  position: z.int(),
  /** `<position>.<index in its commit>` */
  id: z.string(),
  aggregate: z.string(),
  type: z.string(),
  version: z.int(),
  time: z.string(),
  actor: Actor,
  /** The event behind it, or else the key of the command. */
  causedBy: z.string(),
  data: z.unknown(),
});
export type EventView = z.infer<typeof EventView>;

export const WorkflowView = z.object({
  graph: z.object({ name: z.string(), version: z.int() }).nullable(),
  node: z.string().nullable(),
  /** The last 200 nodes entered. */
  path: z.array(z.string()),
  /** The plan or the small fix that waits for approval, with each task's instructions. */
  draftPlan: Plan.nullable(),
});
export type WorkflowView = z.infer<typeof WorkflowView>;

const Spend = z.object({
  calls: z.int(),
  tokens: Tokens,
  /** What the priced calls cost. */
  usd: z.number(),
  unpricedTokens: z.int(),
});

export const CostView = z.object({
  project: z.string(),
  budgetUsd: z.number(),
  budgetTokens: z.int(),
  total: Spend,
  /** `task` is null for the Product Owner's own work. */
  byTask: z.array(Spend.extend({ task: z.string().nullable() })),
  byModel: z.array(Spend.extend({ model: z.string() })),
});
export type CostView = z.infer<typeof CostView>;
