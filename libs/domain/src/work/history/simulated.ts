// A label follows what ran. Until something has, it follows what will.
import { DESIGNER, modelFor, programOf } from '@bloom/contracts';
import { isReviewed } from '../../records/project/state.ts';
import { engineerOf } from '../tasks/engineer.ts';
import { allTasks, isOver, type Task } from '../tasks/state.ts';
import type { Session } from '../workspaces/session-state.ts';
import { turnsOf } from './ran.ts';
import type { Work } from './state.ts';

const isSimulator = ({ settings }: Work, agent: string | null | undefined) =>
  programOf(settings, agent ?? '')?.kind === 'simulator';

export function isSimulated(state: Work, { spec, agent }: Task): boolean {
  const ran = state.ran.turns[turnsOf({ task: spec.id })];
  if (agent !== DESIGNER) return ran ?? isSimulator(state, agent);
  return ran ?? modelFor(state.settings, 'designer')?.provider === 'fake';
}

export const isSimulatedSession = (state: Work, { id, agent }: Session) =>
  state.ran.turns[turnsOf({ session: id })] ?? isSimulator(state, agent);

export function simulatedParts(state: Work): string[] {
  const { settings, ran, runs } = state;
  const tasks = allTasks(state);
  const left = tasks.filter((task) => !isOver(task) && task.spec.doneBy === 'agent');
  const isNew = tasks.length === 0 && Object.keys(ran.turns).length === 0;
  const needsModel =
    isNew || Boolean(runs.lifecycle?.node) || (left.length > 0 && isReviewed(state));
  const willSimulate = isNew
    ? isSimulator(state, settings.defaultAgent)
    : left.some((task) => engineerOf(state, task)?.program?.kind === 'simulator');
  return [
    (ran.fakeModel || (needsModel && settings.model?.provider === 'fake')) && 'fake model',
    (ran.simulator || willSimulate) && 'simulated engineer',
  ].filter((part) => part !== false);
}
