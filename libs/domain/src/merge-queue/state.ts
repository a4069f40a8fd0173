import type { CandidateEntry, Change, Event, Verification } from '@bloom/contracts';
import { produce } from 'immer';
import { evolveJobs, type Jobs, noJobs } from '../kernel/jobs.ts';

/** Enough to outlast any late or repeated command. */
const SETTLED_KEPT = 1000;

export type Built = Extract<CandidateEntry, { outcome: 'built' }>;

export interface Queued {
  change: Change;
  /** Tried in a batch of its own. */
  apart: boolean;
  /** Wanted back, once a build has shown whether it landed. */
  recalled: boolean;
}

export interface Batch {
  changes: string[];
  candidate?: { base: string; built: Built[] };
  /** The longest run of `built`, from its start, that is known to pass. */
  passed: number;
  flaky: boolean;
  /** The shortest that is known to fail. */
  failed?: { size: number; verification: Verification };
}

/** The changes on their way to one branch of one repo. */
export interface QueueState {
  id: string;
  jobs: Jobs;
  queued: Queued[];
  batch: Batch | null;
  /** What the batch's job waits for. The project of every queued change is told. */
  obstacle: string | null;
  /** Changes that have left, so that none comes back in. */
  settled: string[];
}

export const initialState = (id: string): QueueState => ({
  id,
  jobs: noJobs(),
  queued: [],
  batch: null,
  obstacle: null,
  settled: [],
});

export const findQueued = (state: QueueState, id: string) =>
  state.queued.find(({ change }) => change.id === id);

export const inBatch = ({ queued, batch }: QueueState) =>
  queued.filter(({ change }) => batch?.changes.includes(change.id));

export const evolve = (state: QueueState, event: Event, time: string) =>
  produce(state, (queue) => {
    evolveJobs(queue, state, event, time);
    const { batch } = queue;
    switch (event.type) {
      case 'ChangeEnqueued':
        queue.queued.push({ change: event.data.change, apart: false, recalled: false });
        return;
      case 'WithdrawalRequested': {
        const queued = findQueued(queue, event.data.change);
        if (queued) queued.recalled = true;
        return;
      }
      case 'ChangeWithdrawn':
      case 'ChangeMerged':
      case 'ChangeRejected':
        queue.queued = queue.queued.filter(({ change }) => change.id !== event.data.change);
        queue.settled = [...queue.settled, event.data.change].slice(-SETTLED_KEPT);
        return;
      case 'BatchFormed':
        queue.batch = { changes: event.data.changes, passed: 0, flaky: false };
        return;
      case 'CandidateBuilt': {
        const { base, entries } = event.data.candidate;
        const built = entries.filter((entry) => entry.outcome === 'built');
        if (batch) batch.candidate = { base, built };
        return;
      }
      case 'CandidateVerified': {
        const { size, verification } = event.data;
        if (!batch) return;
        if (verification.outcome === 'failed') batch.failed = { size, verification };
        else Object.assign(batch, { passed: size, flaky: verification.outcome === 'flaky' });
        return;
      }
      case 'JobWaiting':
      case 'BranchObstructed':
        queue.obstacle = event.data.reason;
        return;
      case 'BranchCleared':
        queue.obstacle = null;
        return;
      case 'BatchEnded':
        for (const queued of inBatch(queue)) queued.apart ||= event.data.apart;
        queue.batch = null;
        return;
      default:
    }
  });
