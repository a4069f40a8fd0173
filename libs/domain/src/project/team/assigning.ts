import { type Collaborator, EXTERNAL } from '@bloom/contracts';
import { gateOf } from '../github/gate.ts';
import type { ProjectRecorder, ProjectState } from '../state.ts';
import { allTasks, type Task } from '../tasks/state.ts';
import { stepOf } from '../tasks/steps.ts';
import { peopleOf, roleFor } from './people.ts';

/** Who could be given this task. None where it names its own agent, or the team has no such role. */
export function candidatesFor({ settings }: ProjectState, task: Task): Collaborator[] {
  const { doneBy, agent, agentName } = task.spec;
  if (doneBy !== 'agent' || (task.assignedTo ?? agent ?? agentName) !== undefined) return [];
  const team = settings.defaultAgent === EXTERNAL ? peopleOf(settings) : settings.collaborators;
  return team.filter(({ role }) => role === roleFor(task));
}

/** Work that waits for someone else's approval is no load. */
function isLoad(state: ProjectState, task: Task): boolean {
  if (task.phase !== 'active') return task.phase === 'waiting';
  if (!task.progress.handedIn) return true;
  return (
    task.agent === null && !gateOf(state, task)?.forPeople && stepOf(state, task) !== 'sign_off'
  );
}

/** The one rule that assigns: each ready task, in order, to whoever of its role has most room. */
export function assignTasks(recorder: ProjectRecorder, ready: readonly Task[]): void {
  const { state } = recorder;
  if (state.paused || state.settings.collaborators.length === 0) return;
  const holders = allTasks(state).flatMap((task) => (isLoad(state, task) && task.assignedTo) || []);
  const share = ({ name, capacity }: Collaborator) =>
    holders.filter((holder) => holder === name).length / capacity;

  for (const task of ready) {
    const [chosen] = candidatesFor(state, task).sort((a, b) => share(a) - share(b));
    if (!chosen || share(chosen) >= 1) continue;
    recorder.emit('TaskAssigned', { task: task.spec.id, agent: chosen.name });
    holders.push(chosen.name);
  }
}
