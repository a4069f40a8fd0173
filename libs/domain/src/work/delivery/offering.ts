import type { Change } from '@bloom/contracts';
import type { Recorder } from '../../kernel/recorder.ts';
import type { Offered, WithDelivery } from './state.ts';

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
