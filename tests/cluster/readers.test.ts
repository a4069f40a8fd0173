import { followLog, request } from '@bloom/event-log';
import { startLossyProxy, startNatsCluster } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { eventsIn, note, startOrchestrator } from '../../libs/event-log/src/fixtures/notebook.ts';

/** A consumer's delivery of the commit with this key. */
const deliveryOf = (key) => new RegExp(`^H?MSG log\\.[^]*"key":"${key}"`);

it('reads a last commit whose delivery was lost, though no later one shows the gap', async () => {
  const nats = await startNatsCluster();
  await startOrchestrator(nats);
  const proxy = await startLossyProxy(nats.url.split(',')[0]);
  const log = await nats.connect({ url: proxy.url });
  await request(log, note('a'));
  await request(log, note('b'));

  proxy.toLose.push(deliveryOf('b'));
  let events;
  void eventsIn(log).then((all) => (events = all));
  await expect.poll(() => events?.map(({ data }) => data.text)).toEqual(['a', 'b']);
  expect(proxy.toLose).toEqual([]);

  const [keys, over] = [[], new AbortController()];
  const following = (async () => {
    for await (const { key } of followLog(log, { after: 0, signal: over.signal })) keys.push(key);
  })();
  onTestFinished(() => (over.abort(), following));
  await expect.poll(() => keys).toEqual(['a', 'b']);
  proxy.toLose.push(deliveryOf('c'));
  await request(log, note('c'));
  await expect.poll(() => keys).toEqual(['a', 'b', 'c']);
  expect(proxy.toLose).toEqual([]);
});
