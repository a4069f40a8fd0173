import { startNats } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { getBlob, putBlob } from '../blobs.ts';
import { countDeadLetters } from '../dead-letters.ts';
import {
  AGGREGATE,
  commitsIn,
  envelope,
  messagesIn,
  note,
  notebook,
  startOrchestrator,
  stateOf,
  unsettled,
  valuesIn,
} from '../fixtures/notebook.ts';
import { decideOnce } from '../inbox/decide.ts';
import { request } from '../inbox/send.ts';
import { objectNames } from '../object-records.ts';
import { appendTranscript } from '../transcripts.ts';
import { Aggregates } from './aggregates.ts';
import { decodeCommit } from './commits.ts';
import { saveSnapshot } from './snapshots.ts';

const NEIGHBOUR = 'project.abc1234';
const counts = { jobs: 0, offers: 0, questions: 0 };
const tombstone = {
  type: 'ProjectDeleted',
  data: { owner: 'owner', changes: [], bindings: [], counts },
};

function deletable(
  effects = (_, { type }) => (type === 'ProjectDeleted' ? [{ kind: 'purge' }] : []),
) {
  const { decide, evolve, initialState } = notebook().deciders.project;
  return notebook({
    decide(state, input) {
      const { type, data } = input.command;
      if (type === 'Delete') return [{ type: 'ProjectResumed', data: {} }, tombstone];
      const events = decide(state, input);
      // A commit so large that it lies in the object store.
      return data.text === 'x' ? Array(5000).fill(events[0]) : events;
    },
    evolve(state, event) {
      if (event.type === 'ProjectResumed' && !state.paused) throw new Error('It was not paused');
      return event.type === 'ProjectDeleted' ? initialState() : evolve(state, event);
    },
    effects,
  });
}

const print = (log, project, text) =>
  appendTranscript(
    log,
    { project, task: 'a' },
    { time: new Date().toISOString(), source: 'agent', kind: 'text', text },
  );

/** Leaves something in every place that a purge must reach, and beside it what it must not. */
async function liveAndDelete(log) {
  await request(log, note('x'));
  await request(log, note('first'));
  for (const aggregate of [AGGREGATE, NEIGHBOUR]) {
    await request(log, envelope('pause', 'Pause', {}, aggregate));
    await request(log, note('refused', aggregate));
    await putBlob(log, aggregate, 'a diff');
    await (await log.bucket('credentials')).put(aggregate, 'sealed');
    await (await log.bucket('correlations')).put(`${aggregate}.call`, '{}');
    await print(log, aggregate.slice('project.'.length), `old, of ${aggregate}`);
    await saveSnapshot(log, aggregate, { rules: '1', position: 1, state: {}, handled: [] });
  }
  return async () => (await request(log, envelope('delete', 'Delete'))).position;
}

async function holdings(log) {
  const subjectsIn = async (stream) => {
    const { state } = await log.manager.streams.info(stream, { subjects_filter: '>' });
    return Object.keys(state.subjects ?? {}).map((subject) => /project\.\w+/.exec(subject)[0]);
  };
  return {
    commits: (await commitsIn(log)).map(({ aggregate, key }) => `${aggregate} ${key}`),
    objects: (await Promise.all((await objectNames(log)).map((name) => log.objects.info(name))))
      .filter(({ deleted }) => !deleted)
      .map(({ name }) => name.split('/')[0]),
    transcripts: (await valuesIn(log, 'TRANSCRIPT')).map(({ text }) => text),
    credentials: await subjectsIn('KV_credentials'),
    correlations: await subjectsIn('KV_correlations'),
    snapshots: await subjectsIn('KV_snapshots'),
    outcomes: (await subjectsIn('KV_outcomes')).sort(),
  };
}

describe('A purge', () => {
  it('leaves the tombstone alone of an aggregate, and a stale cache starts afresh from it', async () => {
    const nats = await startNats();
    await startOrchestrator(nats, deletable());
    await startOrchestrator(nats, deletable());
    const log = await nats.connect();
    const stale = await new Aggregates(log, deletable()).get(AGGREGATE);
    await log.manager.consumers.add('LOG', {
      name: 'behind',
      filter_subject: 'log.>',
      ack_policy: 'explicit',
      inactive_threshold: 600e9,
    });
    const remove = await liveAndDelete(log);
    await stale.catchUp(2);
    const [fetched] = await messagesIn(log, 'LOG');
    await remove();
    await expect.poll(() => unsettled(log, 'LOG')).toBe(0);

    expect(await holdings(log)).toEqual({
      commits: [`${NEIGHBOUR} pause`, `${AGGREGATE} delete`],
      objects: [NEIGHBOUR],
      transcripts: [`old, of ${NEIGHBOUR}`],
      credentials: [NEIGHBOUR],
      correlations: [NEIGHBOUR],
      snapshots: [NEIGHBOUR],
      outcomes: [NEIGHBOUR],
    });
    expect((await stateOf(log, 'OBJ_blobs')).bytes).toBeLessThan(10_000);
    expect(await log.manager.consumers.info('LOG', 'behind')).toMatchObject({
      delivered: { consumer_seq: 0 },
      num_pending: 2,
    });
    expect(await decodeCommit(log, fetched)).toBeNull();

    // Under the same id, and with keys that its earlier life had used.
    await decideOnce(log, stale, note('first'));
    await request(log, note('refused'));
    await stale.catchUp();
    expect(stale.state).toEqual({ notes: 2, paused: false });
    expect([...stale.handled.keys()]).toEqual(['delete', 'first', 'refused']);
    expect(await countDeadLetters(log)).toBe(0);
  });

  it('spares a new life that began before it ran, and relays the old one first', async () => {
    const nats = await startNats();
    const early = await startOrchestrator(
      nats,
      deletable(() => []),
    );
    const log = await nats.connect();
    await (
      await liveAndDelete(log)
    )();
    await request(log, note('x'));
    await request(log, envelope('idle', 'Resume'));
    const diff = await putBlob(log, AGGREGATE, 'a diff');
    await print(log, 'abc123', 'new');
    await early.stop();

    await log.manager.consumers.delete('LOG', 'relay');
    const effects = (_, { type }) => {
      if (type === 'ProjectDeleted') return [{ kind: 'purge' }];
      const command = note('charged').command;
      return type === 'ProjectPaused' ? [{ kind: 'command', aggregate: 'account.a', command }] : [];
    };
    await Promise.all([1, 2].map(() => startOrchestrator(nats, deletable(effects))));
    await expect.poll(() => unsettled(log, 'LOG')).toBe(0);
    await expect.poll(() => unsettled(log, 'INBOX')).toBe(0);

    const { commits, transcripts, outcomes } = await holdings(log);
    expect(commits.slice(0, 3)).toEqual([
      `${NEIGHBOUR} pause`,
      `${AGGREGATE} delete`,
      `${AGGREGATE} x`,
    ]);
    expect(commits.slice(3)).toEqual([1, 2].map(() => expect.stringMatching(/^account\.a /)));
    expect(transcripts).toEqual([`old, of ${NEIGHBOUR}`, 'new']);
    expect(outcomes).toEqual([AGGREGATE, NEIGHBOUR]);
    expect(String(await getBlob(log, diff))).toBe('a diff');
    expect(await countDeadLetters(log)).toBe(0);
  });
});
