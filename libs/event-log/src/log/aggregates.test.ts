import { startNats } from '@bloom/testing';
import { describe, expect, it, vi } from 'vitest';
import { AGGREGATE, eventsIn, note, notebook, startOrchestrator } from '../fixtures/notebook.ts';
import { decideOnce } from '../inbox/decide.ts';
import { request, send } from '../inbox/send.ts';
import { createStreams, subjects, WEEK_MS } from '../topology.ts';
import { Aggregates } from './aggregates.ts';
import { append } from './commits.ts';
import { loadSnapshot, saveSnapshot } from './snapshots.ts';

const commitOf = (key, at = Date.now()) => ({
  aggregate: AGGREGATE,
  key,
  time: new Date(at).toISOString(),
  actor: { kind: 'person', id: 'owner' },
  events: [{ type: 'NoteAdded', data: { task: 'a', text: key, author: 'owner' } }],
});

async function load(log, version = '1') {
  const evolve = vi.fn(notebook().deciders.project.evolve);
  const folded = await new Aggregates(log, notebook({ version, evolve })).get(AGGREGATE);
  return { folded, notes: folded.state.notes, eventsRead: evolve.mock.calls.length };
}

describe('Folding', () => {
  it('starts from a snapshot, and from the log where the snapshot will not do', async () => {
    const nats = await startNats();
    const orchestrator = await startOrchestrator(nats);
    const log = await nats.connect();
    for (let index = 1; index < 205; index++) await send(log, note(`note ${index}`));
    await request(log, note('last'));
    await expect.poll(() => loadSnapshot(log, AGGREGATE, '1')).not.toBeNull();
    await orchestrator.stop();

    const { folded, ...read } = await load(log);
    expect(read).toEqual({ notes: 205, eventsRead: 5 });
    expect(await decideOnce(log, folded, note('note 7'))).toEqual({ position: 7 });
    expect(await load(log, 'other rules')).toMatchObject({ notes: 205, eventsRead: 205 });

    // As after a power cut that took the end of the log, and spared the snapshot.
    const snapshot = await loadSnapshot(log, AGGREGATE, '1');
    await saveSnapshot(log, AGGREGATE, { ...snapshot, position: 300 });
    expect(await load(log)).toMatchObject({ notes: 205, eventsRead: 205 });
    const handled = [['lost', { position: 200, at: Date.now() }]];
    await saveSnapshot(log, AGGREGATE, { ...snapshot, handled });
    expect(await load(log)).toMatchObject({ notes: 205, eventsRead: 205 });

    await (await log.bucket('snapshots')).put(AGGREGATE, 'rubbish');
    expect(await load(log)).toMatchObject({ notes: 205, eventsRead: 205 });
  });

  it('keeps only the latest of its large snapshots in the object store', async () => {
    const log = await (await startNats()).connect();
    for (const position of [1, 2]) {
      await append(log, commitOf(`key ${position}`), position - 1);
      const handled = [[`key ${position}`, { position, at: 0 }]];
      const state = 'x'.repeat(2_000_000);
      await saveSnapshot(log, AGGREGATE, { rules: '1', position, state, handled });
    }
    expect((await loadSnapshot(log, AGGREGATE, '1')).position).toBe(2);
    expect(await log.objects.list()).toHaveLength(1);
  });

  it('remembers a key for a week', async () => {
    const log = await (await startNats()).connect();
    await append(log, commitOf('old', Date.now() - WEEK_MS - 60_000), 0);
    await append(log, commitOf('recent', Date.now() - WEEK_MS + 60_000), 1);
    await append(log, commitOf('new'), 2);
    expect([...(await load(log)).folded.handled.keys()]).toEqual(['recent', 'new']);
  });

  it('folds afresh when the log has lost what it had read, as in a restore', async () => {
    const nats = await startNats();
    await startOrchestrator(nats);
    const log = await nats.connect();
    await request(log, note('kept'));
    await request(log, note('lost'));
    const backup = await log.manager.streams.getMessage('LOG', { seq: 1 });
    await log.manager.streams.delete('LOG');
    await createStreams(log.manager);
    await log.streams.publish(backup.subject, backup.data);

    expect(await request(log, note('next'), 20_000)).toEqual({ position: 2 });
    expect((await eventsIn(log)).at(-1).data).toMatchObject({ text: 'next', author: '1' });
  });

  it('will not read past what a newer Bloom wrote', async () => {
    const log = await (await startNats()).connect();
    await append(log, commitOf('known'), 0);
    expect(await eventsIn(log)).toHaveLength(1);
    const events = [{ type: 'NoteAdded', version: 99, data: {} }];
    const stored = { ...commitOf('newer'), format: 1, events };
    await log.streams.publish(subjects.log(AGGREGATE), JSON.stringify(stored));
    await expect(load(log)).rejects.toThrow('version 99 of NoteAdded, which a newer Bloom wrote');
  });
});
