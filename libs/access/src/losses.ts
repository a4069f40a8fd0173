import type { EventLog } from '@bloom/event-log';

const SUBJECT = 'access.lost';

/** Tells every ingress that someone has lost access, so that it checks its open streams now. */
export const announceLoss = (log: EventLog) => log.nats.publish(SUBJECT);

/** An announcement made while NATS is away is not heard. Gives a function that stops listening. */
export function onLoss(log: EventLog, listener: () => void): () => void {
  const subscription = log.nats.subscribe(SUBJECT, { callback: listener });
  return () => subscription.unsubscribe();
}
