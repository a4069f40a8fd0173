import { type Process, send } from '../../kernel/process.ts';
import { answerDocuments, noteDocumentReturned } from './documents.ts';
import { type Offered, offeredChanges, queueOf, queueWait, type WithDelivery } from './state.ts';

/** A project's side of its merge queues. What a change's fate means for its task is the task's to say. */
export const delivery = {
  /** A pause recalls a pull request, since its forge's own merge queue may take hours over it. */
  prune(recorder) {
    for (const { change, recalled } of recorder.state.paused
      ? offeredChanges(recorder.state)
      : []) {
      if (change.task !== undefined && change.pull !== undefined && !recalled)
        recorder.emit('ChangeRecalled', { change: change.id });
    }
  },
  items: offeredChanges,
  next: (_, offered) => queueWait(offered),
  answers: { document: answerDocuments },
  commands: {
    NoteChangeLanded(recorder, landed) {
      if (recorder.state.delivery.changes[landed.change]) recorder.emit('ChangeLanded', landed);
    },
    NoteChangeReturned(recorder, returned) {
      const offered = recorder.state.delivery.changes[returned.change];
      if (!offered || offered.returned) return;
      recorder.emit('ChangeReturned', returned);
      if (offered.change.task === undefined)
        noteDocumentReturned(recorder, offered.change, returned);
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
