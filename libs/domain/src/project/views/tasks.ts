import { caveatsOf, type TaskView } from '@bloom/contracts';
import { pendingJobs } from '../../kernel/jobs.ts';
import { bullets, oneLine, paragraphs } from '../../kernel/wording.ts';
import type { GitHubTask } from '../../processes/github/state.ts';
import { describeSpend } from '../../records/budget/forecast.ts';
import { renderPrd } from '../../records/plan/documents.ts';
import { offeredChanges } from '../../work/delivery/state.ts';
import { isSimulated } from '../../work/history/labels.ts';
import { describeCaveats } from '../../work/tasks/caveats.ts';
import { needsAttention } from '../../work/tasks/evolve.ts';
import { changedItems } from '../../work/tasks/pages.ts';
import { routeOf } from '../../work/tasks/route.ts';
import {
  allTasks,
  dependentsOf,
  findTask,
  isDeliverable,
  placeOf,
  readyToStart,
  statusOf,
  tally,
  tasksUnderWay,
} from '../../work/tasks/state.ts';
import { tasks } from '../stages.ts';
import type { ProjectState } from '../state.ts';

export function taskViews(state: ProjectState): TaskView[] {
  return allTasks(state).map((task, order) => taskView(state, task, order));
}

/** A task that is over, or that waits for its dependencies, shows nothing of these but what names it. */
const BUSY_PARTS = new Set<string>([
  'tasks',
  'jobs',
  'questions',
  'delivery',
  'budget',
  'conversation',
  'heartbeat',
  'history',
  'ran',
  'workspaces',
  'bases',
  'acceptance',
] satisfies (keyof ProjectState)[]);

/** Every view that differs from `before`'s, and some that do not. */
export function changedTaskViews(before: ProjectState, state: ProjectState): TaskView[] {
  const parts = Object.keys({ ...before, ...state }) as (keyof ProjectState)[];
  if (parts.some((part) => !BUSY_PARTS.has(part) && before[part] !== state[part]))
    return taskViews(state);
  const changed = changedItems(before.tasks.pages, state.tasks.pages);
  const moved = changed.filter(({ spec, phase }) => findTask(before, spec.id)?.phase !== phase);
  const [spent, spentBefore] = [state.budget.byTask, before.budget.byTask];
  const named = [
    ...[before, state].flatMap((each) => [
      ...pendingJobs(each).map(({ purpose }) => ('task' in purpose ? purpose.task : undefined)),
      ...each.questions.open.map(({ task }) => task),
      ...offeredChanges(each).map(({ change }) => change.task),
    ]),
    ...(spent === spentBefore
      ? []
      : Object.keys(spent).filter((id) => spent[id] !== spentBefore[id])),
  ];
  const touched = new Set([
    ...changed,
    ...moved.flatMap(({ spec }) => dependentsOf(state, spec.id)),
    ...named.flatMap((id) => findTask(state, id) ?? []),
    ...tasksUnderWay(state),
    ...readyToStart(state),
  ]);
  return [...touched].map((task) => taskView(state, task, placeOf(state, task.spec.id)));
}

function taskView(state: ProjectState, task: GitHubTask, order: number): TaskView {
  const { spec, agent, verification, issue, pull, work, progress } = task;
  const status = statusOf(task);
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
    caveats: task.caveats,
    work: work
      ? {
          base: work.base,
          head: work.head,
          verified: progress.verified && (progress.handedIn || task.refusedHead === work.head),
          reviewed: task.reviewed?.head === work.head,
          refusal: work.unsafe,
          allowed: task.gate.allowed,
        }
      : null,
    feedback: task.feedback,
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
    duty: task.duty ?? null,
    revertedBy: task.revertedBy ?? null,
    commit: task.phase === 'done' ? (task.progress.landed.at(-1) ?? null) : null,
    spentUsd: state.budget.byTask[spec.id]?.usd ?? 0,
    startedAt: task.startedAt ?? null,
    completedAt: task.completedAt ?? null,
  };
}

const TASKS_DESCRIBED = 300;

/** The project as it is now, for the Product Owner to answer from. */
export function describeProgress(state: ProjectState): string {
  const tasks = taskViews(state);
  const done = tasks.filter(({ status }) => status === 'done');
  const lines = [...tasks.filter(({ status }) => status !== 'done'), ...done]
    .slice(0, TASKS_DESCRIBED)
    .map(({ id, title, status, stage, waitingFor, revertedBy, pullRequest: pull }) => {
      const link = pull ? `Pull request #${pull.number} is ${pull.state}: ${pull.url}` : '';
      const standing = revertedBy ? `reverted by ${revertedBy}` : (stage ?? status);
      return oneLine(`${id} (${title}): ${standing}. ${waitingFor ?? ''} ${link}`);
    });
  const questions = state.questions.open.map(
    ({ question, text }) => `${question}: ${oneLine(text)}`,
  );
  return paragraphs(
    `${state.name}: ${tally(state)}${state.paused ? ', paused' : ''}. ${describeSpend(state)}`,
    bullets(lines),
    tasks.length > lines.length && `(${tasks.length - lines.length} more are not listed.)`,
    describeCaveats(caveatsOf(tasks)),
    questions.length > 0 && `Open questions:\n${bullets(questions)}`,
    state.plan.prd && renderPrd(state.plan.prd),
  );
}
