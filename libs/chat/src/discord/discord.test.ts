import { readFileSync } from 'node:fs';
import { startDiscord } from '@bloom/testing';
import { expect, it } from 'vitest';
import { channelOf } from '../fixtures/channel.ts';

async function setUp() {
  const discord = await startDiscord();
  return { discord, ...(await channelOf(discord)) };
}

it("takes a mention of the bot's role as one of the bot, and no other role's", async () => {
  const { discord, listen, heard } = await setUp();
  listen();
  const ada = discord.person('1', '50');
  await ada.say('hello', { mention: 'role' });
  await ada.say('<@&123> hello');
  await expect.poll(() => heard.length).toBe(2);
  expect(heard.map(({ act }) => act)).toMatchObject([
    { text: ' hello', addressed: true },
    { text: '<@&123> hello', addressed: false },
  ]);
});

it('does nothing for a command from where it could not answer, and says so', async () => {
  const { discord, listen, heard } = await setUp();
  listen();
  discord.blocked.add('50');
  discord.threads.add('51');
  discord.permissions &= ~(1n << 38n);
  for (const chat of ['50', '51', '52', undefined]) {
    await discord.person('1', chat).command('new', 'a shop');
  }
  const refusal = expect.stringMatching(/cannot write here/);
  expect(discord.answers).toEqual([refusal, refusal, 'Got it.', 'Got it.']);
  expect(heard.map(({ chat }) => chat)).toEqual(['52', discord.person('1').chat]);
});

it("can write in a thread with the permissions of the manual's address", async () => {
  const { discord, send } = await setUp();
  const page = readFileSync(new URL('../../../../docs/chat.md', import.meta.url), 'utf8');
  discord.permissions = BigInt(/permissions=(\d+)/.exec(page)[1]);
  discord.threads.add('51');
  await send({ chat: '51' }, [{ text: 'Approve?' }]);
  expect(discord.messages).toMatchObject([{ chat: '51', text: 'Approve?' }]);
});

it.each([
  ['a page', [403, '<html>Access denied</html>', { 'content-type': 'text/html' }]],
  ['its code', [403, { code: 40333, message: 'internal network error' }]],
])('keeps a message that Cloudflare blocks with %s', async (_, reply) => {
  const { discord, send } = await setUp();
  discord.failNext.push(reply);
  await send({ chat: '50' }, [{ text: 'Approve?' }]);
  expect(discord.messages).toMatchObject([{ text: 'Approve?' }]);
});

it('works without the Message Content intent, and says what it misses', async () => {
  const { discord, listen, texts, warnings } = await setUp();
  discord.flags = 0;
  listen();
  await discord.person('1').say('hello');
  await expect.poll(texts).toEqual(['hello']);
  expect(warnings).toEqual([expect.stringContaining('Message Content')]);
});

it('leaves no connection behind when it is stopped between two tries', async () => {
  const { discord, listen, send } = await setUp();
  async function drop() {
    await expect.poll(() => discord.ready.size).toBe(1);
    for (const client of discord.ready) client.close(4000);
    await expect.poll(() => discord.sockets.clients.size).toBe(0);
  }
  const stop = listen();
  await drop();
  // Once a call has been there and back, the client has seen the drop too.
  await send({ chat: '50' }, [{ text: 'Hello' }]);
  await stop();
  // By the time that a second listener has come back from a drop, the first would have too.
  let handshakes = 0;
  discord.onHandshake = (admit) => (handshakes++, admit(true));
  const second = await channelOf(discord);
  second.listen();
  await drop();
  const greet = () => discord.person('1').say('hello');
  await expect.poll(() => greet().then(second.texts)).toContain('hello');
  expect(handshakes).toBe(2);
});

it('outlives a handshake that fails after it was stopped', async () => {
  const { discord, listen } = await setUp();
  const held = new Promise((resolve) => (discord.onHandshake = resolve));
  const stop = listen();
  const admit = await held;
  const stopping = stop();
  discord.onHandshake = (next) => next(true);
  await new Promise(setImmediate);
  // An error that nothing listens for would end the process, and fails this run.
  admit(false, 502);
  await stopping;
  listen();
  await expect.poll(() => discord.ready.size).toBe(1);
});
