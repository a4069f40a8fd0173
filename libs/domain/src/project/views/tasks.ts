import type { TaskStage, TaskView } from '@bloom/contracts';
import { isSimulated } from '../labels/simulated.ts';
import type { ProjectState } from '../state.ts';
import { routeOf } from '../tasks/route.ts';
import { allTasks, needsAttention, statusOf, type Task } from '../tasks/state.ts';
import { isDeliverable, type Step, stepOf } from '../tasks/steps.ts';
import { taskWait } from './waiting.ts';

const stages: Record<Step, TaskStage> = {
  cut: 'working',
  setup: 'working',
  turn: 'working',
  draw: 'working',
  import: 'working',
  verify: 'verifying',
  gate: 'verifying',
  ignored: 'verifying',
  parked: 'verifying',
  review: 'in_review',
  publish: 'in_review',
  objection: 'in_review',
  panel: 'in_review',
  github: 'in_review',
  author: 'working',
  sign_off: 'awaiting_client',
  merge: 'merging',
  finish: 'merging',
};

export function taskViews(state: ProjectState): TaskView[] {
  const tasks = allTasks(state);
  const active = tasks.filter(({ phase }) => phase === 'active');
  return tasks.map((task, order) => taskView(state, task, order, active));
}

function taskView(state: ProjectState, task: Task, order: number, active: Task[]): TaskView {
  const { spec, agent, verification } = task;
  const { issue, pull } = task.github;
  const status = statusOf(state, task);
  const route = isDeliverable(task) ? undefined : routeOf(state, task);
  return {
    id: spec.id,
    project: state.id,
    title: spec.title,
    order,
    status,
    stage: status === 'in_progress' ? stages[stepOf(state, task)] : null,
    waitingFor: taskWait(state, task, active),
    dependsOn: spec.dependsOn,
    attempts: task.attempts,
    notes: task.notes,
    branch: spec.branch ?? route?.branch ?? null,
    targets: route?.targets ?? [],
    spec,
    agent: task.assignedTo ?? agent,
    simulated: isSimulated(state, task),
    workspace: task.workspace?.path ?? null,
    session: task.session ?? null,
    summary: task.summary,
    reviews: task.reviews,
    specialists: task.panel?.results ?? [],
    design: task.design ?? null,
    issue: issue ?? null,
    pullRequest: pull ? { number: pull.number, url: pull.url, state: pull.state } : null,
    needsAttention: needsAttention(task),
    lastActivityAt: task.activeAt ?? null,
    verification: verification
      ? { outcome: verification.outcome, output: verification.output }
      : null,
    commit: task.phase === 'done' ? (task.progress.landed.at(-1) ?? null) : null,
    spentUsd: state.budget.byTask[spec.id]?.usd ?? 0,
    startedAt: task.startedAt ?? null,
    completedAt: task.completedAt ?? null,
  };
}
