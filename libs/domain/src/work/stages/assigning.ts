import { type Collaborator, EXTERNAL } from '@bloom/contracts';
import { emit, type Next } from '../../kernel/process.ts';
import { some } from '../../kernel/wording.ts';
import { obstacleTo } from '../../records/budget/obstacles.ts';
import type { Work } from '../history/state.ts';
import { peopleOf, roleFor } from '../tasks/engineer.ts';
import { allTasks, type Task } from '../tasks/state.ts';

/** Who could be given this task. None where it names its own agent, or the team has no such role. */
export function candidatesFor({ settings }: Work, task: Task): Collaborator[] {
  const { doneBy, agent, agentName } = task.spec;
  if (doneBy !== 'agent' || (task.assignedTo ?? agent ?? agentName) !== undefined) return [];
  const team = settings.defaultAgent === EXTERNAL ? peopleOf(settings) : settings.collaborators;
  return team.filter(({ role }) => role === roleFor(task));
}

/** The one rule that assigns: a ready task goes to whoever of its role has most room. */
export function assignment(
  state: Work,
  task: Task,
  isWithOthers: (task: Task) => boolean,
): Next<Work> {
  const team = candidatesFor(state, task);
  if (team.length === 0) return;
  // Work that waits for someone else's approval is no load.
  const isLoad = (other: Task) =>
    other.phase === 'active'
      ? !other.progress.handedIn || (other.agent === null && !isWithOthers(other))
      : other.phase === 'waiting';
  const held = allTasks(state).filter((other) => other.assignedTo && isLoad(other));
  const share = ({ name, capacity }: Collaborator) =>
    held.filter(({ assignedTo }) => assignedTo === name).length / capacity;
  const [chosen] = team.toSorted((a, b) => share(a) - share(b));
  if (!chosen || share(chosen) >= 1)
    return { wait: `Waiting for a free ${roleFor(task)}: ${some(team.map(({ name }) => name))}.` };
  return (
    obstacleTo(state, 'RunTurn') ?? emit('TaskAssigned', { task: task.spec.id, agent: chosen.name })
  );
}
