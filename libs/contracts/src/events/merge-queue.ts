import { z } from 'zod';
import { Change, Fingerprints, Return, Verification } from '../delivery.ts';
import { Candidate } from '../jobs/git.ts';
import { CommitId } from '../names.ts';
import { event } from './definition.ts';

const change = { change: z.string(), project: z.string() };

export const mergeQueueEvents = {
  ChangeEnqueued: event('A change joined the queue.', { change: Change }),
  WithdrawalRequested: event('A change that may just have landed is wanted back.', change),
  ChangeWithdrawn: event('A change left the queue, or will not be let in.', change),
  BatchFormed: event('These changes are tried together.', { changes: z.array(z.string()) }),
  CandidateBuilt: event('The commits that would land were built.', { candidate: Candidate }),
  CandidateVerified: event("`verify` ran on the batch's first `size` changes.", {
    size: z.int(),
    verification: Verification,
  }),
  BranchObstructed: event('A checkout is in the way of the branch.', { reason: z.string() }),
  BranchCleared: event('Nothing is in the way any more.', {}),
  BatchEnded: event('The batch is over. What is left of it waits again, `apart` if so marked.', {
    apart: z.boolean(),
  }),
  ChangeMerged: event('A change is on the branch.', {
    ...change,
    commit: CommitId,
    path: z.string().optional(),
    flaky: z.boolean(),
    fingerprints: Fingerprints,
  }),
  ChangeRejected: event('A change goes back to its project.', { ...change, ...Return.shape }),
};
