import { randomUUID } from 'node:crypto';
import { Outbox } from '@bloom/chat';
import { rules } from '@bloom/domain';
import { askHost, orchestrate, request, runWorker, serveHost } from '@bloom/event-log';
import { readEnvironment } from '@bloom/settings';
import { startTelemetry, traced } from '@bloom/telemetry';
import { startNats, testLogger } from '@bloom/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { order, startWorker } from '../../libs/event-log/src/fixtures/jobs.ts';
import {
  envelope,
  notebook,
  startOrchestrator,
  stoppedAfterTest,
} from '../../libs/event-log/src/fixtures/notebook.ts';
import { startReceiver } from './fixtures/receiver.ts';

const COMMIT = 'a'.repeat(40);

async function startTracing() {
  const [receiver, nats] = await Promise.all([startReceiver(), startNats()]);
  vi.stubEnv('OTEL_EXPORTER_OTLP_TRACES_ENDPOINT', `${receiver.url}/v1/traces`);
  vi.stubEnv('OTEL_BSP_SCHEDULE_DELAY', '20');
  onTestFinished(() => void vi.unstubAllEnvs());
  await stoppedAfterTest(
    startTelemetry(readEnvironment(), { name: 'test', version: '0' }, testLogger()),
  );
  const log = await nats.connect();
  const names = new Map();

  /** Begins a trace, which is known by `name` from then on. */
  const begin = (name, work) =>
    traced(name, { from: {} }, ({ origin }) => {
      names.set(origin.traceparent.split('-')[1], name);
      return work();
    });
  const input = (name, ...command) => begin(name, () => request(log, envelope(name, ...command)));

  /** Each span of this name, as its trace, its task and the traces that it links to. */
  const seen = (name) =>
    receiver.spans
      .filter((span) => span.name === name)
      .map(({ trace, attributes, links }) => ({
        in: names.get(trace) ?? 'its own',
        task: attributes['bloom.task.id'],
        links: links.map((link) => names.get(link)),
      }));
  return { nats, log, begin, input, seen };
}

it("keeps each change in its own trace, though another's merge sets its batch going", async () => {
  const { nats, log, input, seen } = await startTracing();
  const { project } = notebook({ decide: () => [] }).deciders;
  const withQueue = { ...rules, deciders: { ...rules.deciders, project } };
  for (const replica of [await nats.connect(), await nats.connect()]) {
    await stoppedAfterTest(orchestrate(replica, withQueue));
  }
  const enqueue = (id) => {
    const repo = {
      name: 'shop',
      path: '/shop',
      host: 'local',
      defaultBranch: 'main',
      delivery: 'git',
    };
    const change = {
      ...{ id, project: 'abc123', task: id, repo: repo, target: 'main', base: 'main' },
      ...{ content: { kind: 'document', path: id, text: '' }, subject: id, body: '' },
      ...{ requirements: [], checks: null },
    };
    return input(id, 'EnqueueChange', { change }, 'queue.q1');
  };

  // `a` holds the queue until `b` and `c` have joined it.
  for (const id of ['a', 'b', 'c']) expect(await enqueue(id)).toHaveProperty('position');
  const threads = await log.bucket('traces');
  await expect.poll(async () => (await threads.status()).values).toBe(3);
  const handlers = {
    BuildCandidate: async ({ changes }) => ({
      base: COMMIT,
      entries: changes.map(({ id }) => ({ outcome: 'built', change: id, commit: COMMIT })),
    }),
    AdvanceBranch: async () => ({ outcome: 'advanced' }),
  };
  const worker = { queue: 'git', service: 'git-worker', host: 'local', concurrency: 1 };
  await stoppedAfterTest(runWorker(log, { ...worker, deadLetterAt: 1, handlers }));

  const landed = () => seen('relay NoteChangeLanded').sort((x, y) => x.in.localeCompare(y.in));
  await expect.poll(landed).toEqual([
    { in: 'a', task: 'a', links: [] },
    { in: 'b', task: 'b', links: [] },
    { in: 'c', task: 'c', links: ['b'] },
  ]);
  expect(seen('relay BuildCandidate')).toEqual([
    { in: 'a', task: 'a', links: [] },
    { in: 'b', task: undefined, links: ['a', 'c'] },
  ]);
});

