import type { TaskView } from '@bloom/contracts';
import type { GitHubTask } from '../../processes/github/state.ts';
import { isSimulated } from '../../work/history/simulated.ts';
import { needsAttention } from '../../work/tasks/activity.ts';
import { routeOf } from '../../work/tasks/route.ts';
import { allTasks, isDeliverable, statusOf } from '../../work/tasks/state.ts';
import { tasks } from '../stages.ts';
import type { ProjectState } from '../state.ts';

export function taskViews(state: ProjectState): TaskView[] {
  return allTasks(state).map((task, order) => taskView(state, task, order));
}

function taskView(state: ProjectState, task: GitHubTask, order: number): TaskView {
  const { spec, agent, verification, issue, pull } = task;
  const status = statusOf(state, task);
  const route = isDeliverable(task) ? undefined : routeOf(state, task);
  return {
    id: spec.id,
    project: state.id,
    title: spec.title,
    order,
    status,
    stage: status === 'in_progress' ? tasks.stageOf(state, task) : null,
    waitingFor: tasks.waitOf(state, task),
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
