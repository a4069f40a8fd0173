// The programs that run beside Bloom's own, each in a process of its own.
import { connectLog, runWorker } from '@bloom/event-log';
import { bareDecider, bareWorker } from './baselines/jetstream-loop.ts';
import { bareWebhooks } from './baselines/webhooks.ts';
import { logger } from './rig.ts';

/** Bloom's own worker, whose turns do nothing. */
async function idleWorker(log) {
  await runWorker(log, {
    queue: 'turn',
    service: 'agent-runner',
    concurrency: 100,
    deadLetterAt: 1,
    handlers: { RunTurn: async () => ({ outcome: 'finished', summary: '', work: null }) },
  });
}

const programs = { idleWorker, bareDecider, bareWorker, bareWebhooks };

process.once('SIGTERM', () => process.exit());
const log = await connectLog({ url: process.env.BLOOM_NATS_URL, name: 'bench', logger });
console.log(JSON.stringify((await programs[process.argv[2]](log)) ?? {}));
