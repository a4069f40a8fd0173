import { startTelegram } from '@bloom/testing';
import { expect, it } from 'vitest';
import { channelOf } from '../fixtures/channel.ts';
import { split } from '../text/split.ts';

async function setUp(variables = {}) {
  const telegram = await startTelegram();
  return { telegram, ada: telegram.person('1'), ...(await channelOf(telegram, variables)) };
}

it.each([
  ['refuses the address', 'https://bloom.example.test:7420', /only on ports/],
  ['cannot reach the address', 'https://bloom.example.test', /Connection timed out/],
])('polls, and says why, when Telegram %s', async (_, BLOOM_PUBLIC_URL, why) => {
  const { ada, listen, texts, warnings } = await setUp({ BLOOM_PUBLIC_URL });
  listen();
  await ada.say('Hello');
  await expect.poll(texts).toEqual(['Hello']);
  expect(warnings).toEqual([expect.stringMatching(why)]);
});

it('keeps a webhook whose only error is from before it started', async () => {
  const { telegram, listen } = await setUp({ BLOOM_PUBLIC_URL: 'https://bloom.example.test' });
  listen();
  await expect.poll(() => telegram.webhookLooks).toBe(3);
  expect(telegram.webhook.url).toBe('https://bloom.example.test/webhooks/telegram');
});

it('keeps the address of a link that was put on words', async () => {
  const { ada, listen, texts } = await setUp();
  listen();
  const link = (offset, length, url) => ({ type: 'text_link', offset, length, url });
  const [a, b] = ['https://a.test/spec', 'https://b.test/'];
  const entities = [link(8, 4, a), { type: 'bold', offset: 13, length: 3 }, link(17, 4, b)];
  await ada.message({ text: '👍 Like this and that.', entities });
  await ada.message({ photo: [], caption: 'See here', caption_entities: [link(4, 4, a)] });
  await ada.message({ text: 'b.test', entities: [link(0, 6, b)] });
  await expect
    .poll(texts)
    .toEqual([`👍 Like this (${a}) and that (${b}).`, `See here (${a})`, 'b.test']);
});

it("passes over Telegram's own notices, but not a voice message", async () => {
  const { ada, listen, texts } = await setUp();
  listen();
  await ada.message({ pinned_message: { message_id: 1 } });
  await ada.message({ message_auto_delete_timer_changed: { message_auto_delete_time: 86400 } });
  await ada.message({ voice: { duration: 3 } });
  await ada.say('Hello');
  await expect.poll(texts).toContain('Hello');
  expect(texts()).toEqual(['', 'Hello']);
});

it('splits a message before Telegram would drop its styles', async () => {
  const { ada, channel, send } = await setUp();
  const spans = Array.from({ length: 150 }, (_, n) => [
    { text: `t${n}`, style: 'code' },
    { text: ' ' },
  ]).flat();
  for (const part of split(spans, (some) => channel.measure(some) <= channel.limit)) {
    await send({ chat: ada.chat }, part);
  }
  expect(ada.seen().flatMap(({ entities }) => entities)).toHaveLength(150);
});

it('takes an edit that is made already as done', async () => {
  const { ada, channel, send } = await setUp();
  const id = await send({ chat: ada.chat }, [{ text: 'Go?' }], [{ label: 'Yes', value: 'y' }]);
  await channel.edit(ada.chat, id, [{ text: 'Gone' }]);
  await channel.edit(ada.chat, id, [{ text: 'Gone' }]);
  expect(ada.seen()).toMatchObject([{ text: 'Gone', buttons: [] }]);
});
