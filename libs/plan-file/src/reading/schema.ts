import { BranchName, MAX_TEXT, TaskId, TaskStatus } from '@bloom/contracts';
import { field } from '@bloom/settings';
import { z } from 'zod';

const STATUSES = [...TaskStatus.options, 'done_pending_merge'] as const;

const letters = (word: string) => word.toLowerCase().replace(/[\s_-]/g, '');
const SPELLINGS = new Map<string, string>([
  ...STATUSES.map((status) => [letters(status), status] as const),
  ['canceled', 'cancelled'],
]);

const fromText = <S extends z.ZodType>(convert: (text: string) => unknown, schema: S) =>
  z.preprocess((value) => (typeof value === 'string' ? convert(value) : value), schema);

/** Composed, so that an "é" is the same id whichever keyboard typed it. */
export const readId = (text: string) => text.trim().normalize();

/** No id holds a comma, so `depends_on: a, b` can mean only one thing. */
export const readIds = (text: string) => text.split(',').map(readId).filter(Boolean);

const Status = fromText((text) => SPELLINGS.get(letters(text)) ?? text, z.enum(STATUSES));
const Id = fromText(readId, TaskId);
const Branch = fromText(
  (text) => text.trim(),
  z.string().refine((name) => BranchName.safeParse(name).success, {
    error: ({ input }) =>
      `git refuses ${JSON.stringify(input)} as a branch name. Use a name such as feature/login, ` +
      'with no spaces, no ".." and none of ~ ^ : ? * [ \\',
  }),
);
const Prose = field.text.max(MAX_TEXT, `Keep it within ${MAX_TEXT} characters`);

const optional = <S extends z.ZodType>(schema: S, description: string) =>
  schema.optional().describe(description);

const Step = field.mapping({
  id: field.text.describe('Unique in this task.'),
  instruction: Prose.describe('What the agent is told at this step.'),
});

const taskKeys = {
  id: Id.describe('Unique in this file, such as add-login.'),
  title: field.text.describe('A title that starts [CHECKPOINT] is for a person alone.'),
  status: optional(Status, 'Bloom keeps this up to date. The default is todo.'),
  instructions: optional(Prose, 'What to do.'),
  acceptance_criteria: optional(field.list(Prose), 'What review checks the work against.'),
  phase: optional(field.text, 'Groups tasks in the progress display. It does not order them.'),
  depends_on: optional(fromText(readIds, z.array(Id)), 'Tasks that must be done first.'),
  repo: optional(field.text, "A repo's name, or its path from the root or from this file."),
  branch: optional(Branch, 'The branch that gets the work. Unset: the default branch.'),
  worktree: optional(Branch, 'The same as branch.'),
  base_branch: optional(Branch, 'Where the branch starts, if it does not exist yet.'),
  merge_into: optional(Branch, 'The branch that the work is then merged into.'),
  open_pr: optional(field.flag, 'Offer the work as a pull request, once GitHub is connected.'),
  paths: optional(field.list(field.text), 'Tasks that expect the same paths are kept apart.'),
  agent: optional(field.text, 'Which program does it.'),
  kind: optional(field.text, '`design` and `ux` go to a designer, and the rest to an engineer.'),
  agent_name: optional(field.text, 'A configured agent, or a lane: one task at a time.'),
  checkpoint: optional(field.flag, 'Hold dependents until a person approves the work.'),
  steps: optional(z.array(Step), 'Done in order, in one agent session.'),
  validation_task_id: optional(Id, 'The task that checks this one, and so runs after it.'),
  ai_notes: optional(field.list(Prose), 'Notes. Bloom adds those that agents and people leave.'),
  session_id: optional(field.text, 'Kept as it is.'),
  started_at: optional(field.text, 'Kept as it is.'),
  completed_at: optional(field.text, 'Kept as it is.'),
};

export type TaskEntry = z.output<z.ZodObject<typeof taskKeys>> & { subtasks?: TaskEntry[] };

export const TaskEntry: z.ZodType<TaskEntry> = field.mapping({
  ...taskKeys,
  subtasks: optional(z.array(z.lazy(() => TaskEntry)), 'This task finishes after these.'),
});

/** A plan file, as `YamlFile.value` holds it. */
export const TasksFile = field.mapping({
  git: field
    .mapping({
      push_to_remote: optional(field.flag, 'Push each branch that gets work.'),
      auto_cleanup_merged: optional(field.flag, 'Delete branches once they are merged.'),
    })
    .optional(),
  tasks: z.array(TaskEntry).optional(),
});
