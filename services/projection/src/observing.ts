import type { Commit } from '@bloom/contracts';
import { type EventLog, logEnd, originOf } from '@bloom/event-log';
import { isTracing, observe, startSpan } from '@bloom/telemetry';

/** Gives each commit's trace a span for the write that applied it. */
export async function tracedWrite<T>(commits: Commit[], write: () => Promise<T>): Promise<T> {
  const spans = (isTracing() ? commits : []).map((commit) =>
    startSpan('apply commit', {
      kind: 'consumer',
      from: originOf(commit),
      onlyAsChild: true,
      attributes: {
        'bloom.position': commit.position,
        'bloom.events': [...new Set(commit.events.map(({ type }) => type))],
      },
    }),
  );
  try {
    return await write();
  } catch (error) {
    for (const span of spans) span.fail('database');
    throw error;
  } finally {
    for (const span of spans) span.end();
  }
}

export const observeLag = (log: EventLog, follower: { position: number }) =>
  observe(async (report) => {
    if (!log.connected) return;
    const { position } = await logEnd(log);
    report('bloom.projection.lag', Math.max(0, position - follower.position), {});
  });
