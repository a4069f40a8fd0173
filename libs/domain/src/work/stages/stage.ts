import {
  type BindingDecision,
  entriesOf,
  type JobOrder,
  type JobType,
  modelFor,
  type ModelRole,
  type TaskBrief,
  type TaskStage,
} from '@bloom/contracts';
import type { Finished } from '../../kernel/jobs.ts';
import type { Answer, Next } from '../../kernel/process.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { paragraphs } from '../../kernel/wording.ts';
import { memoryOf } from '../../records/memory/memory.ts';
import { productOf, requirementsOf } from '../../records/plan/documents.ts';
import { codeOf, isReviewed, repoOf } from '../../records/project/state.ts';
import type { Work } from '../history/state.ts';
import { type Route, routeOf } from '../tasks/route.ts';
import { hasChange, isDelivery, purposeOf, type Task, taskOf } from '../tasks/state.ts';
import { summarySoFar, withCaveats } from '../tasks/summary.ts';
import { reworkSettings } from '../workspaces/merging.ts';

/** What processes above the tasks know of one, for whoever works on it or reviews it. */
export interface TaskContext {
  decisions: BindingDecision[];
  /** What was chosen in the design tasks that it depends on. */
  designs: string[];
  /** Its own work, where that is something to read. */
  deliverable?: string;
  /** For the task that delivers a feature: the project's report. */
  report?: string;
}

/** One stage of a task's way. A task is at the first stage of the list that has something to do. */
export interface Stage<State = Work, T extends Task = Task> {
  /** What people are shown while a task is here. */
  shows: TaskStage;
  /** Undefined where the task has passed this stage, or has no need of it. */
  next: (state: State, task: T, route: Route | undefined) => Next<State>;
  jobs?: {
    [J in JobType]?: {
      order: (state: State, task: T, context: TaskContext, type: JobType) => JobOrder;
      result: (recorder: Recorder<State>, task: string, job: Finished<J>) => void;
    };
  };
  /** Records a yes to its sign-off question, where that is not of code. */
  signOff?: (recorder: Recorder<State>, task: T, answer: Answer) => void;
}

export const jobOf = (task: Task, type: JobType, provider?: string) => ({
  job: { type, purpose: purposeOf(task), provider },
});

/** The branch that a task's work is to land on next, if any is left. */
export function nextTarget(task: Task, route: Route | undefined): string | undefined {
  const carries = hasChange(task) || (task.work && route?.targets.length === 2);
  return carries ? route?.targets[task.progress.landed.length] : undefined;
}

export const needsPullRequest = (task: Task, route: Route | undefined) =>
  route?.pulled !== undefined && nextTarget(task, route) === route.pulled;

/** A revert that git made cleanly has no work of an agent's to review. */
export const isWritten = ({ work, reverts }: Task) => work !== undefined || !reverts;

/** Each task of a feature has been reviewed, so the whole is not. */
export const needsReview = (state: Work, task: Task) =>
  isWritten(task) && !isDelivery(task) && isReviewed(state) && !task.progress.reviewed;

export const needsClient = ({ settings }: Work, { spec }: Task) =>
  spec.checkpoint || settings.clientApprovalKinds.includes(spec.kind);

export function briefOf(state: Work, task: Task, context: TaskContext): TaskBrief {
  const { prd } = state.plan;
  const repo = routeOf(state, task)?.repo;
  return {
    project: state.name,
    task: task.spec,
    product: productOf(state),
    nonGoals: prd?.nonGoals ?? [],
    assumptions: prd?.assumptions ?? [],
    lessons: entriesOf(memoryOf(state, task.spec.repo), 'lesson').map(({ text, source }) => ({
      text,
      source: source.description,
    })),
    requirements: requirementsOf(state, task),
    decisions: context.decisions,
    guidance: state.guidance,
    dependencies: task.spec.dependsOn.map((id) => {
      const earlier = taskOf(state, id);
      const notes = earlier.notes.slice(-5).map(({ text }) => `Note: ${text}`);
      return { id, title: earlier.spec.title, summary: paragraphs(withCaveats(earlier), ...notes) };
    }),
    designs: context.designs,
    notes: task.notes.map(({ text }) => text),
    soFar: summarySoFar(task),
    subfolder: repo?.subfolder,
    verify: repo?.verify,
    step: task.stepsFinished < task.spec.steps.length ? task.stepsFinished : null,
    feedback: task.feedback,
    settings: reworkSettings(state, task),
  };
}

/** What every reviewer is shown. */
export const reviewedInput = (state: Work, task: Task, context: TaskContext, role: ModelRole) => ({
  model: sure(modelFor(state.settings, role), 'model'),
  memory: entriesOf(memoryOf(state, task.spec.repo), 'lesson'),
  code: codeOf(state, repoOf(state, task.spec.repo)),
  task: task.spec,
  nonGoals: state.plan.prd?.nonGoals ?? [],
  requirements: requirementsOf(state, task),
  decisions: context.decisions,
  guidance: state.guidance,
  designs: context.designs,
});
