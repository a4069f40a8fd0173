import { OWNER } from '@bloom/access';
import { rules } from '@bloom/domain';
import { followLog, orchestrate, publishJob, request } from '@bloom/event-log';
import { readEnvironment } from '@bloom/settings';
import { startNats, testLogger } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { postNotices } from './conversation.ts';

it('posts each notice to the conversation once and in order, with two notifiers', async () => {
  const log = await (await startNats()).connect();
  onTestFinished((await orchestrate(log, rules)).stop);
  const aggregate = 'project.shop01';
  const data = { name: 'shop', repos: [], settings: {} };
  await request(log, {
    key: 'start',
    aggregate,
    actor: OWNER,
    command: { type: 'StartProject', data },
  });

  const texts = Array.from({ length: 12 }, (_, n) => `Notice ${n}`);
  for (const [n, text] of texts.entries()) {
    const input = { project: 'shop01', level: 'progress', text };
    await publishJob(log, { id: `notice-${n}`, aggregate, type: 'Notify', input, causedBy: '1.0' });
  }
  const context = { env: readEnvironment({}), log, logger: testLogger() };
  for (const { stop } of await Promise.all([postNotices(context), postNotices(context)])) {
    onTestFinished(stop);
  }

  const posted = [];
  for await (const { events } of followLog(log, {
    after: 0,
    signal: new AbortController().signal,
  })) {
    posted.push(
      ...events.filter(({ type }) => type === 'MessagePosted').map(({ data }) => data.text),
    );
    if (posted.length >= texts.length) break;
  }
  expect(posted).toEqual(texts);
});
