import { Scene } from '@bloom/contracts';
import { z } from 'zod';

// What a model returns for each job. These are apart from the contracts' shapes because providers
// limit a schema: every field is required, and few may be null. Fields come in the order in which
// they are best written, reasons before verdicts. A pattern has `[0-9]` for a digit, as llama.cpp
// knows no `\d`.

const Words = z.string().trim().min(1);

/** Most replies have no use for such a field, so a model that leaves it out is not asked again. */
const seldom = <Schema extends z.ZodType>(schema: Schema, none: z.input<Schema>) =>
  z.preprocess((value) => value ?? none, schema);

export const ClarifyReply = z.object({ questions: z.array(Words).max(5) });

const requirement = z.object({
  id: z.string().regex(/^R[1-9][0-9]*$/),
  text: Words,
  observe: seldom(z.string().trim(), ''),
});

export const PrdReply = z.object({
  title: Words,
  summary: Words,
  goals: z.array(Words).min(1),
  nonGoals: z.array(Words),
  assumptions: z.array(Words),
  requirements: z.array(requirement).min(1),
});

const task = {
  id: z.string(),
  title: Words,
  kind: z.enum(['feature', 'fix', 'refactor', 'test', 'docs', 'design', 'ux', 'chore']),
  instructions: Words,
  /** Checked against the repo, and not kept: the instructions name these too. */
  existing: seldom(z.array(Words), []),
  acceptanceCriteria: z.array(Words).min(1),
  dependsOn: z.array(z.string()),
  paths: z.array(Words),
};

const milestone = z.object({ id: Words, title: Words, goal: Words });

export const FixReply = z.object({
  title: Words,
  notes: z.string().trim(),
  existing: task.existing,
  acceptanceCriteria: task.acceptanceCriteria,
  paths: task.paths,
  isBug: z.boolean(),
  setup: z.string().trim().nullable(),
  verify: z.string().trim().nullable(),
});
export type FixReply = z.infer<typeof FixReply>;

export const SizeUpReply = ClarifyReply.extend({ fix: seldom(FixReply.nullable(), null) });

export const PlanReply = z.object({
  summary: Words,
  milestones: z.array(milestone).min(1),
  tasks: z
    .array(z.object({ ...task, milestone: z.string(), requirements: z.array(z.string()) }))
    .min(1),
  setup: z.string().trim().nullable(),
  verify: z.string().trim().nullable(),
});
export type PlanReply = z.infer<typeof PlanReply>;

/** Where the owner has asked for a change, which may be the PRD's to make. */
export const RevisedPlanReply = z.object({ changesPrd: z.boolean(), ...PlanReply.shape });

export const ReviewReply = z.object({
  criteria: z.array(z.object({ number: z.number(), evidence: Words, met: z.boolean() })),
  findings: z.array(Words),
  summary: Words,
});
export type ReviewReply = z.infer<typeof ReviewReply>;

/** Of a change that fails its base's tests. The edits come first, as the rest may follow from them. */
export const EditsReviewReply = z.object({
  edits: z.array(z.object({ number: z.number(), reason: Words.max(500), justified: z.boolean() })),
  ...ReviewReply.shape,
});
export type EditsReviewReply = z.infer<typeof EditsReviewReply>;

export const ExplainReply = z.object({
  answer: Words,
  sources: z.array(z.object({ path: Words, from: z.number(), to: z.number() })).max(20),
});
export type ExplainReply = z.infer<typeof ExplainReply>;

/** The lengths keep all the studies within one issue comment. */
export const StudiesReply = z.object({
  points: z.array(Words.max(100)),
  studies: z.array(
    z.object({
      id: z.string(),
      name: Words.max(80),
      summary: Words.max(2500),
      answers: z.array(Words.max(500)),
      wireframe: z.string(),
      scene: Scene.nullable(),
    }),
  ),
  reason: Words.max(1500),
  recommended: z.string(),
});
export type StudiesReply = z.infer<typeof StudiesReply>;

export const FindingsReply = z.object({
  findings: z.array(
    z.object({
      checks: z.array(z.string()).min(1),
      reason: Words.max(2000),
      fault: z.enum(['product', 'check', 'owner']),
      fix: z
        .object(task)
        .pick({
          title: true,
          instructions: true,
          existing: true,
          acceptanceCriteria: true,
          paths: true,
        })
        .nullable(),
    }),
  ),
});
export type FindingsReply = z.infer<typeof FindingsReply>;

export const MilestoneReply = z.object({ summary: Words });

export const ConverseReply = z.object({
  intent: z.enum(['answer', 'change', 'question', 'unclear', 'configure', 'archive', 'delete']),
  question: seldom(z.string().nullable(), null),
  answer: seldom(
    z.object({ quote: Words, choice: z.string().trim(), hasAdvice: z.boolean() }).nullable(),
    null,
  ),
  settings: seldom(z.array(z.object({ key: Words, value: z.string() })), []),
  reply: Words,
});
export type ConverseReply = z.infer<typeof ConverseReply>;

/** Only what changes: a model that copied out the rest would reword some, and so have it reworked. */
export const RevisionReply = z.object({
  requirements: z.array(requirement),
  dropped: z.array(z.string()),
  overview: PrdReply.omit({ requirements: true }).nullable(),
  milestones: z.array(milestone),
  tasks: z.array(
    z.object({ ...task, milestone: z.string().nullable(), requirements: z.array(z.string()) }),
  ),
  retired: z.array(z.string()),
  summary: Words,
});
export type RevisionReply = z.infer<typeof RevisionReply>;

export const DecisionReply = z.object({
  judgement: Words,
  rationale: z
    .object({
      title: Words,
      context: Words,
      decision: Words,
      alternatives: Words,
      consequences: Words,
      affects: z.object({ requirements: z.array(z.string()), paths: z.array(Words) }),
      supersedes: z.array(z.string()),
    })
    .nullable(),
});
export type DecisionReply = z.infer<typeof DecisionReply>;

export const OpinionReply = z.object({
  findings: z.array(z.object({ path: Words.nullable(), line: z.number().nullable(), text: Words })),
  summary: Words,
});
export type OpinionReply = z.infer<typeof OpinionReply>;

export const DocumentReply = z.object({ document: Words.nullable(), reply: Words });
export type DocumentReply = z.infer<typeof DocumentReply>;

export const TasksReply = z.object({
  tasks: z
    .array(
      z.object({
        ...task,
        // A person's own task may have neither, and must be returned as it is.
        instructions: z.string().trim(),
        acceptanceCriteria: z.array(Words),
        repo: z.string().nullable(),
        phase: z.string().trim(),
        checkpoint: z.boolean(),
      }),
    )
    .min(1),
  reply: Words,
});
export type TasksReply = z.infer<typeof TasksReply>;

export const ProgressReply = z.object({ finished: z.array(z.string()), settled: z.boolean() });
