import type { ProjectView } from '@bloom/contracts';
import { simulationNote } from '../progress/board.ts';
import { tell } from '../terminal/index.ts';

export const projectLabel = ({ name, simulated }: ProjectView) =>
  simulated.length > 0 ? `${name} (simulated)` : name;

/** Where a project stands, in a sentence or two. */
export function projectStanding(project: ProjectView): string {
  const { status, waitingFor, proofHeadline } = project;
  const proof = status === 'done' && proofHeadline ? `: ${proofHeadline}` : '';
  const standing = `${projectLabel(project)} is ${status}${proof}`;
  // What a paused project waits for begins by saying so.
  const said = `The project is ${status}`;
  if (waitingFor?.startsWith(said)) return standing + waitingFor.slice(said.length);
  return [`${standing}.`, waitingFor].filter(Boolean).join(' ');
}

export function tellIfSimulated(project: ProjectView): void {
  const note = simulationNote(project);
  if (note) tell(note);
}
