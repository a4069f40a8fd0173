import {
  sharedBloom,
  startDiscord,
  startSlack,
  startTelegram,
  startWaiting,
  WAITING_ENV,
} from '@bloom/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';

// The services are stand-ins, the model is the fake one, and the engineer is the simulator.

const [telegram, slack, discord] = await Promise.all(
  [startTelegram, startSlack, startDiscord].map((start) => start({ atEnd: afterAll })),
);
const bloom = sharedBloom({
  env: {
    ...telegram.env,
    ...slack.env,
    ...discord.env,
    ...WAITING_ENV,
    BLOOM_PUBLIC_URL: 'https://bloom.example.test',
    BLOOM_TELEGRAM_ALLOWED_USERS: '11',
    BLOOM_SLACK_ALLOWED_USERS: 'U11',
    BLOOM_DISCORD_ALLOWED_USERS: '11',
  },
});

beforeAll(async () => {
  await bloom.ok(['up', '--detach']);
  for (const service of [telegram, slack, discord]) service.webhookOrigin = bloom.server().url;
});

it.each([
  ['telegram', telegram, '11'],
  ['slack', slack, 'U11'],
  ['discord', discord, '11'],
])(
  'takes a budget, a change to a design, a study and advice in %s',
  async (name, service, user) => {
    const { asked, clearTheWay, expectAllHeeded } = await startWaiting(bloom, name);
    const owner = service.person(user);
    const shown = ({ id }) => owner.next(new RegExp(id));
    // In Slack a message goes to the project's thread, and not to one question.
    const reply = async (question, text) => owner.say(text, { replyTo: await shown(question) });

    const [budget, blocked] = [await asked('budget'), await asked('blocked')];
    await owner.command('switch', name);
    await reply(budget, '$80');

    const first = await asked('sign_off');
    await reply(first, 'Why two studies?');
    await owner.next(/Answering “Why two studies\?”/);
    await owner.say('Show the total');
    await owner.press(await shown(await asked('sign_off')), 'B');

    await reply(blocked, 'retry: Use the test key');
    const todo = await owner.next(/pay\.js[^]*needs no answer/);
    expect(todo.buttons).toEqual([]);
    await owner.command('answer', 'done');
    await owner.next(/No question waits for an answer/);
    clearTheWay();
    await expectAllHeeded();
    await expect.poll(() => todo.text).toContain('No longer needs an answer');
    expect(owner.seen().filter(({ text }) => /needs no answer/.test(text))).toEqual([todo]);

    await owner.command('memory', 'add Use cents');
    const [added] = /m-\w+/.exec((await owner.next(/Remembered as/)).text);
    await owner.command('memory', `remove ${added}`);
    await owner.next(/Removed/);
    await owner.command('memory');
    const { text } = await owner.next(/Show the total[^]*Suggested[^]*Use the test key/);
    expect(text).not.toContain('Use cents');
    await owner.command('memory', `accept ${/Suggested[^]*?(m-\w+)/.exec(text)[1]}`);
    await owner.next(/Accepted/);
  },
);
