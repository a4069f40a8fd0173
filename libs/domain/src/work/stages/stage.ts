import type { BindingDecision, JobOrder, JobType, TaskStage } from '@bloom/contracts';
import type { Finished } from '../../kernel/jobs.ts';
import type { Answer, Next } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import type { Work } from '../history/state.ts';
import type { Route } from '../tasks/route.ts';
import { hasChange, purposeOf, type Task } from '../tasks/state.ts';

/** What processes above the tasks know of one, for whoever works on it or reviews it. */
export interface TaskContext {
  decisions: BindingDecision[];
  /** What was chosen in the design tasks that it depends on. */
  designs: string[];
  /** Its own work, where that is something to read. */
  deliverable?: string;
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
      result: (recorder: Recorder<State>, task: string, job: Finished) => void;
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

export const needsClient = ({ settings }: Work, { spec }: Task) =>
  spec.checkpoint || settings.clientApprovalKinds.includes(spec.kind);
