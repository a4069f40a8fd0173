import type { Caller } from '@bloom/access';
import type { RouteParams } from '@bloom/contracts';
import type { ServiceContext } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { Projection } from '../projection.ts';

export interface Write<Body> extends ServiceContext {
  projection: Projection;
  caller: Caller;
  /** The same on a retry, so whatever the write makes takes its id from this. */
  key: string;
  params: RouteParams;
  body: Body;
}

/** For a route that no agent reaches. */
export function accountOf({ caller }: { caller: Caller }): string {
  if (caller.kind === 'person') return caller.id;
  throw new HttpProblem(403, 'Only a person can do this.');
}
