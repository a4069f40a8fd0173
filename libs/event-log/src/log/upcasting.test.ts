import { eventGroups, eventViews, readCommit, writeCommit } from '@bloom/contracts';
import { startNats } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { AGGREGATE, commitsIn } from '../fixtures/notebook.ts';
import { subjects } from '../topology.ts';

const commit = {
  aggregate: AGGREGATE,
  key: 'key',
  time: '2026-01-01T00:00:00.000Z',
  actor: { kind: 'person', id: 'owner' },
};
const stored = (version, data, type = 'NoteAdded') => ({
  ...commit,
  format: 1,
  events: [{ type, version, data }],
});
const note = { task: 'a', text: 'Hello', author: 'owner' };

/** No event has a second version yet, so one is given a past: `body` became `text`, then `author` came. */
function giveNotesAPast() {
  const definition = eventGroups.Tasks.NoteAdded;
  const { upcasts } = definition;
  onTestFinished(() => void (definition.upcasts = upcasts));
  definition.upcasts = [
    ({ body, ...rest }) => ({ ...rest, text: body }),
    (older) => ({ ...older, author: 'unknown' }),
  ];
}

it('reads every stored version of an event as the current one, and writes only that', async () => {
  giveNotesAPast();
  const log = await (await startNats()).connect();
  const current = writeCommit({ ...commit, events: [{ type: 'NoteAdded', data: note }] });
  expect(current).toEqual(stored(3, note));
  const older = [stored(1, { task: 'a', body: 'One' }), stored(2, { task: 'a', text: 'Two' })];
  for (const value of [...older, current]) {
    await log.streams.publish(subjects.log(AGGREGATE), JSON.stringify(value));
  }

  const views = (await commitsIn(log)).flatMap(eventViews);
  expect(views.map(({ version, data }) => [version, data])).toEqual([
    [3, { task: 'a', text: 'One', author: 'unknown' }],
    [3, { task: 'a', text: 'Two', author: 'unknown' }],
    [3, note],
  ]);
});

it('checks what an upcast gives against the current schema', () => {
  giveNotesAPast();
  expect(() => readCommit(1, stored(1, { task: 'a', body: 7 }))).toThrow('expected string');
});

it.each([
  ['version 2 of NoteAdded', stored(2, note)],
  ['the event NoteSung', stored(1, note, 'NoteSung')],
  ['commit format 2', { ...stored(1, note), format: 2 }],
  ['commit format 3', { format: 3, shaped: 'otherwise' }],
  ['the aggregate garden.a', { ...stored(1, note), aggregate: 'garden.a' }],
  ['the field private of NoteAdded', stored(1, { ...note, private: true })],
  [
    'the field actor.team of a commit',
    { ...stored(1, note), actor: { ...commit.actor, team: 'a' } },
  ],
  ['an unknown actor.kind in a commit', { ...stored(1, note), actor: { kind: 'plant', id: 'a' } }],
  [
    'an unknown failure.kind in JobFailed',
    stored(1, { job: 'a', failure: { kind: 'weather', message: '' } }, 'JobFailed'),
  ],
])('asks for an upgrade when it meets %s', (what, value) => {
  expect(() => readCommit(1, value)).toThrow(
    `The log holds ${what}, which a newer Bloom wrote. Upgrade Bloom to read it.`,
  );
});
