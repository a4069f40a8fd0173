import { z } from 'zod';
import { Remark } from '../conversation.ts';
import { BlobRef } from '../delivery.ts';
import { Milestone, Plan, Prd, Requirement, Review, TaskSpec } from '../planning.ts';
import { ModelChoice } from '../settings.ts';

const call = { model: ModelChoice };

/** What the Product Owner knows when it writes. `survey` is empty where there is no repo. */
const brief = {
  ...call,
  idea: z.string(),
  survey: z.string(),
  conversation: z.array(Remark),
};

export const PlanFiles = z.object({
  prd: z.string(),
  plan: z.string(),
  tasks: z.string(),
  guidance: z.string(),
  /** The text files under `designs/` and `research/`. */
  references: z.array(z.object({ path: z.string(), text: z.string() })),
});
export type PlanFiles = z.infer<typeof PlanFiles>;

export const DraftRequest = z.object({
  purpose: z.enum(['refine_prd', 'refine_plan', 'plan', 'generate']),
  files: PlanFiles,
  conversation: z.array(Remark),
});
export type DraftRequest = z.infer<typeof DraftRequest>;

export const Draft = z.object({
  reply: z.string(),
  /** The whole new document, or null where the Product Owner only talks or gives `tasks`. */
  document: z.string().nullable(),
  tasks: z.array(TaskSpec).nullable(),
});
export type Draft = z.infer<typeof Draft>;

/** The Product Owner's work. Each is a model call, repeated a few times if the reply is invalid. */
export const modelJobs = {
  Clarify: {
    queue: 'model',
    input: z.object({ ...brief, mayAsk: z.boolean() }),
    result: z.object({ questions: z.array(z.string()) }),
  },
  WritePrd: {
    queue: 'model',
    /** `feedback` is what the owner asked to change in `previous`. Requirements keep their ids. */
    input: z.object({ ...brief, previous: Prd.nullable(), feedback: z.string() }),
    result: z.object({ prd: Prd }),
  },
  WritePlan: {
    queue: 'model',
    input: z.object({
      ...brief,
      prd: Prd,
      previous: Plan.nullable(),
      feedback: z.string(),
      configured: z.object({ setup: z.string().optional(), verify: z.string().optional() }),
    }),
    result: z.object({ plan: Plan }),
  },
  ReviewChange: {
    queue: 'model',
    input: z.object({
      ...call,
      task: TaskSpec,
      requirements: z.array(Requirement),
      guidance: z.string(),
      /** The agent's own account: a claim, not evidence. */
      claim: z.string(),
      /** Null for a task with no repo, or one that rightly changed nothing. */
      diff: BlobRef.nullable(),
      verify: z.string().nullable(),
      earlier: z.array(Review),
    }),
    result: z.object({ review: Review }),
  },
  ReviewMilestone: {
    queue: 'model',
    input: z.object({
      ...call,
      milestone: Milestone,
      tasks: z.array(z.object({ title: z.string(), status: z.string(), summary: z.string() })),
    }),
    result: z.object({ summary: z.string() }),
  },
  Converse: {
    queue: 'model',
    /** `status` describes the project as it is now; the last remarks are the ones to answer. */
    input: z.object({ ...call, status: z.string(), conversation: z.array(Remark) }),
    result: z.object({ reply: z.string() }),
  },
  DraftFile: {
    queue: 'model',
    input: z.object({
      ...call,
      ...DraftRequest.shape,
      repos: z.array(z.object({ name: z.string(), survey: z.string() })),
    }),
    result: Draft,
  },
} as const;
