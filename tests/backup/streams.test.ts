import { randomBytes } from 'node:crypto';
import { Readable, Writable } from 'node:stream';
import { backUp, inspect, isRestoring, restore } from '@bloom/backup';
import { token } from '@bloom/contracts';
import { getBlob, logEnd, putBlob, request, send } from '@bloom/event-log';
import { describeWith, scratchFolder, startNats } from '@bloom/testing';
import { expect, it } from 'vitest';
import { order, startWorker, untilAborted } from '../../libs/event-log/src/fixtures/jobs.ts';
import {
  AGGREGATE,
  eventsIn,
  messagesIn,
  note,
  notebook,
  startOrchestrator,
  stateOf,
  unsettled,
} from '../../libs/event-log/src/fixtures/notebook.ts';

const NEIGHBOUR = 'project.def456';

/** Each note asks for a job, whose result changes nothing. */
function rules() {
  const { decide } = notebook().deciders.project;
  return notebook({
    decide: (state, input) => (input.command.type === 'ReportResult' ? [] : decide(state, input)),
    effects: (_, { data: { text } }) => [{ kind: 'job', id: token(text), order: order(text) }],
  });
}

/** `meanwhile` runs each time that a piece has been written, and the backup waits for it. */
async function backUpLog(log, meanwhile = async () => {}) {
  const pieces = [];
  const output = new Writable({
    write: (piece, _, done) => void meanwhile(pieces.push(piece)).then(() => done(), done),
  });
  const result = await backUp(output, { log, home: scratchFolder(), withFiles: false, bloom: '0' });
  return { ...result, file: await inspect(() => Readable.from(pieces)) };
}

const restoreLog = (file, nats, signal) =>
  restore(file, { connect: nats.connect, home: null, signal });
const textsOf = (worker) => worker.runs.map(({ input }) => input.known).sort();

const contentOf = async (log, stream) =>
  (await messagesIn(log, stream)).map((message) => [
    message.seq,
    message.subject,
    message.string(),
  ]);

async function movesEverything(from, to) {
  const log = await from.connect();
  const orchestrator = await startOrchestrator(from, rules());
  const worker = await startWorker(from, (input, job) =>
    input.known === 'unfinished' ? untilAborted(input, job) : Promise.resolve({}),
  );
  // Gaps at the start and in the middle, as deleted projects leave them.
  const gone = [];
  for (let n = 0; n < 60; n++) {
    const { position } = await request(log, note(`done ${n}`, n % 3 ? AGGREGATE : NEIGHBOUR));
    if (n % 3 === 0) gone.push(position);
  }
  await request(log, note('unfinished'));
  await request(log, note('done behind it'));
  await expect.poll(() => worker.runs.length).toBe(62);
  await expect.poll(() => unsettled(log, 'JOBS')).toBe(1);
  await expect
    .poll(async () => (await unsettled(log, 'INBOX')) + (await unsettled(log, 'LOG')))
    .toBe(0);
  await orchestrator.stop();
  for (const position of gone) await log.manager.streams.deleteMessage('LOG', position, false);
  // As a week does: only the relay's position now keeps these jobs from running again.
  const claims = await log.bucket('claims');
  for (const { id } of worker.runs.slice(0, 60)) await claims.purge(id);

  await send(log, note('undecided'));
  const [{ data }] = await messagesIn(log, 'LOG');
  const unrelayed = new TextDecoder().decode(data).replaceAll('done 1', 'unrelayed');
  await log.streams.publish(`log.${AGGREGATE}`, unrelayed);

  for (const n of [1, 2, 3, 4]) await log.streams.publish('dead.JOBS', `letter ${n}`);
  for (const n of [2, 4]) await log.manager.streams.deleteMessage('DEAD', n, false);
  await log.streams.publish('transcript.a.b', 'a line ✓');
  const probes = { '0 Survey': { job: 'probe-a', sequence: 1, at: 0, stale: false } };
  await (
    await log.bucket('clock')
  ).put(NEIGHBOUR, JSON.stringify({ position: 3, tick: 9, probes }));
  const large = randomBytes(5_000_000);
  const blob = await putBlob(log, AGGREGATE, large);
  const tokens = await log.bucket('tokens');
  await tokens.put('kept', 'yes');
  await tokens.put('revoked', 'no');
  await tokens.delete('revoked');
  await (await log.bucket('snapshots')).put('cache', '{}');
  const cursor = { position: 7, created: (await logEnd(log)).created };
  await (await log.bucket('chat-cursor')).put('log', JSON.stringify(cursor));

  const { file, settled, position } = await backUpLog(log);
  expect([settled, position]).toEqual([true, 63]);
  await restoreLog(file, to);
  const relay = await (await to.connect()).manager.consumers.info('LOG', 'relay');
  expect([relay.ack_floor.stream_seq, relay.num_pending]).toEqual([62, 1]);
  // A laptop's server is stopped after a restore, and must find all of it on its disk.
  await to.kill('SIGINT');
  await to.start();

  const copy = await to.connect();
  expect(await contentOf(copy, 'LOG')).toEqual(await contentOf(log, 'LOG'));
  await copy.streams.publish('dead.JOBS', 'next');
  expect(await contentOf(copy, 'DEAD')).toEqual([
    [1, 'dead.JOBS', 'letter 1'],
    [3, 'dead.JOBS', 'letter 3'],
    [5, 'dead.JOBS', 'next'],
  ]);
  expect(await contentOf(copy, 'TRANSCRIPT')).toEqual([[1, 'transcript.a.b', 'a line ✓']]);
  expect((await getBlob(copy, blob)).equals(large)).toBe(true);
  const entry = async (bucket, key) => (await copy.bucket(bucket)).get(key);
  expect((await entry('tokens', 'kept')).string()).toBe('yes');
  expect((await entry('tokens', 'revoked')).operation).toBe('DEL');
  expect(await entry('snapshots', 'cache')).toBeNull();
  expect((await entry('clock', NEIGHBOUR)).json()).toEqual({ position: 3, tick: 0, probes: {} });
  const { created } = await logEnd(copy);
  expect((await entry('chat-cursor', 'log')).json()).toEqual({ position: 7, created });

  await startOrchestrator(to, rules());
  const next = await startWorker(to);
  await expect.poll(() => next.runs.length).toBeGreaterThanOrEqual(3);
  await expect
    .poll(async () => (await unsettled(copy, 'JOBS')) + (await unsettled(copy, 'LOG')))
    .toBe(0);
  expect(textsOf(next)).toEqual(['undecided', 'unfinished', 'unrelayed']);
  expect(await request(copy, note('undecided'))).toEqual({ position: 64 });
  expect(await request(copy, note('done 2'))).toEqual({ position: 3 });
}

