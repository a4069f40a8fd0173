import { type ProjectSettings, type TaskSpec, type TaskStatus, uniqueSlug } from '@bloom/contracts';
import { agentCalled } from './agents.ts';
import { type PlanRepo, UNNAMED } from './repos.ts';
import type { TaskEntry } from './schema.ts';

/** What a plan file says of one task. */
export interface FileTask {
  spec: TaskSpec;
  status: TaskStatus;
  notes: string[];
}

interface Resolved {
  dependencies: Map<string, string[]>;
  repos: Map<string, PlanRepo>;
  settings: ProjectSettings;
}

export const statusOf = ({ status = 'todo' }: Pick<TaskEntry, 'status'>): TaskStatus =>
  status === 'done_pending_merge' ? 'in_progress' : status;

/** The tasks as one flat list, each parent before its subtasks. */
export function flatten(entries: TaskEntry[], resolved: Resolved, parent?: TaskSpec): FileTask[] {
  return entries.flatMap((entry) => {
    const spec = specOf(entry, parent, resolved);
    const task = { spec, status: statusOf(entry), notes: entry.ai_notes ?? [] };
    return [task, ...flatten(entry.subtasks ?? [], resolved, spec)];
  });
}

function specOf(entry: TaskEntry, parent: TaskSpec | undefined, resolved: Resolved): TaskSpec {
  const repo =
    entry.repo === undefined && parent
      ? parent.repo
      : resolved.repos.get(entry.repo ?? UNNAMED)?.source.name;
  const choosesAgent = (entry.agent ?? entry.agent_name) !== undefined;
  return {
    id: entry.id,
    title: entry.title,
    instructions: entry.instructions ?? '',
    acceptanceCriteria: entry.acceptance_criteria ?? [],
    dependsOn: resolved.dependencies.get(entry.id) ?? [],
    kind: entry.kind?.toLowerCase() ?? 'feature',
    requirements: [],
    paths: entry.paths ?? [],
    phase: entry.phase ?? parent?.phase,
    doneBy: doneBy(entry),
    parent: parent?.id,
    repo,
    ...(repo !== undefined && delivery(entry, parent?.repo === repo ? parent : undefined)),
    agent: choosesAgent
      ? entry.agent && agentCalled(entry.agent, resolved.settings)
      : parent?.agent,
    agentName: choosesAgent ? entry.agent_name : parent?.agentName,
    checkpoint: entry.checkpoint ?? false,
    steps: entry.steps ?? [],
    validatedBy: entry.validation_task_id,
  };
}

function doneBy({ title, instructions, steps, subtasks, checkpoint }: TaskEntry) {
  if (/^\[CHECKPOINT\]/i.test(title)) return 'person';
  if (!subtasks?.length || instructions || steps?.length) return 'agent';
  return checkpoint ? 'person' : 'group';
}

/**
 * Subtasks work on their parent's branch, which the parent merges once they are done. Where it has
 * no branch, each subtask delivers its own work as the parent would.
 */
function delivery(entry: TaskEntry, parent: TaskSpec | undefined) {
  const branch = entry.branch ?? entry.worktree ?? parent?.branch;
  const inherited = branch === undefined ? parent : undefined;
  const mergeInto = entry.merge_into ?? inherited?.mergeInto;
  const openPr = entry.open_pr ?? inherited?.openPr;
  // Work that is to be offered must not land on the default branch for want of GitHub.
  const offered = openPr && mergeInto === undefined && doneBy(entry) === 'agent';
  return {
    base: entry.base_branch ?? parent?.base,
    branch: branch ?? (offered ? `pr/${uniqueSlug(entry.id)}` : undefined),
    mergeInto: mergeInto === branch ? undefined : mergeInto,
    openPr,
  };
}
