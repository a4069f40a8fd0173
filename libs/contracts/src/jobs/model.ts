import { z } from 'zod';
import { Configuration, SettingChange } from '../choices.ts';
import { Code, ImageType, Trial } from '../code.ts';
import { QuestionType, Remark } from '../conversation.ts';
import { BindingDecision, Rationale } from '../decisions.ts';
import { BlobRef, EditedTests } from '../delivery.ts';
import { MemoryEntry } from '../memory.ts';
import {
  Fix,
  Milestone,
  OwnersDocument,
  Plan,
  Prd,
  Requirement,
  Review,
  Revision,
  TaskSpec,
  TaskStatus,
} from '../planning.ts';
import { Check, CheckRun, Judgement } from '../proof.ts';
import { NodeRun } from '../runtime.ts';
import { ModelChoice } from '../settings.ts';
import { Opinion, SpecialistRole } from '../team.ts';

const call = {
  model: ModelChoice,
  /** What binds in the memory of the job's repos. It never holds a lesson that is only suggested. */
  memory: z.array(MemoryEntry).optional(),
};

/** For a model that may read the project's repos. */
const looking = { ...call, code: z.array(Code).optional() };

/** The repo's commands that are settled, and that the Product Owner is not to propose. */
const configured = Plan.pick({ setup: true, verify: true });

