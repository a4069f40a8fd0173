import { type Commit, splitAggregate } from '@bloom/contracts';
import { currentOrigin, headersOf, type Origin, originIn } from '@bloom/telemetry';
import { headers, type MsgHdrs } from '@nats-io/transport-node';

/** For a message that follows from the work under way. */
export function originHeaders(origin = currentOrigin()): MsgHdrs {
  const carried = headers();
  for (const [name, value] of Object.entries(headersOf(origin))) carried.set(name, value);
  return carried;
}

/** The origin of work on an aggregate. A task means nothing in another project. */
export function originFor(aggregate: string, origin = currentOrigin()): Origin {
  const { kind, id } = splitAggregate(aggregate);
  if (kind !== 'project' || id === origin.project) return origin;
  return { traceparent: origin.traceparent, project: id };
}

// Beside the commit and not in it, as no rule or read model may depend on a trace.
const stored = new WeakMap<Commit, MsgHdrs>();

export function keepOrigin(commit: Commit, from: MsgHdrs | undefined): Commit {
  if (from) stored.set(commit, from);
  return commit;
}

/** The decision that made a commit which `followLog` gave. */
export const originOf = (commit: Commit) =>
  originFor(commit.aggregate, originIn(stored.get(commit)));