const MOVES = 'keeps positions and data, repeats no finished job, and goes on with the rest';

describeWith('the newest nats-server', 'between servers', (program) => {
  it(`${MOVES}, upwards`, async () =>
    movesEverything(await startNats(), await startNats({ program })));
  it(`${MOVES}, downwards`, async () =>
    movesEverything(await startNats({ program }), await startNats()));
});

it('loses no acknowledged command, and decides none twice, though Bloom is never still', async () => {
  const [from, to] = [await startNats(), await startNats()];
  const log = await from.connect();
  await startOrchestrator(from, rules());
  await startWorker(from);
  let [sent, isBusy] = [0, true];
  const writing = (async () => {
    while (isBusy) await request(log, note(`${sent}`)).then(() => sent++);
  })();
  await expect.poll(() => sent).toBeGreaterThan(30);
  const acknowledged = sent;
  const { file } = await backUpLog(await from.connect());
  isBusy = false;
  await writing;

  await restoreLog(file, to);
  const copy = await to.connect();
  await startOrchestrator(to, rules());
  const worker = await startWorker(to);
  for (const stream of ['INBOX', 'LOG', 'JOBS']) {
    await expect.poll(() => unsettled(copy, stream)).toBe(0);
  }
  const notes = (await eventsIn(copy)).map(({ data }) => Number(data.text));
  expect(notes.length).toBeGreaterThanOrEqual(acknowledged);
  expect(notes).toEqual([...notes.keys()]);
  expect(textsOf(worker).filter((text) => text < acknowledged - 10)).toEqual([]);
});

async function smallBloom() {
  const nats = await startNats();
  const log = await nats.connect();
  const orchestrator = await startOrchestrator(nats);
  for (const text of ['a', 'b', 'c']) await request(log, note(text));
  await orchestrator.stop();
  return log;
}

it('gives up where commits that it has copied are deleted under it', async () => {
  const log = await smallBloom();
  await putBlob(log, AGGREGATE, randomBytes(5_000_000));
  const deleting = backUpLog(log, async (piece) => {
    if (piece === 10) await log.manager.streams.deleteMessage('LOG', 2, false);
  });
  await expect(deleting).rejects.toThrow('A project was deleted during the backup');
});

it('refuses a server in use, and marks an interrupted restore until it is run again', async () => {
  const source = await smallBloom();
  const { file } = await backUpLog(source);
  const [nats, home] = [await startNats(), scratchFolder()];
  const log = await nats.connect();

  const running = await startOrchestrator(nats);
  await expect
    .poll(async () => (await log.manager.consumers.info('LOG', 'relay')).num_waiting)
    .toBe(1);
  await expect(restoreLog(file, nats)).rejects.toThrow("Stop all of Bloom's services");
  await running.stop();
  await expect
    .poll(async () => (await log.manager.consumers.info('LOG', 'relay')).num_waiting)
    .toBe(0);

  let records = 0;
  const signal = { throwIfAborted: () => expect(++records, 'interrupted').toBeLessThan(4) };
  await expect(restoreLog(file, nats, signal)).rejects.toThrow('interrupted');
  await expect.poll(async () => (await stateOf(log, 'LOG')).messages).toBe(2);
  expect(await isRestoring(log, home)).toBe(true);
  await expect(backUpLog(log)).rejects.toThrow('was interrupted');

  await restoreLog(file, nats);
  expect(await isRestoring(log, home)).toBe(false);
  await expect(restoreLog(file, nats)).rejects.toThrow('This Bloom is not empty: its LOG');
  expect(await contentOf(log, 'LOG')).toEqual(await contentOf(source, 'LOG'));
});
