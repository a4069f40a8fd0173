import type { JobType } from '@bloom/contracts';
import type { ProjectState } from '../state.ts';
import { engineerOf, SEATED_STEPS } from './engineer.ts';
import type { Task } from './state.ts';
import { stepOf } from './steps.ts';

/** Agents at work, or about to be. Verifying, review and waiting for a person take no seat. */
export function seatsTaken(state: ProjectState): number {
  const seated: JobType[] = Object.values(SEATED_STEPS);
  return Object.values(state.jobs.pending).filter(({ type }) => seated.includes(type)).length;
}

export const hasFreeSeat = (state: ProjectState) => seatsTaken(state) < state.settings.maxAgents;

/** The task that has this one's lane or named branch. */
export function rivalOf(
  state: ProjectState,
  task: Task,
  active: readonly Task[],
): Task | undefined {
  const lane = engineerOf(state, task)?.lane;
  const { repo, branch } = task.spec;
  return active.find(
    (other) =>
      (lane !== undefined &&
        other.agent !== null &&
        engineerOf(state, other)?.lane === lane &&
        stepOf(state, other) !== 'sign_off') ||
      (branch !== undefined && other.spec.repo === repo && other.spec.branch === branch),
  );
}
