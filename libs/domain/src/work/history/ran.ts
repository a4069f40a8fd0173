import { type Event, programOf } from '@bloom/contracts';
import { findTask } from '../tasks/state.ts';
import type { WithWorkspaces } from '../workspaces/state.ts';

/** What has really run. The settings cannot say, since they may have changed since. */
export interface Ran {
  fakeModel: boolean;
  simulator: boolean;
  /** Whether the last turn was simulated, by `turnsOf` a task or a session. */
  turns: Record<string, boolean>;
}

export const nothingRan = (): Ran => ({ fakeModel: false, simulator: false, turns: {} });

export const turnsOf = (whose: { task: string } | { session: string }) =>
  'task' in whose ? `task ${whose.task}` : `session ${whose.session}`;

export function evolveRan(
  { ran }: { ran: Ran },
  { type, data }: Event,
  before: WithWorkspaces,
): void {
  if (type !== 'JobRequested' || data.provider === undefined) return;
  const { purpose, provider } = data;
  if (data.type !== 'RunTurn') {
    ran.fakeModel ||= provider === 'fake';
    if (data.type === 'DrawStudies' && purpose.kind === 'task') {
      ran.turns[turnsOf(purpose)] = provider === 'fake';
    }
    return;
  }
  if (purpose.kind !== 'task' && purpose.kind !== 'session') return;
  const agent =
    purpose.kind === 'task'
      ? findTask(before, purpose.task)?.agent
      : before.workspaces[purpose.workspace]?.sessions.find(({ id }) => id === purpose.session)
          ?.agent;
  const simulated = programOf(before.settings, agent ?? '')?.kind === 'simulator';
  ran.turns[turnsOf(purpose)] = simulated;
  ran.simulator ||= simulated;
}
