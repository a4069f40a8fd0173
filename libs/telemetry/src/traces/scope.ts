import { AsyncLocalStorage } from 'node:async_hooks';
import { idsOf, type Origin } from './origin.ts';

// Not OpenTelemetry's context: log lines need these ids also where its SDK is never loaded.
const scope = new AsyncLocalStorage<Origin>();

/** What a message sent now should carry. */
export const currentOrigin = (): Origin => scope.getStore() ?? {};

export const within = <T>(origin: Origin, work: () => T): T => scope.run(origin, work);

/** What every log line gains. */
export function logFields(): Record<string, string | undefined> {
  const { traceparent, project, task } = currentOrigin();
  const ids = traceparent ? idsOf(traceparent) : undefined;
  return { trace_id: ids?.traceId, span_id: ids?.spanId, project, task };
}