it('gives a task to the last input that was about it, and links to the others', async () => {
  const { nats, input, seen } = await startTracing();
  // A note on one task asks for a job for the task that its text names.
  const asking = notebook({
    decide(_, { command: { type, data } }) {
      if (type !== 'AddNote') return [];
      const purpose = { kind: 'task', task: data.text };
      return [
        { type: 'JobRequested', data: { job: randomUUID(), type: 'ReadDecisions', purpose } },
      ];
    },
    effects: (_, { data }) => [{ kind: 'job', id: data.job, order: order('') }],
  });
  await startOrchestrator(nats, asking);
  await startWorker(nats);

  const inputs = [
    ['issue', 'größe'],
    ['freed slot', 'other'],
    ['red check', 'größe'],
  ];
  for (const [before, [name, task]] of inputs.entries()) {
    await input(name, 'AddNote', { task, text: 'größe' });
    await expect.poll(() => seen('run ReadDecisions')).toHaveLength(before + 1);
  }
  expect(seen('relay ReadDecisions')).toEqual([
    { in: 'issue', task: 'größe', links: [] },
    { in: 'issue', task: 'größe', links: ['freed slot'] },
    { in: 'red check', task: 'größe', links: ['issue'] },
  ]);
  expect(seen('run ReadDecisions').map(({ task }) => task)).toEqual(['größe', 'größe', 'größe']);
});

it('probes once for webhooks that came together, and gives ticks traces of their own', async () => {
  const { nats, log, input, seen } = await startTracing();
  const probing = notebook({
    decide: (_, { command: { type, data } }) =>
      type === 'AddNote' ? [{ type: 'NoteAdded', data: { ...data, author: '' } }] : [],
    effects: (_, { data }) => [
      data.text === 'start'
        ? { kind: 'clock', running: true }
        : { kind: 'probe', aggregate: 'project.abc123' },
    ],
    probes: () => [order('')],
  });

  // No clock runs yet, so both calls wait for one round.
  await stoppedAfterTest(orchestrate(log, probing));
  for (const name of ['first', 'second']) await input(name, 'AddNote', { task: 'a', text: name });
  await expect.poll(() => seen('relay probe')).toHaveLength(2);
  await startWorker(nats);
  await startOrchestrator(nats, probing, 200);
  await expect.poll(() => seen('run ReadDecisions')).toEqual([{ in: 'first', links: [] }]);
  expect(seen('probe')).toEqual([{ in: 'first', links: ['second'] }]);

  await input('start', 'AddNote', { task: 'a', text: 'start' });
  await expect.poll(() => seen('decide Tick')[0]).toEqual({ in: 'its own', links: [] });
  await expect.poll(() => seen('run ReadDecisions')[1]).toEqual({ in: 'its own', links: [] });
});

it('follows a request to a host', async () => {
  const { log, begin, seen } = await startTracing();
  await stoppedAfterTest(serveHost(log, 'local', { RuntimeCalls: async () => [] }));
  await begin('asker', () => askHost(log, 'local', 'RuntimeCalls', { project: 'abc123' }));
  await expect.poll(() => seen('answer RuntimeCalls')).toEqual([{ in: 'asker', links: [] }]);
});

it("follows a chat's messages through their mailbox, and links those that are sent as one", async () => {
  const { log, begin, seen } = await startTracing();
  const { mailbox } = new Outbox(log);
  const letter = { kind: 'message', to: { channel: 'telegram', id: '11' }, text: 'Merged.' };
  for (const name of ['first', 'second'])
    await begin(name, () => mailbox.put('chat', name, letter));

  const stopping = new AbortController();
  const draining = mailbox.drain(async (_, waiting) => {
    await vi.waitUntil(() => waiting.length === 2, { timeout: 60_000 });
    return 2;
  }, stopping.signal);
  await expect.poll(() => seen('take chat-outbox')).toEqual([{ in: 'first', links: ['second'] }]);
  stopping.abort();
  await draining;
});
