import { z } from 'zod';
import { BranchName, TaskId } from './names.ts';

export const MAX_TASKS = 5000;

export const Requirement = z.object({
  id: z.string().regex(/^R\d+$/),
  text: z.string(),
  /** How someone could see that it is met. */
  observe: z.string().optional(),
});
export type Requirement = z.infer<typeof Requirement>;

export const Prd = z.object({
  title: z.string(),
  summary: z.string(),
  goals: z.array(z.string()),
  nonGoals: z.array(z.string()),
  assumptions: z.array(z.string()),
  requirements: z.array(Requirement),
});
export type Prd = z.infer<typeof Prd>;

export const MAX_DOCUMENT_BYTES = 500_000;

/** A PRD or a specification that the owner wrote before the project began. */
export const OwnersDocument = z.object({
  /** Its file's name. */
  name: z.string().trim().min(1).max(300),
  text: z
    .string()
    .refine((text) => text.trim() !== '', 'The document is empty')
    .refine(
      (text) => new TextEncoder().encode(text).length <= MAX_DOCUMENT_BYTES,
      'A document may have 500 kB. Leave out what is not to be built now',
    ),
});
export type OwnersDocument = z.infer<typeof OwnersDocument>;

export const Milestone = z.object({ id: z.string(), title: z.string(), goal: z.string() });
export type Milestone = z.infer<typeof Milestone>;

/** What a task asks for, whether it came from a PRD or from a plan file. */
export const TaskSpec = z.object({
  id: TaskId,
  title: z.string().min(1),
  instructions: z.string().default(''),
  acceptanceCriteria: z.array(z.string()).default([]),
  dependsOn: z.array(TaskId).default([]),
  kind: z.string().default('feature'),
  requirements: z.array(z.string()).default([]),
  /** Files and folders that it expects to touch, from the repo's top. */
  paths: z.array(z.string()).default([]),
  milestone: z.string().optional(),
  phase: z.string().optional(),
  /** A `person` task is a checkpoint that no agent runs. A `group` is done when its dependencies are. */
  doneBy: z.enum(['agent', 'person', 'group']).default('agent'),
  parent: TaskId.optional(),
  /** A repo's name. Without one, the task runs in the project's folder. */
  repo: z.string().optional(),
  /** Where a branch that does not exist yet starts. */
  base: BranchName.optional(),
  /** The work is delivered to this branch, and goes further only by `mergeInto`. */
  branch: BranchName.optional(),
  mergeInto: BranchName.optional(),
  openPr: z.boolean().optional(),
  /** Which program does it. */
  agent: z.string().optional(),
  /** A configured agent or, failing that, a lane of the default agent: one task at a time. */
  agentName: z.string().optional(),
  checkpoint: z.boolean().default(false),
  steps: z.array(z.object({ id: z.string(), instruction: z.string() })).default([]),
  /** The task that checks this one. It may rightly change nothing. */
  validatedBy: TaskId.optional(),
  /** The merged task whose work this one reworks or, if its kind is `removal`, removes. */
  follows: TaskId.optional(),
  /** It mends a bug, and must bring a test that fails without the fix. */
  failsFirst: z.boolean().optional(),
});
export type TaskSpec = z.infer<typeof TaskSpec>;

export const Plan = z.object({
  summary: z.string(),
  milestones: z.array(Milestone),
  tasks: z.array(TaskSpec).max(MAX_TASKS),
  /** Proposed for a repo that has none configured; approving the plan makes them the owner's. */
  setup: z.string().optional(),
  verify: z.string().optional(),
});
export type Plan = z.infer<typeof Plan>;

/** What the Product Owner adds to the owner's words to make a small fix's one task. */
export const Fix = Plan.pick({ setup: true, verify: true }).extend({
  title: z.string().min(1),
  /** What it found in the code that will help the engineer. */
  notes: z.string(),
  acceptanceCriteria: z.array(z.string()),
  paths: z.array(z.string()),
  /** Something behaves wrongly, in a way that one of the repo's tests could show. */
  isBug: z.boolean(),
});
export type Fix = z.infer<typeof Fix>;

/** The PRD and the whole plan, as the Product Owner wants them after a change request. */
export const Revision = z.object({ summary: z.string(), prd: Prd, plan: Plan });
export type Revision = z.infer<typeof Revision>;

export const TaskStatus = z.enum([
  'todo',
  'ready_for_agent',
  'assigned',
  'in_progress',
  'done',
  'blocked',
  'cancelled',
]);
export type TaskStatus = z.infer<typeof TaskStatus>;

export const TaskStage = z.enum([
  'working',
  'verifying',
  'in_review',
  'awaiting_client',
  'merging',
]);
export type TaskStage = z.infer<typeof TaskStage>;

export const Review = z.object({
  approved: z.boolean(),
  summary: z.string(),
  criteria: z.array(z.object({ criterion: z.string(), met: z.boolean(), evidence: z.string() })),
  /** What must change; empty when approved. */
  findings: z.array(z.string()),
  /** Where the change fails its base's tests: why each was edited, and whether that is right. */
  edits: z
    .array(z.object({ path: z.string(), reason: z.string(), justified: z.boolean() }))
    .optional(),
  /** The first 200 changed files that the reviewer did not read in full. A person must then approve. */
  unread: z.array(z.string()).optional(),
});
export type Review = z.infer<typeof Review>;

/** `text` is what a model that takes no tools is shown of a repo. Bounded by git-worker. */
export const Survey = z.object({
  text: z.string(),
  /** Files in the owner's checkout that agents will not see: the first 50. */
  uncommitted: z.array(z.string()),
  uncommittedCount: z.int(),
  /** The ignored files that workspaces get and do not get: the first 50 of each. */
  copies: z
    .object({
      /** The repo's setting when they were listed. */
      copy: z.array(z.string()).optional(),
      copied: z.array(z.string()),
      copiedCount: z.int(),
      withheld: z.array(z.string()),
      withheldCount: z.int(),
    })
    .optional(),
});
export type Survey = z.infer<typeof Survey>;

/** The first dependency cycle, as a path that ends where it began. Unknown ids are passed over. */
export function findCycle(tasks: readonly Pick<TaskSpec, 'id' | 'dependsOn'>[]): string[] | null {
  const left = new Map(tasks.map((task) => [task.id, task.dependsOn]));
  for (const id of dependencyOrder(tasks)) left.delete(id);
  const path = new Set<string>();
  let [id] = left.keys();
  while (id !== undefined && !path.has(id)) {
    path.add(id);
    id = left.get(id)?.find((next) => left.has(next));
  }
  return id === undefined ? null : [...[...path].slice([...path].indexOf(id)), id];
}

/** Ids with dependencies first. Tasks in a cycle, or behind one, are left out. */
export function dependencyOrder(tasks: readonly Pick<TaskSpec, 'id' | 'dependsOn'>[]): string[] {
  const dependents = new Map(tasks.map((task): [string, string[]] => [task.id, []]));
  const waits = new Map<string, number>();
  for (const task of tasks) {
    const known = task.dependsOn.filter((id) => dependents.has(id));
    waits.set(task.id, known.length);
    for (const id of known) dependents.get(id)?.push(task.id);
  }
  const order = [...waits.keys()].filter((id) => waits.get(id) === 0);
  for (const id of order) {
    for (const dependent of dependents.get(id) ?? []) {
      const left = (waits.get(dependent) ?? 0) - 1;
      waits.set(dependent, left);
      if (left === 0) order.push(dependent);
    }
  }
  return order;
}