/** What the Product Owner knows when it writes. `survey` is for a model that takes no tools. */
const brief = {
  ...looking,
  idea: z.string(),
  document: OwnersDocument.optional(),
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
  /** The mock-ups among them. Their bytes are in the object store. */
  images: z
    .array(z.object({ path: z.string(), mediaType: ImageType, content: BlobRef }))
    .optional(),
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

/** What every reviewer is shown. */
const reviewed = {
  ...looking,
  task: TaskSpec,
  nonGoals: z.array(z.string()).optional(),
  requirements: z.array(Requirement),
  decisions: z.array(BindingDecision).default([]),
  guidance: z.string(),
  /** What was chosen in the design tasks that this one depends on. */
  designs: z.array(z.string()).default([]),
  /** The command that the change has passed, and the end of what it printed. */
  verify: z.string().nullish(),
  printed: BlobRef.optional(),
  /** What Bloom's own rules noticed about the change. */
  gate: z.array(z.string()).optional(),
  /** Set where the reviewer may run the change. */
  trial: Trial.optional(),
};

/** The Product Owner's work. Each asks a model, and again a few times if the reply is invalid. */
export const modelJobs = {
  Clarify: {
    queue: 'model',
    /** With `offer`, it may answer with a `fix` where the idea is too small for a PRD. */
    input: z.object({ ...brief, mayAsk: z.boolean(), offer: z.object({ configured }).optional() }),
    result: z.object({ questions: z.array(z.string()), fix: Fix.optional() }),
  },
  WriteFix: {
    queue: 'model',
    /** `feedback` is what the owner has asked to change, over all of its drafts. */
    input: z.object({ ...brief, configured, feedback: z.string() }),
    result: z.object({ fix: Fix }),
  },
  WritePrd: {
    queue: 'model',
    /** `feedback` is what the owner asked to change in `previous`. Requirements keep their ids. */
    input: z.object({
      ...brief,
      previous: Prd.nullable(),
      feedback: z.string(),
      /** Set where a runtime other than the built-in one may execute it. */
      run: NodeRun.optional(),
    }),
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
      /** The graph has a node that could revise the PRD. */
      mayChangePrd: z.boolean().optional(),
    }),
    /** Null where the feedback asks for other requirements, so that the PRD must change first. */
    result: z.object({ plan: Plan.nullable() }),
  },
  ReviewChange: {
    queue: 'model',
    input: z.object({
      ...reviewed,
      /** The agent's own account: a claim, not evidence. */
      claim: z.string(),
      /** Null for a task with no repo, or one that rightly changed nothing. */
      diff: BlobRef.nullable(),
      /** Studies, or what a person wrote on the issue. It is reviewed in place of a diff. */
      deliverable: z.string().optional(),
      /** How `verify` last failed on this task, before it passed. */
      failure: z.string().optional(),
      /** The review must account for each of these files. */
      editedTests: EditedTests.optional(),
      earlier: z.array(Review),
    }),
    result: z.object({ review: Review }),
  },
  ReviewAsSpecialist: {
    queue: 'model',
    input: z.object({
      ...reviewed,
      role: SpecialistRole,
      prd: Prd.nullable(),
      diff: BlobRef,
      /** For a model that takes no tools. */
      docs: BlobRef.nullable(),
    }),
    result: Opinion,
  },
  /** `track_progress`, where it is offered to a runtime. Otherwise it needs no job. */
  TrackProgress: {
    queue: 'model',
    input: z.object({
      run: NodeRun,
      /** Those that have not been called finished yet. */
      milestones: z.array(z.object({ id: z.string(), title: z.string(), openTasks: z.int() })),
      workLeft: z.boolean(),
    }),
    result: z.object({ finished: z.array(z.string()), settled: z.boolean() }),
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
  /** Each failing check is in exactly one of the findings. */
  JudgeFailures: {
    queue: 'model',
    input: z.object({
      ...looking,
      prd: Prd,
      decisions: z.array(BindingDecision),
      failures: z.array(
        z.object({
          requirement: Requirement,
          /** The name of the earlier project, where it is that one's requirement. */
          earlierProject: z.string().optional(),
          checks: z.array(Check.extend({ before: CheckRun.optional(), now: CheckRun })),
          /** What was made of its earlier failures, the oldest first. */
          earlierFindings: z.array(z.string()),
          /** Set once the owner has said to go on with it. It may be empty. */
          advice: z.string().optional(),
        }),
      ),
    }),
    result: z.object({ findings: z.array(Judgement) }),
  },
  Converse: {
    queue: 'model',
    /** `status` describes the project as it is now. */
    input: z.object({
      ...looking,
      status: z.string(),
      conversation: z.array(Remark),
      /** What the owner wrote, and the Product Owner is to sort. */
      message: z.string().default(''),
      /** The questions that were open when it was written. `document` is what an approval shows. */
      questions: z
        .array(
          z.object({
            id: z.string(),
            type: QuestionType,
            text: z.string(),
            choices: z.array(z.string()),
            document: z.string().optional(),
          }),
        )
        .default([]),
      /** The question that the owner addressed, as by a reply in a chat. */
      about: z.string().optional(),
      /** False where the plan is kept in files, which only their owner changes. */
      mayChange: z.boolean(),
      configuration: Configuration.optional(),
      /** The same for a model to read, a line for each setting. */
      settings: z.string().optional(),
    }),
    /** `reply` answers a `question`, and asks back if `unclear`. Otherwise it says what was understood. */
    result: z.object({
      reply: z.string(),
      intent: z
        .enum(['question', 'answer', 'change', 'unclear', 'configure', 'archive', 'delete'])
        .default('question'),
      /** The id of the question that is answered, or of the approval whose subject is to change. */
      question: z.string().optional(),
      /** With `answer`: one of that question's choices or, for a budget, the number. */
      choice: z.string().optional(),
      /** With `answer`: the words of `message` that give it, exactly as they were written. */
      quote: z.string().optional(),
      /** With `answer`: the message also holds advice, which is passed on with it. */
      hasAdvice: z.boolean().optional(),
      /** With `configure`. */
      changes: z.array(SettingChange).optional(),
    }),
  },
  /** Requirements and tasks keep their ids, and a new requirement takes a number never used before. */
  RevisePlan: {
    queue: 'model',
    input: z.object({
      ...looking,
      /** The change request, and then what the owner said of each draft of it. */
      request: z.array(z.string()),
      survey: z.string(),
      conversation: z.array(Remark),
      prd: Prd,
      nextRequirement: z.int(),
      plan: Plan,
      /** By task id. For a merged task that is changed or loses its requirements, Bloom adds the rework. */
      statuses: z.record(z.string(), z.enum([...TaskStatus.options, 'reverted'])),
      decisions: z.array(BindingDecision),
      previous: Revision.nullable(),
    }),
    result: Revision,
  },
  /** `rationale` is null where the approval holds no decision worth keeping. */
  ProposeDecision: {
    queue: 'model',
    input: z.object({
      ...call,
      /** What was approved, as the owner read it. */
      approved: z.string(),
      conversation: z.array(Remark),
      requirements: z.array(Requirement),
      onRecord: z.array(z.object({ id: z.string(), title: z.string() })),
      /** The record that the owner was shown, and what they want changed in it. */
      revise: z.object({ previous: Rationale, feedback: z.string() }).optional(),
    }),
    result: z.object({ rationale: Rationale.nullable() }),
  },
  DraftFile: {
    queue: 'model',
    input: z.object({
      ...looking,
      ...DraftRequest.shape,
      repos: z.array(z.object({ name: z.string(), survey: z.string() })),
    }),
    result: Draft,
  },
} as const;
