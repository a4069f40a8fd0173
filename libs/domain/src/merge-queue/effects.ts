import { aggregates, type Change, type Effect, type Event, type JobOrder } from '@bloom/contracts';
import { jobEffects, jobFor, type PendingJob } from '../kernel/jobs.ts';
import { send } from '../kernel/process.ts';
import { sure } from '../kernel/recorder.ts';
import { BATCH, sizeToLand, sizeToVerify } from './batch.ts';
import { inBatch, type QueueState } from './state.ts';

/** How a project is told that its change has left the queue. */
const NEWS = {
  ChangeMerged: 'NoteChangeLanded',
  ChangeRejected: 'NoteChangeReturned',
  ChangeWithdrawn: 'NoteChangeWithdrawn',
} as const;

export function effects(state: QueueState, event: Event): Effect | Effect[] {
  const { obstacle: reason } = state;
  const needsPerson = jobFor(state, BATCH)?.needsPerson ?? false;
  const waiting = ({ id: change, project }: Change) =>
    send(aggregates.project(project), 'NoteChangeWaiting', { change, reason, needsPerson });

  switch (event.type) {
    case 'ChangeMerged':
    case 'ChangeRejected':
    case 'ChangeWithdrawn':
      return send(aggregates.project(event.data.project), NEWS[event.type], event.data);
    case 'ChangeEnqueued':
      return state.obstacle ? [waiting(event.data.change)] : [];
    case 'JobWaiting':
    case 'BranchObstructed':
    case 'BranchCleared':
      return state.queued.map(({ change }) => waiting(change));
    default:
      return jobEffects(state, event, (job) => orderFor(state, job));
  }
}

function orderFor(state: QueueState, { type }: PendingJob): JobOrder {
  const changes = inBatch(state).map(({ change }) => change);
  const { repo, target, checks } = sure(changes[0], 'change in its batch');
  if (type === 'BuildCandidate') {
    const recalled = inBatch(state).some((queued) => queued.recalled);
    return { type, host: repo.host, input: { changes, ...(recalled && { recalled }) } };
  }

  const batch = sure(state.batch, 'batch');
  const { base, built } = sure(batch.candidate, 'candidate');
  const tip = (size: number | null) => sure(built[(size ?? 0) - 1], 'such commit').commit;
  if (type === 'AdvanceBranch') {
    const change = repo.delivery === 'github' ? changes[0] : undefined;
    return { type, input: { repo, target, from: base, to: tip(sizeToLand(state)), change } };
  }
  // The first failure settles whether the base is red.
  const size = sizeToVerify(batch);
  const commit = tip(size);
  // Only the last of them can be blamed for this run, so its project gets the log.
  const project = changes.find(({ id }) => id === built[(size ?? 0) - 1]?.change)?.project;
  const isDocument = (id: string) =>
    changes.some((each) => each.id === id && !each.task && each.content.kind !== 'catch_up');
  const onlyDocuments = built.slice(0, size ?? 0).every(({ change }) => isDocument(change));
  const subject = {
    kind: 'commit',
    commit,
    base: batch.failed ? null : base,
    target,
    ...(onlyDocuments && { onlyDocuments }),
  } as const;
  return { type: 'Verify', input: { project, repo, subject, checks: sure(checks, 'checks') } };
}
