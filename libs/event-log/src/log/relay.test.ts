import { startNats } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { countDeadLetters } from '../dead-letters.ts';
import { job, startWorker, untilAborted } from '../fixtures/jobs.ts';
import {
  AGGREGATE,
  commitsIn,
  envelope,
  eventsIn,
  note,
  notebook,
  startOrchestrator,
  unsettled,
  valuesIn,
} from '../fixtures/notebook.ts';
import { request } from '../inbox/send.ts';

const notify = (text) => ({ type: 'Notify', input: job(text).input });

describe('The relay', () => {
  it('publishes jobs and commands under the same ids, however often it reads a commit', async () => {
    const nats = await startNats();
    const effects = (_, { data }) =>
      data.text === 'ask'
        ? [
            { kind: 'job', order: notify('told') },
            { kind: 'command', aggregate: 'queue.other', command: note('passed on').command },
          ]
        : [];
    const orchestrator = await startOrchestrator(nats, notebook({ effects }));
    const log = await nats.connect();
    await request(log, note('ask'));
    await expect.poll(() => commitsIn(log)).toHaveLength(2);

    await orchestrator.stop();
    await log.manager.consumers.delete('LOG', 'relay');
    await startOrchestrator(nats, notebook({ effects }));
    await expect.poll(() => unsettled(log, 'LOG')).toBe(0);
    await expect.poll(() => unsettled(log, 'INBOX')).toBe(0);

    expect(await valuesIn(log, 'JOBS')).toEqual([
      { id: expect.any(String), aggregate: AGGREGATE, causedBy: '1.0', ...notify('told') },
    ]);
    expect(await commitsIn(log)).toMatchObject([
      { key: 'ask' },
      { aggregate: 'queue.other', causedBy: '1.0', actor: { kind: 'service', id: AGGREGATE } },
    ]);
  });

  it('ends a running job that an event cancels', async () => {
    const nats = await startNats();
    const effects = (_, { type }) => [
      type === 'NoteAdded'
        ? { kind: 'job', id: 'j1', order: notify('long') }
        : { kind: 'cancel', job: 'j1' },
    ];
    await startOrchestrator(nats, notebook({ effects }));
    const { log, runs } = await startWorker(nats, untilAborted);
    await request(log, note('start'));
    await expect.poll(() => runs).toHaveLength(1);
    await request(log, envelope('stop', 'Pause'));

    await expect.poll(() => unsettled(log, 'JOBS')).toBe(0);
    expect(runs.map(({ signal }) => signal.aborted)).toEqual([true]);
    expect(await valuesIn(log, 'INBOX')).toHaveLength(2);
  });

  it('fails a job that it cannot write, and still publishes the rest of the commit', async () => {
    const nats = await startNats();
    const requested = (id) => ({
      type: 'JobRequested',
      data: { job: id, type: 'Notify', purpose: { kind: 'reply' } },
    });
    const rules = notebook({
      decide: (_, { command: { type, data } }) =>
        type === 'AddNote' ? ['bad', 'good'].map(requested) : [{ type: 'JobFailed', data }],
      effects(_, { type, data }) {
        if (type !== 'JobRequested') return [];
        if (data.job === 'bad') throw new Error('The state has no repo');
        return [{ kind: 'job', id: data.job, order: notify('fine') }];
      },
    });
    await startOrchestrator(nats, rules);
    const log = await nats.connect();
    await request(log, note('two jobs'));
    await expect.poll(() => unsettled(log, 'LOG')).toBe(0);

    expect(await valuesIn(log, 'JOBS')).toMatchObject([{ id: 'good' }]);
    expect(await countDeadLetters(log)).toBe(1);
    const message = 'Bloom could not prepare Notify: The state has no repo';
    await expect
      .poll(async () => (await eventsIn(log)).at(-1))
      .toEqual({ type: 'JobFailed', data: { job: 'bad', failure: { kind: 'setup', message } } });
  });
});
