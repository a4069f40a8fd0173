import { startNats } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { countDeadLetters } from '../dead-letters.ts';
import { heldHandler, order, startWorker } from '../fixtures/jobs.ts';
import {
  AGGREGATE,
  envelope,
  note,
  notebook,
  startOrchestrator,
  stateOf,
  TICK,
  unsettled,
  valuesIn,
} from '../fixtures/notebook.ts';
import { request } from '../inbox/send.ts';
import { Entry, readChecks, setClock, update } from './entries.ts';

const HOUR_MS = 3600_000;

/** A note starts the clock and a pause stops it. The one probe says how many notes there are. */
function ticking() {
  const { decide } = notebook().deciders.project;
  return notebook({
    decide: (state, input) => (input.command.type === 'Tick' ? [] : decide(state, input)),
    effects: ({ paused }, { data }) => [
      data.text?.startsWith('look')
        ? { kind: 'probe', aggregate: AGGREGATE }
        : { kind: 'clock', running: !paused },
    ],
    probes: ({ notes }) => [order(`${notes} notes`)],
  });
}

async function twoReplicas(nats, intervalMs) {
  const replicas = [];
  for (const rules of [ticking(), ticking()]) {
    replicas.push(await startOrchestrator(nats, rules, intervalMs));
  }
  return replicas;
}

const ticksIn = async (log) =>
  (await valuesIn(log, 'INBOX')).filter(({ command }) => command.type === 'Tick');

const entryIn = async (log) =>
  Entry.parse((await (await log.bucket('clock')).get(AGGREGATE))?.json() ?? {});

const atRest = (log) =>
  expect.poll(() => entryIn(log)).toMatchObject({ wanted: false, busyUntil: null });

