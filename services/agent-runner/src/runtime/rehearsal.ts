import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { aggregates, jobCatalogue, type NodeRun } from '@bloom/contracts';
import { describeNode, loadLifecycle, PILOT_NODES } from '@bloom/domain';
import type { JobContext, ServiceContext } from '@bloom/event-log';
import { fakeModel } from '@bloom/product-owner';
import { correlationsOf, forget, record } from './correlations.ts';
import { pilotRuntime } from './pilot.ts';

// Each works under a name that no project has, leaves nothing behind, and throws if it fails.

const FAKE = { provider: 'fake', model: 'fake' } as const;
const nothing = () => Promise.resolve();

async function inScratch({ log }: ServiceContext, work: (aggregate: string) => Promise<void>) {
  const aggregate = aggregates.project(`readiness-${randomUUID()}`);
  await work(aggregate);
  await forget(log, aggregate);
}

export const rehearseStore = (context: ServiceContext) =>
  inScratch(context, async (aggregate) => {
    const names = { call: 'probe', project: 'none', node: 'none', job: 'none' };
    const entry = {
      ...names,
      visit: 1,
      status: 'sent',
      sentAt: new Date().toISOString(),
      endedAt: null,
    } as const;
    await record(context.log, aggregate, entry);
    if (!isDeepStrictEqual(await correlationsOf(context.log, aggregate), [entry])) {
      throw new Error('A record did not come back as it was written.');
    }
  });

function bundledNode(name: string): NodeRun {
  const loaded = loadLifecycle();
  const run = 'graph' in loaded && describeNode(loaded.graph, name, 1);
  if (!run) throw new Error(`The bundled graph has no node ${name}.`);
  return run;
}

/** Both nodes of the bundled graph go through the pilot, with the fake model in the gateway's place. */
export const rehearseNodes = (context: ServiceContext) =>
  inScratch(context, async (aggregate) => {
    const { env, log, logger } = context;
    const { signal } = new AbortController();
    const pilot = pilotRuntime({
      log,
      env: { ...env, BLOOM_OPENCLAW_NODES: undefined },
      withAdviser: ({ type, input }, use) =>
        use({ model: fakeModel(type, input), signal, spend: nothing }),
    });
    const job = (id: string): JobContext => ({
      id,
      aggregate,
      epoch: 1,
      retry: 0,
      signal,
      logger,
      report: nothing,
    });

    const brief = {
      model: FAKE,
      idea: 'A note pad',
      survey: '',
      conversation: [],
      previous: null,
      feedback: '',
    };
    const prd = await pilot.WritePrd({ ...brief, run: bundledNode('prd_authoring') }, job('prd'));
    jobCatalogue.WritePrd.result.parse(prd);
    const facts = { milestones: [{ id: 'm1', title: 'Notes', openTasks: 0 }], workLeft: false };
    const progress = await pilot.TrackProgress(
      { ...facts, run: bundledNode('track_progress') },
      job('progress'),
    );
    jobCatalogue.TrackProgress.result.parse(progress);

    const answered = (await correlationsOf(log, aggregate)).filter(
      ({ status }) => status === 'answered',
    );
    const missed = PILOT_NODES.filter((name) => !answered.some(({ node }) => node === name));
    if (missed.length > 0) throw new Error(`${missed.join(' and ')} did not reach the executor.`);
  });
