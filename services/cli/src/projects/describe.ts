import type { ProjectView } from '@bloom/contracts';
import { simulationNote } from '../progress/board.ts';
import { tell } from '../terminal/index.ts';

export const projectLabel = ({ name, simulated }: ProjectView) =>
  simulated.length > 0 ? `${name} (simulated)` : name;

/** Where a project stands, in a sentence or two. */
export const projectStanding = (project: ProjectView) =>
  [`${projectLabel(project)} is ${project.status}.`, project.waitingFor].filter(Boolean).join(' ');

export function tellIfSimulated(project: ProjectView): void {
  const note = simulationNote(project);
  if (note) tell(note);
}
