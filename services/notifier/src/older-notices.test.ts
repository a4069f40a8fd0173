import { OWNER } from '@bloom/access';
import { newsOf, project, rules } from '@bloom/domain';
import { historyOf, orchestrate, publishJob, request, send } from '@bloom/event-log';
import { readEnvironment } from '@bloom/settings';
import { startNats, testLogger } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { postOlderNotices } from './older-notices.ts';

const aggregate = 'project.shop01';

/** A project whose rules raise a warning that starts with "Old" as an older Bloom did. */
async function givenProject() {
  const log = await (await startNats()).connect();
  const decide = (state, input) =>
    input.command.type === 'NoteWarning' && input.command.data.text.startsWith('Old')
      ? [{ type: 'NoticeRaised', data: { level: 'warning', ...input.command.data } }]
      : project.decide(state, input);
  const deciders = { ...rules.deciders, project: { ...project, decide } };
  onTestFinished((await orchestrate(log, { ...rules, deciders })).stop);
  const tell = (key, type, data, actor = { kind: 'service', id: 'account' }) =>
    request(log, { key, aggregate, actor, command: { type, data } });
  await tell('start', 'StartProject', { name: 'shop', repos: [], settings: {} }, OWNER);

  return {
    log,
    warn: (text) => tell(text.replace(' ', '-'), 'NoteWarning', { text }),
    queue(id, text) {
      const input = { project: 'shop01', level: 'progress', text };
      return publishJob(log, { id, aggregate, type: 'Notify', input, causedBy: '1.0' });
    },
    async startNotifier() {
      const context = { env: readEnvironment({}), log, logger: testLogger() };
      onTestFinished((await postOlderNotices(context)).stop);
    },
    posted: async () =>
      (await historyOf(log, aggregate))
        .flatMap(({ events }) => events.filter(({ type }) => type === 'MessagePosted'))
        .map(({ data }) => data.text),
  };
}

it('posts each queued notice once and in order, with two notifiers', async () => {
  const { queue, startNotifier, posted } = await givenProject();
  const texts = Array.from({ length: 12 }, (_, n) => `Notice ${n}`);
  for (const [n, text] of texts.entries()) await queue(`notice-${n}`, text);

  await Promise.all([startNotifier(), startNotifier()]);

  await expect.poll(posted).toEqual(texts);
});

it('posts a notice once, wherever an upgrade finds it, and a new one with no notifier', async () => {
  const { log, warn, queue, startNotifier, posted } = await givenProject();
  // The older notifier had reported this one, and stopped before it could finish the job.
  await queue('cut', 'Old report');
  await send(log, {
    key: 'cut:said:conversation',
    aggregate,
    actor: { kind: 'service', id: 'notifier' },
    command: { type: 'PostNotice', data: { text: 'Old report' } },
  });
  await queue('queued', 'Old job');
  await warn('New notice');
  await warn('Old event');
  expect(await posted()).toEqual(['Old report', 'New notice']);

  await startNotifier();

  // Jobs keep their order, so a repeat of any other would come before the last.
  await expect.poll(posted).toEqual(['Old report', 'New notice', 'Old job', 'Old event']);
  const news = (await historyOf(log, aggregate)).flatMap(newsOf);
  expect(news.map(({ text }) => text)).toEqual(['New notice', 'Old event']);
});
