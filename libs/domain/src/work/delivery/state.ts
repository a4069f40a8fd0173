import { aggregates, type Change } from '@bloom/contracts';
import { evolveBy, type Recorder, update } from '../../kernel/recorder.ts';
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

export const offeredChanges = ({ delivery }: WithDelivery) => Object.values(delivery.changes);

export const queueOf = ({ repo, target }: Change) => aggregates.queue(repo.path, target);

/** A task has at most one. */
export const changeOf = (state: WithDelivery, task: string) =>
  offeredChanges(state).find(({ change }) => change.task === task);

export const evolveDelivery = evolveBy<Delivery>({
  ChangeOffered(offer, delivery) {
    const untouched = { recalled: false, waitingFor: null, returned: false };
    delivery.changes[offer.change.id] = { ...offer, ...untouched };
    delivery.offers++;
  },
  ChangeWaiting: ({ change, reason, needsPerson = true }, { changes }) =>
    update(changes[change], { waitingFor: reason, needsPerson }),
  ChangeRecalled: ({ change }, { changes }) => update(changes[change], { recalled: true }),
  ChangeReturned({ change, reason, path }, { changes, prdPath }) {
    const offered = changes[change];
    if (!offered) return;
    const { task, pull, content } = offered.change;
    if (task === undefined && !pull && reason !== 'proposed') offered.returned = true;
    else delete changes[change];
    if (reason === 'proposed' && content.kind === 'document') return { prdPath: path ?? prdPath };
  },
  ChangeDropped({ change }, { changes }) {
    delete changes[change];
  },
  ChangeLanded({ change: id, commit, path }, { changes, moved, prdPath }) {
    const change = changes[id]?.change;
    if (!change) return;
    const branch = { repo: change.repo.name, branch: change.target };
    const known = moved.find(isBranch(branch));
    if (known) known.commit = commit;
    else if (change.repo.delivery === 'git') moved.push({ ...branch, commit });
    delete changes[id];
    if (change.content.kind === 'document') return { prdPath: path ?? prdPath };
  },
  JobRequested({ purpose }, { moved }) {
    const branch = purpose.kind === 'push' && moved.find(isBranch(purpose));
    if (branch) branch.pushing = branch.commit;
  },
  BranchPushed: noLongerMoved,
  PushSkipped: noLongerMoved,
});

function noLongerMoved(at: Branch & { commit: string }, { moved }: Delivery) {
  return { moved: moved.filter((each) => !isBranch(at)(each) || each.commit !== at.commit) };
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
