import type { Change, Event } from '@bloom/contracts';
import type { Recorder } from '../../kernel/recorder.ts';
import type { Records } from '../../records/budget/state.ts';
import { type Branch, isBranch } from '../../records/project/state.ts';

export interface Offered {
  change: Change;
  /** The keys of the decisions that bound its task. */
  decisions?: string[];
  recalled: boolean;
  /** What the merge queue is waiting for. */
  waitingFor: string | null;
  needsPerson?: boolean;
  /** A document that the queue gave back, until the owner says to try again. */
  returned: boolean;
}

export interface Delivery {
  offers: number;
  changes: Record<string, Offered>;
  /** Branches that have moved since they were last pushed. */
  moved: (Branch & { commit: string; pushing?: string })[];
  prdPath: string | null;
}

export const noDelivery = (): Delivery => ({
  offers: 0,
  changes: {},
  moved: [],
  prdPath: null,
});

export const offeredChanges = ({ delivery }: WithDelivery) => Object.values(delivery.changes);

/** A task has at most one. */
export const changeOf = (state: WithDelivery, task: string) =>
  offeredChanges(state).find(({ change }) => change.task === task);

export function evolveDelivery({ delivery }: WithDelivery, { type, data }: Event): void {
  const { changes } = delivery;
  switch (type) {
    case 'ChangeOffered':
      delivery.offers++;
      changes[data.change.id] = { ...data, recalled: false, waitingFor: null, returned: false };
      return;
    case 'ChangeWaiting':
      Object.assign(changes[data.change] ?? {}, {
        waitingFor: data.reason,
        needsPerson: data.needsPerson ?? true,
      });
      return;
    case 'ChangeRecalled':
      Object.assign(changes[data.change] ?? {}, { recalled: true });
      return;
    case 'ChangeReturned': {
      const offered = changes[data.change];
      if (!offered) return;
      const { task, pull, content } = offered.change;
      if (data.reason === 'proposed' && content.kind === 'document') {
        delivery.prdPath = data.path ?? delivery.prdPath;
      }
      if (task === undefined && !pull && data.reason !== 'proposed') offered.returned = true;
      else delete changes[data.change];
      return;
    }
    case 'ChangeDropped':
      delete changes[data.change];
      return;
    case 'ChangeLanded': {
      const change = changes[data.change]?.change;
      if (!change) return;
      const branch = { repo: change.repo.name, branch: change.target };
      const moved = delivery.moved.find(isBranch(branch));
      if (moved) moved.commit = data.commit;
      else if (change.repo.delivery === 'git')
        delivery.moved.push({ ...branch, commit: data.commit });
      if (change.content.kind === 'document') delivery.prdPath = data.path ?? delivery.prdPath;
      delete changes[data.change];
      return;
    }
    case 'JobRequested': {
      const moved = data.purpose.kind === 'push' && delivery.moved.find(isBranch(data.purpose));
      if (moved) moved.pushing = moved.commit;
      return;
    }
    case 'BranchPushed':
    case 'PushSkipped':
      delivery.moved = delivery.moved.filter((m) => !isBranch(data)(m) || m.commit !== data.commit);
      return;
    default:
  }
}

export interface WithDelivery extends Records {
  delivery: Delivery;
}

export function offer(
  recorder: Recorder<WithDelivery>,
  change: Omit<Change, 'id'>,
  decisions?: string[],
) {
  const { state, stamp } = recorder;
  const id = `${state.id}-c${state.delivery.offers + 1}-${stamp}`;
  recorder.emit('ChangeOffered', { change: { ...change, id }, ...(decisions && { decisions }) });
}

/** Why the merge queue does not land a change yet, if it has said. */
export const queueWait = ({ waitingFor, needsPerson }: Offered) =>
  waitingFor ? { wait: waitingFor, ...(needsPerson && { todo: waitingFor }) } : undefined;
