import { isNatsTooOld } from '@bloom/settings';
import { BUCKETS, OBJECT_STORES } from './buckets.ts';
import type { EventLog } from './connection.ts';
import { persist } from './persist.ts';
import type { Running } from './service.ts';
import { STREAM_NAMES } from './topology.ts';

const OWN = new Set([
  ...STREAM_NAMES,
  ...Object.keys(BUCKETS).map((name) => `KV_${name}`),
  ...Object.keys(OBJECT_STORES).map((name) => `OBJ_${name}`),
]);

/** An older server may elect a new copy that is still empty, if the first one's server dies. */
const OLDEST_TO_COPY = '2.14';

/** Never lowers: a replica that was started without the setting must not cost the others' copies. */
async function raise(log: EventLog): Promise<void> {
  const { replicas, manager } = log;
  for await (const stream of manager.streams.names()) {
    if (!OWN.has(stream)) continue;
    if ((await manager.streams.info(stream)).config.num_replicas >= replicas) continue;
    const version = log.nats.info?.version ?? '';
    if (isNatsTooOld(version, OLDEST_TO_COPY)) {
      return log.logger.error(
        `What is stored keeps fewer than ${replicas} copies: NATS ${version} can lose a stream while it copies one. ` +
          `Upgrade every server to ${OLDEST_TO_COPY} or later, and restart the orchestrator.`,
      );
    }
    await manager.streams.update(stream, { num_replicas: replicas });
    log.logger.info({ stream, replicas }, 'More servers now keep a stream');
  }
}

/** Gives what was made before `BLOOM_STREAM_REPLICAS` rose its further copies. Work goes on meanwhile. */
export function raiseReplicas(log: EventLog): Running {
  const stopping = new AbortController();
  const trying = {
    logger: log.logger,
    signal: stopping.signal,
    doing: 'copy streams to more servers',
  };
  const raising = log.replicas > 1 && persist(trying, () => raise(log)).catch(() => undefined);
  return {
    async stop() {
      stopping.abort();
      await raising;
    },
  };
}
