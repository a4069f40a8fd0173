// A label follows what ran. Until something has, it follows what will.
import { DESIGNER, modelFor, programOf, testerOf } from '@bloom/contracts';
import { evolveBy } from '../../kernel/recorder.ts';
import { isReviewed } from '../../records/project/state.ts';
import { engineerOf } from '../tasks/engineer.ts';
import { allTasks, isOver, type Task, taskOf } from '../tasks/state.ts';
import { sessionOf } from '../workspaces/sessions.ts';
import type { Session } from '../workspaces/state.ts';
import type { Work } from './state.ts';

/** What has really run. The settings cannot say, since they may have changed since. */
export interface Ran {
  fakeModel: boolean;
  simulator: boolean;
  simulatedTester?: boolean;
  /** Whether the last turn was simulated, by `turnsOf` a task or a session. */
  turns: Record<string, boolean>;
}

const turnsOf = (whose: { task: string } | { session: string }) =>
  'task' in whose ? `task ${whose.task}` : `session ${whose.session}`;

export const evolveRan = evolveBy<Ran, Work>({
  JobRequested({ type, purpose, provider }, ran, { before }) {
    if (provider === undefined) return;
    const isFake = type !== 'RunTurn' && provider === 'fake';
    ran.fakeModel ||= isFake;
    if (purpose.kind === 'tester')
      ran.simulatedTester ||= testerOf(before.settings)?.program.kind === 'simulator';
    if (purpose.kind !== 'task' && purpose.kind !== 'session') return;
    if (type === 'DrawStudies') ran.turns[turnsOf(purpose)] = isFake;
    if (type !== 'RunTurn') return;
    const { agent } = 'task' in purpose ? taskOf(before, purpose.task) : sessionOf(before, purpose);
    ran.turns[turnsOf(purpose)] = isSimulator(before, agent);
    ran.simulator ||= isSimulator(before, agent);
  },
});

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
    // Where the engineer is simulated, so is the tester, unless the owner has named another.
    ran.simulatedTester && !ran.simulator ? 'simulated tester' : false,
  ].filter((part) => typeof part === 'string');
}
