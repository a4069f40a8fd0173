import { startNats } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { countDeadLetters } from '../dead-letters.ts';
import {
  AGGREGATE,
  commitsIn,
  envelope,
  eventsIn,
  messagesIn,
  note,
  notebook,
  startOrchestrator,
  unsettled,
} from '../fixtures/notebook.ts';
import { Aggregates } from '../log/aggregates.ts';
import { subjects } from '../topology.ts';
import { decideOnce } from './decide.ts';
import { request, send, UndecidedError } from './send.ts';

const texts = (count) => Array.from({ length: count }, (_, index) => `note ${index}`);
const PAUSED = { refusal: { code: 'conflict', message: 'It is paused.' } };

describe('INBOX', () => {
  async function running() {
    const nats = await startNats();
    return { nats, orchestrator: await startOrchestrator(nats), log: await nats.connect() };
  }

  it('lets a key take effect once, when the server and the orchestrator have forgotten it', async () => {
    const { nats, orchestrator, log } = await running();
    await send(log, note('once'));
    await send(log, note('once'));
    expect(await request(log, note('once'))).toEqual({ position: 1 });

    await orchestrator.stop();
    await startOrchestrator(nats);
    await log.streams.publish(subjects.inbox(AGGREGATE), JSON.stringify(note('once')));
    expect(await request(log, note('next'))).toEqual({ position: 2 });
    expect(await request(log, note('once', 'project.other1'))).toEqual({ position: 3 });

    expect((await commitsIn(log))[0]).toEqual({
      position: 1,
      aggregate: AGGREGATE,
      key: 'once',
      time: expect.any(String),
      actor: { kind: 'person', id: 'owner' },
      events: [{ type: 'NoteAdded', data: { task: 'a', text: 'once', author: '0' } }],
    });
  });

  it('gives a retry the same refusal, or the same nothing, after the state has moved on', async () => {
    const { log } = await running();
    await request(log, envelope('pause', 'Pause'));
    expect(await request(log, note('refused'))).toEqual(PAUSED);
    expect(await request(log, envelope('pause again', 'Pause'))).toEqual({ position: 1 });
    await request(log, envelope('resume', 'Resume'));

    expect(await request(log, note('refused'))).toEqual(PAUSED);
    expect(await request(log, envelope('pause again', 'Pause'))).toEqual({ position: 1 });
    const types = (await eventsIn(log)).map(({ type }) => type);
    expect(types).toEqual(['ProjectPaused', 'ProjectResumed']);
  });

  it('keeps a command that no orchestrator answered, and gives its outcome later', async () => {
    const nats = await startNats();
    const log = await nats.connect();
    await expect(request(log, note('early'), 100)).rejects.toThrow(UndecidedError);

    await startOrchestrator(nats);
    expect(await request(log, note('later'))).toEqual({ position: 2 });
    expect(await request(log, note('early'))).toEqual({ position: 1 });
  });

  it("keeps each aggregate's order, with two orchestrators", async () => {
    const { nats, log } = await running();
    await startOrchestrator(nats);
    const aggregates = ['project.aaaaaa', 'project.bbbbbb', 'queue.cccccc'];
    for (const text of texts(40)) {
      await Promise.all(aggregates.map((aggregate) => send(log, note(text, aggregate))));
    }
    await expect.poll(() => unsettled(log, 'INBOX')).toBe(0);

    const commits = await commitsIn(log);
    for (const aggregate of aggregates) {
      const own = commits.filter((commit) => commit.aggregate === aggregate);
      expect(own.map(({ events }) => events[0].data)).toEqual(
        texts(40).map((text, index) => ({ task: 'a', text, author: String(index) })),
      );
    }
  });

  it('decides again after a conflict, and looks before it refuses or does nothing', async () => {
    const log = await (await startNats()).connect();
    const load = () => new Aggregates(log, notebook()).get(AGGREGATE);
    const [one, two] = [await load(), await load()];

    const race = (folded) => Promise.all(texts(8).map((t) => decideOnce(log, folded, note(t))));
    const [first, second] = await Promise.all([race(one), race(two)]);
    expect(first).toEqual(second);
    expect((await eventsIn(log)).map(({ data }) => data.author).join('')).toBe('01234567');

    await decideOnce(log, one, envelope('pause 1', 'Pause'));
    expect(await decideOnce(log, two, envelope('resume 1', 'Resume'))).toEqual({ position: 10 });
    expect(await decideOnce(log, one, note('allowed by now'))).toEqual({ position: 11 });
  });

  it('dead-letters what it cannot handle, with the cause, and moves on', async () => {
    const { log } = await running();
    const subject = subjects.inbox(AGGREGATE);
    await log.streams.publish(subject, 'not JSON');
    await log.streams.publish(subject, Buffer.alloc(log.nats.info.max_payload, '?'));
    await send(log, envelope('unknown', 'Dance'));
    const said = await request(log, envelope('throws', 'Say', { text: 'Hello' }));

    expect(said).toEqual({ error: 'No rule for Say' });
    expect(await request(log, note('after'))).toEqual({ position: 1 });
    expect(await countDeadLetters(log)).toBe(4);
    const letters = await messagesIn(log, 'DEAD');
    expect(letters[0].string()).toBe('not JSON');
    expect(letters[3].headers.get('Bloom-Subject')).toBe(subject);
    expect(decodeURIComponent(letters[3].headers.get('Bloom-Cause'))).toBe('No rule for Say');
  });

  it('writes no event that could not be read back', async () => {
    const nats = await startNats();
    await startOrchestrator(nats, notebook({ decide: () => [{ type: 'NoteAdded', data: {} }] }));
    const log = await nats.connect();
    expect(await request(log, note('bad'))).toEqual({ error: expect.stringContaining('author') });
    expect(await commitsIn(log)).toEqual([]);
  });

  it('fails the job whose result is a dead letter, so that nothing waits for ever', async () => {
    const { log } = await running();
    await send(log, envelope('j1:end', 'ReportResult', { job: 'j1', type: 'Wake', result: {} }));
    const message = 'Bloom could not use the result of Wake: No rule for ReportResult';
    await expect
      .poll(() => eventsIn(log))
      .toEqual([{ type: 'JobFailed', data: { job: 'j1', failure: { kind: 'setup', message } } }]);
  });

  it('takes a command and a commit that are larger than a message may be', async () => {
    const { log } = await running();
    const failure = { kind: 'work', message: 'é'.repeat(1_500_000) };
    await request(log, envelope('large', 'ReportFailure', { job: 'j1', failure }));
    const [{ data }] = await eventsIn(log);
    expect(data.failure.message === failure.message).toBe(true);
  });

  it('keeps every acknowledged command, once, through kills of the server', async () => {
    const { nats, log } = await running();
    await startOrchestrator(nats);
    const outcomes = new Map();
    const asking = ['a', 'b', 'c'].map(async (caller) => {
      for (const text of texts(30)) {
        outcomes.set(caller + text, await request(log, note(caller + text), 90_000));
      }
    });
    for (const answered of [10, 50]) {
      await expect.poll(() => outcomes.size, { interval: 1 }).toBeGreaterThan(answered);
      await nats.kill();
      await nats.start();
    }
    await Promise.all(asking);
    await expect.poll(() => log.connected).toBe(true);

    const commits = await commitsIn(log);
    expect(new Map(commits.map(({ key, position }) => [key, { position }]))).toEqual(outcomes);
    expect(commits.map(({ events }) => Number(events[0].data.author))).toEqual([
      ...texts(90).keys(),
    ]);
  });
});
