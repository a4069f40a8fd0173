import { type EventLog, subjects } from '@bloom/event-log';

/** Tells every ingress that someone has lost access, so that it checks its open streams now. */
export const announceLoss = (log: EventLog) => log.nats.publish(subjects.accessLost);

/** An announcement made while NATS is away is not heard. Gives a function that stops listening. */
export function onLoss(log: EventLog, listener: () => void): () => void {
  const subscription = log.nats.subscribe(subjects.accessLost, { callback: listener });
  return () => subscription.unsubscribe();
}
