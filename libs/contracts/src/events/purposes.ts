import { z } from 'zod';
import { DiffId } from '../approvals.ts';
import { SettingChange } from '../choices.ts';
import { Permission } from '../jobs/workspace.ts';
import { TaskStatus } from '../planning.ts';
import { Surface } from '../settings.ts';
import { SpecialistRole } from '../team.ts';

const kind = <K extends string, S extends z.ZodRawShape>(name: K, shape: S) =>
  z.object({ kind: z.literal(name), ...shape });

const task = { task: z.string() };
const session = { workspace: z.string(), session: z.string() };
/** Of a mapped node's list. Unset for the first, and for any other node. */
const item = { item: z.int().optional() };
const branch = { repo: z.string(), branch: z.string() };

/** Hosts that the sandbox keeps closed, and the work that wants them. */
export const hostsWanted = {
  hosts: z.array(z.string()),
  wantedBy: z.enum(['preflight', 'setup', 'verify', 'agent']),
  repo: z.string().optional(),
  task: z.string().optional(),
  workspace: z.string().optional(),
};

/** What a job is for. Each purpose has at most one job at a time. */
export const JobPurpose = z.discriminatedUnion('kind', [
  kind('repo', { repo: z.string() }),
  kind('node', { item: z.int() }),
  kind('task', task),
  kind('tidy', task),
  kind('base', branch),
  kind('upstream', branch),
  kind('push', branch),
  kind('hosts', { repo: z.string() }),
  kind('reply', {}),
  kind('draft', { draft: z.string(), ...item }),
  kind('wake', { at: z.string() }),
  kind('batch', {}),
  kind('issue', task),
  kind('milestone', { repo: z.string(), milestone: z.string() }),
  kind('specialist', { ...task, role: SpecialistRole }),
  kind('surface', { ...task, surface: Surface }),
  kind('proposal', item),
  kind('decision', item),
  kind('workspace', { workspace: z.string() }),
  kind('session', session),
  kind('tester', {}),
  kind('checks', {}),
  kind('failures', {}),
]);
export type JobPurpose = z.infer<typeof JobPurpose>;

/** Why a question was asked, which decides what its answer does. */
export const QuestionPurpose = z.discriminatedUnion('kind', [
  kind('lifecycle', {}),
  kind('trouble', { job: JobPurpose }),
  kind('stuck', task),
  kind('blocked', task),
  kind('stranded', { cancelled: z.string() }),
  kind('todo', {}),
  kind('sign_off', task),
  kind('sign_off_reason', task),
  kind('change', { ...task, diff: DiffId }),
  kind('checkpoint', task),
  kind('permission', { ...task, permission: Permission }),
  kind('session_permission', { ...session, permission: Permission }),
  kind('hosts', { ...hostsWanted, branch: z.string().optional(), session: z.string().optional() }),
  kind('consent', {}),
  kind('asked', {
    byAgent: z.boolean(),
    /** The turn that is waiting to read the answer. */
    listener: z.string().optional(),
    onYes: TaskStatus.optional(),
    onNo: TaskStatus.optional(),
  }),
  kind('budget', {}),
  kind('daily_budget', {}),
  kind('credential', { provider: z.string() }),
  kind('red_base', branch),
  kind('base_command', { ...branch, step: z.enum(['setup', 'verify']) }),
  kind('behind', branch),
  kind('document', {}),
  kind('github', {}),
  kind('adoption', task),
  kind('failed_checks', task),
  kind('failed', { requirement: z.string() }),
  kind('rewording', { requirement: z.string() }),
  kind('proposal', {}),
  kind('decision', {}),
  kind('draft', { draft: z.string() }),
  kind('confirm', {
    action: z.enum(['archive', 'delete', 'configure']),
    changes: z.array(SettingChange).optional(),
  }),
]);
export type QuestionPurpose = z.infer<typeof QuestionPurpose>;

const ADVISED: Partial<Record<string, string>> = {
  stuck: 'retry',
  blocked: 'retry',
  failed_checks: 'fix',
  red_base: 'fix',
  failed: 'go on',
};

/** The choice that takes advice for an agent, as in "retry: use the other library", if one does. */
export const choiceWithAdvice = (purpose: string) => ADVISED[purpose];

const PLAN_CHOICES = new Map([
  ['feature', 'Approve, and land as one change'],
  ['tasks', 'Approve, and land task by task'],
  ['PRD', 'Write a PRD instead'],
]);

/** What a choice beyond yes and no does at the approval of a plan or a small fix, in a button's words. */
export const planChoiceLabel = (purpose: string, choice: string) =>
  purpose === 'lifecycle' ? PLAN_CHOICES.get(choice) : undefined;

/** Its answer is a new budget. */
export const takesAmount = (purpose: string) => purpose === 'budget' || purpose === 'daily_budget';

/** `true`: no other member can answer at all. A list: they can give any choice but these. */
const FOR_THE_OWNER: Partial<Record<QuestionPurpose['kind'], true | string[]>> = {
  consent: true,
  hosts: true,
  session_permission: true,
  change: true,
  base_command: true,
  confirm: ['yes'],
  lifecycle: ['tasks', 'feature'],
  failed: ['accept', 'change', 'retire'],
  red_base: ['apply', 'change setup', 'change verify'],
  // It lands what no agent handed in, as `bloom done` does.
  blocked: ['done'],
};

/** What only the project's owner may say to a question. */
export function ownersPart(asked: { purpose: QuestionPurpose; workspace?: string }) {
  const { kind } = asked.purpose;
  const rule = (kind === 'permission' && asked.workspace !== undefined) || FOR_THE_OWNER[kind];
  return { forOwner: rule === true, ownersChoices: Array.isArray(rule) ? rule : [] };
}
