import { startNats } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { countDeadLetters } from '../dead-letters.ts';
import { order, startWorker, untilAborted } from '../fixtures/jobs.ts';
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

describe('The relay', () => {
  it('publishes jobs and commands under the same ids, however often it reads a commit', async () => {
    const nats = await startNats();
    const effects = (_, { data }) =>
      data.text === 'ask'
        ? [
            { kind: 'job', id: 'j1', order: order('told') },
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
      { id: 'j1', aggregate: AGGREGATE, causedBy: '1.0', ...order('told') },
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
        ? { kind: 'job', id: 'j1', order: order('long') }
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
      data: { job: id, type: 'ReadDecisions', purpose: { kind: 'reply' } },
    });
    const rules = notebook({
      decide: (_, { command: { type, data } }) =>
        type === 'AddNote' ? ['bad', 'good'].map(requested) : [{ type: 'JobFailed', data }],
      effects(_, { type, data }) {
        if (type !== 'JobRequested') return [];
        if (data.job === 'bad') throw new Error('The state has no repo');
        return [{ kind: 'job', id: data.job, order: order('fine') }];
      },
    });
    await startOrchestrator(nats, rules);
    const log = await nats.connect();
    await request(log, note('two jobs'));
    await expect.poll(() => unsettled(log, 'LOG')).toBe(0);

    expect(await valuesIn(log, 'JOBS')).toMatchObject([{ id: 'good' }]);
    expect(await countDeadLetters(log)).toBe(1);
    const message = 'Bloom could not prepare ReadDecisions: The state has no repo';
    await expect
      .poll(async () => (await eventsIn(log)).at(-1))
      .toEqual({ type: 'JobFailed', data: { job: 'bad', failure: { kind: 'setup', message } } });
  });
});
