import { type Process, send } from '../../kernel/process.ts';
import { checksOf, mainTarget, repoOf, withoutForge } from '../../records/project/state.ts';
import { noteDocumentReturned } from './documents.ts';
import {
  offer,
  type Offered,
  offeredChanges,
  queueOf,
  queueWait,
  type WithDelivery,
} from './state.ts';

/** Offers a project's changes to the merge queues. The task's own rules handle each outcome. */
export const delivery = {
  /** Pausing takes a pull request out of the queue, because GitHub's own queue may hold it for hours. */
  prune(recorder) {
    if (!recorder.state.paused) return;
    for (const { change, recalled } of offeredChanges(recorder.state)) {
      if (change.task !== undefined && change.pull !== undefined && !recalled)
        recorder.emit('ChangeRecalled', { change: change.id });
    }
  },
  items: offeredChanges,
  next: (_, offered) => queueWait(offered),
  answers: {
    document(recorder, _, { choice }) {
      const { state } = recorder;
      for (const { change } of offeredChanges(state).filter(({ returned }) => returned)) {
        recorder.emit('ChangeDropped', { change: change.id });
        if (choice === 'skip') continue;
        const now = repoOf(state, change.repo.name) ?? change.repo;
        const repo =
          change.target === mainTarget(now) ? now : withoutForge(state, now, change.target);
        offer(recorder, { ...change, repo, checks: checksOf(state, repo) });
      }
    },
  },
  commands: {
    NoteChangeLanded(recorder, landed) {
      if (recorder.state.delivery.changes[landed.change]) recorder.emit('ChangeLanded', landed);
    },
    NoteChangeReturned(recorder, returned) {
      const offered = recorder.state.delivery.changes[returned.change];
      if (!offered || offered.returned) return;
      recorder.emit('ChangeReturned', returned);
      const { task, content } = offered.change;
      // A feature's own rules take back a catch-up, unless the queue was in trouble.
      const isTaken = content.kind === 'catch_up' && returned.reason !== 'trouble';
      if (task === undefined && !isTaken) noteDocumentReturned(recorder, offered.change, returned);
    },
    NoteChangeWithdrawn(recorder, { change }) {
      if (recorder.state.delivery.changes[change]) recorder.emit('ChangeDropped', { change });
    },
    NoteChangeWaiting(recorder, waiting) {
      const offered = recorder.state.delivery.changes[waiting.change];
      const isKnown =
        offered?.waitingFor === waiting.reason &&
        (!waiting.reason || offered.needsPerson === (waiting.needsPerson ?? true));
      if (offered && !isKnown) recorder.emit('ChangeWaiting', waiting);
    },
  },
  effects(state, { type, data }) {
    if (type === 'ChangeOffered') return send(queueOf(data.change), 'EnqueueChange', data);
    if (type !== 'ChangeRecalled') return;
    const change = state.delivery.changes[data.change]?.change;
    return change && send(queueOf(change), 'WithdrawChange', { ...data, project: state.id });
  },
} satisfies Process<WithDelivery, Offered>;
