import type { EventData, PrdView, SpendInMinute } from '@bloom/contracts';
import { project, type ProjectState } from '@bloom/domain';
import { positionOf } from '../database/schema.ts';
import type { ProjectEvent } from './project-events.ts';

/** A project's state, with what the rules forget and readers still want. It is never changed. */
export interface Fold {
  state: ProjectState;
  /** The places of the project's start and of the last event folded in; 0 before any. */
  first: number;
  last: number;
  /** Of the last event. */
  time: string;
  prds: readonly PrdView[];
  spending: readonly SpendInMinute[];
  /** Every change that landed, Bloom's own documents too. */
  changes: readonly { change: string; commit: string; isCatchUp: boolean }[];
  /** Where each workspace began, which orders them across projects. */
  workspaces: Readonly<Record<string, number>>;
}

export const emptyFold = (id: string): Fold => ({
  state: project.initialState(id),
  first: 0,
  last: 0,
  time: '',
  prds: [],
  spending: [],
  changes: [],
  workspaces: {},
});

export function foldIn(before: Fold, { place, time, event }: ProjectEvent): Fold {
  const state = project.evolve(before.state, event, time);
  const fold = { ...before, state, last: place, time };
  switch (event.type) {
    case 'ProjectStarted':
      return { ...fold, first: place };
    case 'ProjectDeleted':
      // A replica that did not write the tombstone meets it with the earlier life still cached.
      return { ...emptyFold(state.id), state, last: place, time };
    case 'PrdApproved': {
      const { prd, revision, by: approvedBy, automatic } = event.data;
      const approval = { approvedBy, automatic, approvedAt: time, position: positionOf(place) };
      return { ...fold, prds: [...fold.prds, { ...prd, revision, ...approval }] };
    }
    case 'SpendRecorded':
      return { ...fold, spending: withSpend(fold.spending, event.data, time) };
    case 'ChangeLanded': {
      const { change, commit } = event.data;
      const isCatchUp = before.state.delivery.changes[change]?.change.content.kind === 'catch_up';
      return { ...fold, changes: [...fold.changes, { change, commit, isCatchUp }] };
    }
    case 'WorkspaceStarted':
      return { ...fold, workspaces: { [event.data.workspace]: place, ...fold.workspaces } };
    case 'WorkspaceCut':
      return { ...fold, workspaces: { [event.data.workspace.id]: place, ...fold.workspaces } };
    default:
      return fold;
  }
}

function withSpend(
  minutes: Fold['spending'],
  { usage, usd }: EventData<'SpendRecorded'>,
  at: string,
): Fold['spending'] {
  const time = `${at.slice(0, 16)}:00.000Z`;
  const tokens = Object.values(usage.tokens).reduce((sum, count) => sum + count, 0);
  const last = minutes.at(-1);
  // A clock that was set back must not put the minutes out of order.
  if (!last || last.time < time) return [...minutes, { time, usd: usd ?? 0, tokens }];
  return minutes.with(-1, { ...last, usd: last.usd + (usd ?? 0), tokens: last.tokens + tokens });
}
