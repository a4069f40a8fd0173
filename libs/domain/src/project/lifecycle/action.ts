import {
  jobCatalogue,
  type JobInput,
  type JobOrder,
  type JobResult,
  type JobType,
  type NodeRun,
  type SideEffects,
  type Writes,
} from '@bloom/contracts';
import type { Signature } from '@bloom/workflow';
import { mainRepo, type ProjectRecorder, type ProjectState } from '../state.ts';

export interface Common extends Signature {
  node: 'agent' | 'tool' | 'mapped';
  /** Of executing it, apart from what Bloom then records. Unset: `external`. */
  sideEffects?: SideEffects;
  /** Why the node cannot run, in a graph that reaches it too soon. */
  problem?(state: ProjectState, item: unknown): string | null;
}

/** Its effect is a job, whose result resumes the run. */
export interface JobAction<T extends JobType = JobType> extends Common {
  job: T;
  /** `run` is set where a runtime other than the built-in one may execute it. */
  input(state: ProjectState, item: unknown, run?: NodeRun): JobInput<T>;
  finish(recorder: ProjectRecorder, result: JobResult<T>, item: unknown): Writes;
}

/** It is done within the decision that reaches it. */
interface RuleAction extends Common {
  run(recorder: ProjectRecorder): Writes;
  /** The same as a job, for a runtime that is outside the decision. */
  delegated?: JobAction;
}

export type Action = JobAction | RuleAction;

export const byJob = <T extends JobType>(action: JobAction<T>) => action as unknown as JobAction;

export function orderOf(
  state: ProjectState,
  action: JobAction,
  item: unknown,
  run?: NodeRun,
): JobOrder {
  const host = callsModel(action) ? undefined : mainRepo(state)?.host;
  return { type: action.job, host, input: action.input(state, item, run) } as JobOrder;
}

export const callsModel = ({ job }: JobAction) => jobCatalogue[job].queue === 'model';
