import { rules } from '@bloom/domain';
import { Aggregates, type EventLog } from '@bloom/event-log';

const folded = new WeakMap<EventLog, Aggregates>();

/** An aggregate as the log has it now. Whoever asks has checked that the caller may see it. */
export async function stateNow<State>(log: EventLog, aggregate: string) {
  const all = folded.get(log) ?? new Aggregates(log, rules);
  folded.set(log, all);
  const one = await all.get(aggregate);
  await one.catchUp();
  return { state: one.state as State, position: one.position };
}
