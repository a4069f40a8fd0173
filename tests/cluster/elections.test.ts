import { randomBytes } from 'node:crypto';
import {
  appendTranscript,
  followLog,
  followTranscript,
  getBlob,
  keysOf,
  logEnd,
  putBlob,
  request,
  send,
} from '@bloom/event-log';
import { describeWith, startNatsCluster } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import {
  AGGREGATE,
  eventsIn,
  note,
  startOrchestrator,
} from '../../libs/event-log/src/fixtures/notebook.ts';

const POLL = { interval: 250 };

/** For each stream and durable consumer, how many servers hold all of it. */
async function copies(log) {
  const count = ({ cluster }) =>
    (cluster?.leader ? 1 : 0) + (cluster?.replicas ?? []).filter(({ current }) => current).length;
  const found = {};
  for await (const stream of log.manager.streams.names()) {
    found[stream] = count(await log.manager.streams.info(stream));
    for await (const consumer of log.manager.consumers.list(stream)) {
      if (consumer.config.durable_name) found[`${stream} ${consumer.name}`] = count(consumer);
    }
  }
  return found;
}

const untilAllHaveThree = (log) =>
  expect
    .poll(async () => Object.entries(await copies(log)).filter(([, count]) => count !== 3), POLL)
    .toEqual([]);

function collect(follow) {
  const [seen, over] = [[], new AbortController()];
  const reading = (async () => {
    for await (const item of follow({ after: 0, signal: over.signal })) seen.push(item);
  })();
  onTestFinished(() => (over.abort(), reading));
  return seen;
}

describeWith('the newest nats-server', 'a cluster', (program) => {
  it(
    'loses and repeats nothing as each server in turn is killed',
    { timeout: 600_000 },
    async () => {
      const nats = await startNatsCluster(program);
      await startOrchestrator(nats);
      await startOrchestrator(nats);
      const log = await nats.connect();
      const name = { project: 'abc123', task: 'a' };
      const commits = collect((options) => followLog(log, options));
      const entries = collect((options) => followTranscript(log, name, options));
      const content = randomBytes(400_000);
      const blob = await putBlob(log, AGGREGATE, content);
      const tokens = await log.bucket('tokens');
      const { created } = await logEnd(log);

      const texts = [];
      for (const [round, node] of nats.nodes.entries()) {
        await untilAllHaveThree(log);
        await nats.kill(node);
        // None of these is tried twice by its caller.
        const time = new Date().toISOString();
        const [read] = await Promise.all([
          getBlob(log, blob),
          send(log, note(`sent ${node}`)),
          tokens.put(node, 'kept'),
          appendTranscript(log, name, { time, source: 'agent', kind: 'text', text: node }),
        ]);
        expect(read.equals(content)).toBe(true);
        expect(await request(log, note(`asked ${node}`), 120_000)).toHaveProperty('position');
        texts.push(`sent ${node}`, `asked ${node}`);

        const sofar = nats.nodes.slice(0, round + 1);
        expect((await keysOf(log, 'tokens')).sort()).toEqual(sofar);
        await expect.poll(() => commits.map(({ key }) => key)).toEqual(texts);
        await expect.poll(() => entries.map(({ entry }) => entry.text)).toEqual(sofar);
        // The read models and the chats' cursor know their log by this.
        expect((await logEnd(log)).created).toBe(created);
        await nats.start(node);
      }
      // Each note says how many came before it, so none was decided on a stale state.
      expect((await eventsIn(log)).map(({ data }) => [data.text, data.author])).toEqual(
        texts.map((text, n) => [text, String(n)]),
      );
    },
  );

  it('copies what one server kept to three, once the setting rises', async () => {
    const nats = await startNatsCluster(program);
    const before = await startOrchestrator({ connect: () => nats.connect({ replicas: 1 }) });
    const log = await nats.connect();
    await request(log, note('before'));
    const { created } = await logEnd(log);
    expect(await copies(log)).toMatchObject({
      LOG: 1,
      'LOG relay': 1,
      OBJ_blobs: 1,
      KV_outcomes: 1,
    });
    await before.stop();

    await startOrchestrator({ connect: () => log });
    await untilAllHaveThree(log);
    await nats.killLeader(log, 'LOG');
    await request(log, note('after'), 120_000);
    expect((await eventsIn(log)).map(({ data }) => data.text)).toEqual(['before', 'after']);
    expect((await logEnd(log)).created).toBe(created);
  });
});
