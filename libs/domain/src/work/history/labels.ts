// A label follows what ran. Until something has, it follows what will.
import { DESIGNER, modelFor, programOf, testerOf } from '@bloom/contracts';
import { evolveBy } from '../../kernel/recorder.ts';
import { isReviewed } from '../../records/project/state.ts';
import { engineerOf } from '../tasks/engineer.ts';
import { remembered } from '../tasks/pages.ts';
import { isOver, type Task, taskOf, tasksWhere } from '../tasks/state.ts';
import { sessionOf } from '../workspaces/sessions.ts';
import type { Session } from '../workspaces/state.ts';
import type { Work } from './state.ts';

/** What has really run. The settings cannot say, since they may have changed since. */
export interface Ran {
  fakeModel: boolean;
  simulator: boolean;
  simulatedTester?: boolean;
  /** By session: whether its last turn was simulated. */
  sessions: Record<string, boolean>;
}

export const evolveRan = evolveBy<Work, Work>({
  JobRequested({ type, purpose, provider }, state, { before }) {
    if (provider === undefined) return;
    const { ran } = state;
    const isFake = type !== 'RunTurn' && provider === 'fake';
    ran.fakeModel ||= isFake;
    if (purpose.kind === 'tester')
      ran.simulatedTester ||= testerOf(before.settings)?.program.kind === 'simulator';
    if (purpose.kind !== 'task' && purpose.kind !== 'session') return;
    const label = (simulated: boolean) => {
      if (purpose.kind === 'task') taskOf(state, purpose.task).simulated = simulated;
      else ran.sessions[purpose.session] = simulated;
    };
    if (type === 'DrawStudies') label(isFake);
    if (type !== 'RunTurn') return;
    const { agent } = 'task' in purpose ? taskOf(before, purpose.task) : sessionOf(before, purpose);
    label(isSimulator(before, agent));
    ran.simulator ||= isSimulator(before, agent);
  },
});

const isSimulator = ({ settings }: Work, agent: string | null | undefined) =>
  programOf(settings, agent ?? '')?.kind === 'simulator';

export function isSimulated(state: Work, { simulated: ran, agent }: Task): boolean {
  if (agent !== DESIGNER) return ran ?? isSimulator(state, agent);
  return ran ?? modelFor(state.settings, 'designer')?.provider === 'fake';
}

export const isSimulatedSession = (state: Work, { id, agent }: Session) =>
  state.ran.sessions[id] ?? isSimulator(state, agent);

const leftForAgents = tasksWhere((task) => !isOver(task) && task.spec.doneBy === 'agent');

const leftForSimulator = remembered((settings: Work['settings']) =>
  tasksWhere(
    (task) =>
      !isOver(task) &&
      task.spec.doneBy === 'agent' &&
      engineerOf({ settings }, task)?.program?.kind === 'simulator',
  ),
);

export function simulatedParts(state: Work): string[] {
  const { settings, ran, runs } = state;
  const left = leftForAgents(state);
  const isNew = state.tasks.ids.length === 0 && Object.keys(ran.sessions).length === 0;
  const needsModel =
    isNew || Boolean(runs.lifecycle?.node) || (left.length > 0 && isReviewed(state));
  const willSimulate = isNew
    ? isSimulator(state, settings.defaultAgent)
    : leftForSimulator(settings)(state).length > 0;
  return [
    (ran.fakeModel || (needsModel && settings.model?.provider === 'fake')) && 'fake model',
    (ran.simulator || willSimulate) && 'simulated engineer',
    // Where the engineer is simulated, so is the tester, unless the owner has named another.
    ran.simulatedTester && !ran.simulator ? 'simulated tester' : false,
  ].filter((part) => typeof part === 'string');
}
