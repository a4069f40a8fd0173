import type { CandidateEntry, Change, Verification } from '@bloom/contracts';
import { type Jobs, noJobs } from '../kernel/jobs.ts';
import { evolveBy, update } from '../kernel/recorder.ts';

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

const leave = ({ change: id }: { change: string }, { queued, settled }: QueueState) => ({
  queued: queued.filter(({ change }) => change.id !== id),
  settled: [...settled, id].slice(-SETTLED_KEPT),
});

export const evolveQueue = evolveBy<QueueState>({
  ChangeEnqueued({ change }, { queued }) {
    queued.push({ change, apart: false, recalled: false });
  },
  WithdrawalRequested: ({ change }, queue) => update(findQueued(queue, change), { recalled: true }),
  ChangeWithdrawn: leave,
  ChangeMerged: leave,
  ChangeRejected: leave,
  BatchFormed: ({ changes }) => ({ batch: { changes, passed: 0, flaky: false } }),
  CandidateBuilt({ candidate: { base, entries } }, { batch }) {
    const built = entries.filter((entry) => entry.outcome === 'built');
    update(batch, { candidate: { base, built } });
  },
  CandidateVerified({ size, verification }, { batch }) {
    if (verification.outcome === 'failed') update(batch, { failed: { size, verification } });
    else update(batch, { passed: size, flaky: verification.outcome === 'flaky' });
  },
  JobWaiting: ({ reason }) => ({ obstacle: reason }),
  BranchObstructed: ({ reason }) => ({ obstacle: reason }),
  BranchCleared: () => ({ obstacle: null }),
  BatchEnded({ apart }, queue) {
    for (const queued of inBatch(queue)) queued.apart ||= apart;
    return { batch: null };
  },
});
