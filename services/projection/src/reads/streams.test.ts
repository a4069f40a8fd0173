import { PRODUCT_OWNER_LOG } from '@bloom/contracts';
import { appendTranscript } from '@bloom/event-log';
import { expect, it } from 'vitest';
import { describeOnBoth } from '../fixtures/databases.ts';
import { eventsOf, readEvents } from '../fixtures/http.ts';
import { startWorld } from '../fixtures/world.ts';

const SHOP = '/api/projects/shop01';
const resuming = (id) => ({ headers: { 'last-event-id': id } });

describeOnBoth('streams', (emptyDatabase) => {
  it('give each event once, wherever the client broke off, and only once it can be read', async () => {
    const { plan, command, startProjection, nats } = await startWorld();
    const { call } = await startProjection(await emptyDatabase());
    const after = await plan('shop01', [{ id: 'a' }]);
    await plan('theirs', [], { kind: 'person', id: 'stranger' });
    const fromNow = await call(`${SHOP}/events?from=now&after=${after}`);

    const writing = (async () => {
      const notes = Array.from({ length: 250 }, (_, n) => ({ task: 'a', text: `note ${n}` }));
      await command('shop01', 'EditPlan', { notes });
      await nats.kill();
      await nats.start();
      await command('shop01', 'BlockTask', { task: 'a' });
    })();
    const isLast = ({ data }) => data.type === 'TaskBlocked';
    const pieced = [];
    while (!pieced.some(isLast)) {
      let left = 37;
      const response = await call(`${SHOP}/events`, resuming(pieced.at(-1)?.id ?? ''));
      pieced.push(...(await readEvents(response, (event) => isLast(event) || --left === 0)));
    }
    expect((await (await call(`${SHOP}/tasks/a`)).json()).status).toBe('blocked');
    await writing;

    const whole = await readEvents(await call(`${SHOP}/events?follow=false`), isLast);
    expect(whole.filter(({ data }) => data.type === 'NoteAdded').length).toBeGreaterThanOrEqual(
      250,
    );
    expect(pieced).toEqual(whole);
    expect(await readEvents(fromNow, isLast)).toEqual(
      whole.filter(({ data }) => data.position > after),
    );

    const all = await readEvents(await call('/api/events?follow=false'));
    const projects = all
      .map(({ data }) => data.aggregate)
      .filter((name) => name.startsWith('project'));
    expect(new Set(projects)).toEqual(new Set(['project.shop01']));
    expect((await call(`${SHOP}/events`, resuming('junk'))).status).toBe(400);
  });

  it('give everyone who listens at once their own events, and nobody else’s', async () => {
    const { plan, command, startProjection } = await startWorld();
    const { call } = await startProjection(await emptyDatabase());
    const people = ['ana', 'bo'].map((id) => ({ kind: 'person', id }));
    let after;
    for (const person of people) after = await plan(`${person.id}shop`, [{ id: 'a' }], person);
    const listeners = [...people, ...people];
    const streams = await Promise.all(
      listeners.map((caller) => call(`/api/events?from=now&after=${after}`, { caller })),
    );

    for (const text of ['one', 'two']) {
      for (const person of people) {
        await command(
          `${person.id}shop`,
          'AddNote',
          { task: 'a', text: `${person.id} ${text}` },
          person,
        );
      }
    }

    const heard = await Promise.all(
      streams.map((stream) =>
        readEvents(stream, (event) => JSON.stringify(event).includes(' two')),
      ),
    );
    expect(heard.map((events) => JSON.stringify(events).match(/\w+ (one|two)/g))).toEqual(
      listeners.map(({ id }) => [`${id} one`, `${id} two`]),
    );
  });

  it("give a task's transcript, past and to come", async () => {
    const { plan, log, startProjection } = await startWorld();
    const { call } = await startProjection(await emptyDatabase());
    const after = await plan('shop01', [{ id: 'a' }, { id: 'b' }]);
    const time = new Date().toISOString();
    const print = (task, text) =>
      appendTranscript(
        log,
        { project: 'shop01', task },
        { time, source: 'verify', kind: 'output', text },
      );
    const path = `${SHOP}/tasks/a/transcript?after=${after}`;
    const past = async (init) => readEvents(await call(`${path}&follow=false`, init));

    expect(await past()).toEqual([]);
    await print('a', 'one\n\ndata: not an event');
    await print('b', 'of another task');
    await print('a', 'two');
    const [first, second, ...rest] = await past();
    expect([first.data.text, second.data.text, rest]).toEqual([
      'one\n\ndata: not an event',
      'two',
      [],
    ]);
    expect(await past(resuming(first.id))).toEqual([second]);

    const live = eventsOf(await call(`${path}&from=now`));
    await print('a', 'three');
    expect((await live.next()).value.data.text).toBe('three');
    expect((await call(`${SHOP}/tasks/c/transcript`)).status).toBe(404);
  });

  it("give the Product Owner's transcript in words, with or without its results", async () => {
    const { plan, log, startProjection } = await startWorld();
    const { call } = await startProjection(await emptyDatabase());
    const after = await plan('shop01', []);
    const said = { time: new Date().toISOString(), source: 'product-owner', tool: 'read_file' };
    for (const path of ['a.js', 'b.js']) {
      const name = { project: 'shop01', task: PRODUCT_OWNER_LOG };
      const text = JSON.stringify({ path });
      await appendTranscript(log, name, { ...said, kind: 'tool_call', call: path, text });
      await appendTranscript(log, name, { ...said, kind: 'tool_result', call: path, text: path });
    }
    const path = `${SHOP}/transcript?after=${after}&follow=false`;
    const past = async (query) =>
      (await readEvents(await call(path + query))).map(({ data }) => data.step?.done ?? data.text);

    expect(await past('')).toEqual(['Read a.js', 'a.js', 'Read b.js', 'b.js']);
    expect(await past('&results=false')).toEqual(['Read a.js', 'Read b.js']);
    expect(await past('&call=b.js')).toEqual(['Read b.js', 'b.js']);
    expect((await call(path, { caller: { kind: 'person', id: 'stranger' } })).status).toBe(404);
  });
});