describe('The clock', () => {
  it('ticks once an interval with two replicas, after its probe, and adds nothing to LOG', async () => {
    const nats = await startNats();
    const [first] = await twoReplicas(nats, 300);
    const { log, runs } = await startWorker(nats, () => Promise.reject(new Error('No repo')));
    expect(await readChecks(log, AGGREGATE)).toEqual({ lastCheck: null, nextCheck: null });
    await request(log, note('start'));
    await expect.poll(async () => (await ticksIn(log)).length).toBeGreaterThanOrEqual(3);
    await first.stop();
    const before = (await ticksIn(log)).length;
    await expect.poll(async () => (await ticksIn(log)).length).toBeGreaterThan(before);
    expect((await stateOf(log, 'LOG')).messages).toBe(1);

    await request(log, envelope('stop', 'Pause'));
    await expect.poll(() => entryIn(log)).toMatchObject({ nextCheck: null, busyUntil: null });
    await expect.poll(() => unsettled(log, 'JOBS')).toBe(0);
    const ticks = await ticksIn(log);
    const times = ticks.map(({ key }) => Number(key.slice('tick:'.length)));
    const gaps = times.slice(1).map((time, at) => time - times[at]);
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(300);
    expect(ticks[0]).toMatchObject({ aggregate: AGGREGATE, command: TICK });
    expect(await readChecks(log, AGGREGATE)).toEqual({
      lastCheck: expect.stringMatching(/Z$/),
      nextCheck: null,
    });

    // Each probe failed: none ran twice, was reported or became a dead letter.
    expect(runs.map(({ id }) => id)).toEqual((await valuesIn(log, 'JOBS')).map(({ id }) => id));
    expect(runs[0].input.known).toBe('1 notes');
    expect(await valuesIn(log, 'INBOX')).toHaveLength(ticks.length + 2);
    expect(await countDeadLetters(log)).toBe(0);
  });

  it('ticks once after ten days asleep, behind what its probe found, and then rests', async () => {
    const nats = await startNats();
    const { log } = await startWorker(nats, async (_, { report }) => {
      await report('found', note('found').command);
      return {};
    });
    await setClock(log, AGGREGATE, { position: 1, firstTick: Date.now() - 240 * HOUR_MS });
    await twoReplicas(nats, HOUR_MS);
    await expect.poll(async () => (await entryIn(log)).lastCheck).not.toBeNull();

    const commands = (await valuesIn(log, 'INBOX')).map(({ command }) => command.type);
    expect(commands).toEqual(['AddNote', 'Tick']);
    expect((await entryIn(log)).nextCheck).toBeGreaterThan(Date.now() + HOUR_MS / 2);
  });

  it('goes on ticking with no worker, and keeps one probe waiting, however old', async () => {
    const nats = await startNats();
    await twoReplicas(nats, 100);
    const log = await nats.connect();
    await request(log, note('start'));
    await expect.poll(async () => (await ticksIn(log)).length).toBeGreaterThanOrEqual(4);
    expect(await stateOf(log, 'JOBS')).toMatchObject({ messages: 1, last_seq: 1 });

    const ageProbe = ({ busyUntil, probes: { '0 ReadDecisions': probe } }) =>
      busyUntil === null && probe.sequence === 1
        ? { probes: { '0 ReadDecisions': { ...probe, at: probe.at - HOUR_MS } } }
        : null;
    await expect
      .poll(() => update(log, AGGREGATE, ageProbe).then(() => stateOf(log, 'JOBS')))
      .toMatchObject({ messages: 1, last_seq: 2 });
  });

  it('probes at once when asked, and once more for all that was asked meanwhile', async () => {
    const nats = await startNats();
    await twoReplicas(nats, HOUR_MS);
    const { handler, finish } = heldHandler();
    const { log, runs } = await startWorker(nats, handler);
    await request(log, note('look'));
    await expect.poll(() => runs).toHaveLength(1);
    for (const text of ['look 2', 'look 3', 'look 4']) await request(log, note(text));
    await expect.poll(() => unsettled(log, 'LOG')).toBe(0);
    expect((await stateOf(log, 'JOBS')).messages).toBe(1);

    finish();
    await expect.poll(() => runs).toHaveLength(2);
    await atRest(log);
    expect(runs.map(({ input }) => input.known)).toEqual(['1 notes', '4 notes']);
    expect(await ticksIn(log)).toEqual([]);
  });

  it('takes over the round of a replica that died, through a restart of the server', async () => {
    const nats = await startNats();
    await twoReplicas(nats, HOUR_MS);
    const { log, runs } = await startWorker(nats);
    await nats.kill();
    await nats.start();
    const died = () => update(log, AGGREGATE, () => ({ busyUntil: Date.now() }));
    await expect.poll(() => log.connected && died().then(() => true)).toBe(true);
    await expect.poll(() => runs).toHaveLength(1);
    await atRest(log);
  });

  it('checks what has nothing to do with no command and no write of its own, until it has', async () => {
    const nats = await startNats();
    const { decide, effects } = ticking().deciders.project;
    let due = false;
    const rules = () =>
      notebook({
        effects,
        decide(state, input) {
          if (input.command.type !== 'Tick') return decide(state, input);
          const speaks = due && state.notes === 2;
          return speaks ? decide(state, { ...input, command: note('nudge').command }) : [];
        },
      });
    for (const replica of [rules(), rules()]) await startOrchestrator(nats, replica, 100);
    const log = await nats.connect();
    const revision = async () => (await (await log.bucket('clock')).get(AGGREGATE)).revision;
    async function checkedTwice() {
      for (let checks = 0; checks < 2; checks++) {
        const { lastCheck } = await readChecks(log, AGGREGATE);
        await expect
          .poll(async () => (await readChecks(log, AGGREGATE)).lastCheck > lastCheck)
          .toBe(true);
      }
    }
    await request(log, note('start'));
    await expect.poll(() => entryIn(log)).toMatchObject({ resting: true });
    const before = await revision();
    await checkedTwice();
    expect([await revision(), await ticksIn(log)]).toEqual([before, []]);

    // It takes both a new state and the passing of time.
    await request(log, note('second'));
    await checkedTwice();
    due = true;
    await expect.poll(async () => (await stateOf(log, 'LOG')).messages).toBe(3);
    await expect.poll(() => entryIn(log)).toMatchObject({ resting: true });

    await checkedTwice();
    const { lastCheck } = await readChecks(log, AGGREGATE);
    await request(log, envelope('stop', 'Pause'));
    await expect.poll(() => readChecks(log, AGGREGATE)).toMatchObject({ nextCheck: null });
    expect((await readChecks(log, AGGREGATE)).lastCheck >= lastCheck).toBe(true);
  });

  it('is not stopped by a replica that relays an older event late', async () => {
    const log = await (await startNats()).connect();
    await setClock(log, AGGREGATE, { position: 9, firstTick: 1000 });
    await setClock(log, AGGREGATE, { position: 8, firstTick: null });
    expect((await readChecks(log, AGGREGATE)).nextCheck).toBe('1970-01-01T00:00:01.000Z');
  });
});
