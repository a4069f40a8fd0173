import { literal, Outbox } from '@bloom/chat';
import { putBlob } from '@bloom/event-log';
import { readEnvironment } from '@bloom/settings';
import { startDiscord, startNats, startSlack, startTelegram, testLogger } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { drawWireframe } from '../wireframes.ts';
import { tellChats } from './index.ts';

const project = { id: 'shop01', name: 'shop_*' };

async function setUp(channel, start, users) {
  const service = await start();
  const nats = await startNats();
  const log = await nats.connect();
  const context = { env: readEnvironment(service.env), log, logger: testLogger() };
  const people = users.map((user) => service.person(user));
  const to = ({ chat }) => ({ channel, id: chat });
  async function run() {
    const running = await tellChats(context);
    onTestFinished(running.stop);
    return running;
  }
  return { service, nats, log, people, to, run, outbox: new Outbox(log) };
}

it.each([
  ['telegram', startTelegram],
  ['slack', startSlack],
  ['discord', startDiscord],
])(
  '%s: keeps order through a 429, folds, splits and attaches, past dead chats',
  async (name, start) => {
    const { service, people, to, run, outbox } = await setUp(name, start, ['1', '2', '3']);
    const [well, down, blocked] = people;
    service.down.add(down.chat);
    service.blocked.add(blocked.chat);
    service.limitNext(well.chat);

    const loud = '@everyone <!here> <@U1> <i>x</i> &amp; ||no|| ~~no~~ __init__ [a](b) 👩‍👩‍👧';
    const long = Array.from(
      { length: 60 },
      (_, n) => `Paragraph ${n} ${'_*_ word '.repeat(8)}ends.`,
    );
    const choices = Array.from({ length: 30 }, (_, n) =>
      `Option ${n} ${'long '.repeat(20)}`.trim(),
    );
    for (const person of [down, blocked]) await outbox.post(to(person), 'a', { text: 'first' });
    await outbox.post(to(well), 'loud', { text: literal(loud) });
    await outbox.post(to(well), 'loud', { text: 'a repeat' });
    for (const n of [1, 2, 3]) {
      await outbox.post(to(well), `p${n}`, { project, text: `Merged t${n}`, progress: true });
    }
    await outbox.post(to(well), 'long', { text: long.map(literal).join('\n\n') });
    await outbox.post(to(well), 'huge', { text: 'huge '.repeat(5000) });
    const asked = {
      question: 'q-1',
      type: 'choice',
      text: 'Which?',
      choices,
      purpose: { kind: 'asked' },
    };
    await outbox.ask(to(well), 'ask', project, asked, { prefix: '/', threads: true });
    await outbox.close(to(well), 'close', 'q-1', '_'.repeat(111));
    await outbox.post(to(well), 'end', { text: 'The end' });
    // Two notifiers, of which only one may send.
    await Promise.all([run(), run()]);

    await well.next(/The end/);
    const [first, folded, ...rest] = well.seen().filter(({ text }) => !/in this thread/.test(text));
    expect(service.limited).toBe(1);
    expect(first.text).toBe(loud);
    expect(folded.text).toMatch(/• Merged t1\n• Merged t2\n• Merged t3$/);
    const parts = rest.filter(({ text }) => text.startsWith('Paragraph'));
    expect(parts.length).toBeGreaterThan(1);
    expect(parts.map(({ text }) => text).join('\n\n')).toBe(long.join('\n\n'));
    expect(rest[parts.length].file.text).toBe('huge '.repeat(5000));
    expect(rest.at(-2)).toMatchObject({ buttons: [], offered: { length: 25 } });
    expect(rest.at(-2).text).toMatch(/answer q-1[^]*_{111}$/);
    expect(rest.map(({ text }) => text).join()).toContain(choices.at(-1));

    expect(down.seen()).toEqual([]);
    service.down.clear();
    service.blocked.clear();
    for (const person of [down, blocked]) {
      await outbox.post(to(person), 'b', { text: 'second' });
      await person.next(/second/);
    }
    expect(down.seen().map(({ text }) => text)).toEqual(['first', 'second']);
    expect(blocked.seen().map(({ text }) => text)).toEqual(['second']);
  },
);

it.each([
  ['telegram', startTelegram],
  ['slack', startSlack],
  ['discord', startDiscord],
])('%s: shows wireframes, and attaches only a document that is too long', async (name, start) => {
  const { people, to, run, outbox } = await setUp(name, start, ['1']);
  const [person] = people;
  const wireframe = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3"><rect/></svg>';
  const studies = [
    { id: 'A', name: 'List', wireframe },
    { id: 'B', name: 'Broken', wireframe: '<svg' },
  ];
  const [short, long] = [20, 200].map(
    (n) => `# Look ${n}\n\n${'It stays in view. '.repeat(n)}Done.`,
  );
  await outbox.post(to(person), 'a', { document: short, text: 'Which?', studies });
  await outbox.post(to(person), 'b', { document: long, text: 'The end' });
  await run();

  await person.next(/The end/);
  const [picture, document, ...others] = person.seen().flatMap(({ file }) => file ?? []);
  expect(picture).toMatchObject({ name: 'study-a-list.png', text: expect.stringMatching(/^.PNG/) });
  if (name === 'telegram') expect(picture.isPhoto).toBe(true);
  expect(document).toMatchObject({ name: 'look-200.md', text: long });
  expect(others).toEqual([]);
  await person.next(/Done\.\s+Which\?\s+study-b-broken.png could not be attached/);
});

it('sends Telegram a picture that is too long for a photo as a file', async () => {
  const { log, people, to, run, outbox } = await setUp('telegram', startTelegram, ['1']);
  const [person] = people;
  const png = await drawWireframe('A', '<svg viewBox="0 0 4 3"><rect/></svg>');
  // The height in its header.
  png.writeUInt32BE(9001, 20);
  const pictures = [{ title: 'Whole page', image: await putBlob(log, 'project.shop01', png) }];
  await outbox.post(to(person), 'a', { text: 'Figma has given it', pictures });
  await run();
  await person.next(/has given it$/);
  expect(person.seen()[0].file).toEqual({ name: '1-whole-page.png', text: `${png}`, bytes: png });
});

it('goes on after NATS and the notifier restart, and repeats at most the message that was under way', async () => {
  const { nats, people, to, run, outbox } = await setUp('telegram', startTelegram, ['1']);
  const [person] = people;
  async function tell(text) {
    await expect.poll(() => outbox.post(to(person), text, { text }).then(() => true)).toBe(true);
    await person.next(new RegExp(text));
  }
  const first = await run();
  await tell('one');
  await nats.kill();
  await nats.start();
  await tell('two');
  await first.stop();
  await run();
  await tell('three');
  const texts = person.seen().map(({ text }) => text);
  expect(texts.join(' ')).toMatch(/^(one )?one two three$/);
});
