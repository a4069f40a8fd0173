import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sheetOf } from '../../drivers/command.js';

const ENTRIES = [
  ['2026-03-02', 60, 'site', 'Menu'],
  ['2026-03-03', 45, 'site', 'Footer'],
];

test('R1: takes an entry out of the list', (t) => {
  const { hours } = sheetOf(t, ENTRIES);
  assert.equal(hours('remove', '1'), 'Removed #1');
  assert.equal(hours('list'), '#2 2026-03-03 0h45m site Footer');
});

test('R2: leaves it out of the report and the export', (t) => {
  const { hours } = sheetOf(t, ENTRIES);
  hours('remove', '1');
  assert.equal(hours('report'), 'site 0h45m');
  assert.doesNotMatch(hours('export'), /Menu/);
});

test('R2: no longer holds it against the budget', (t) => {
  const { hours } = sheetOf(t, ENTRIES, [{ name: 'site', limit: 60 }]);
  hours('remove', '1');
  assert.match(hours('add', '2026-03-04', '20m', 'site'), /is 0h05m over budget/);
});

test('R3: does not give out the last id again', (t) => {
  const { hours } = sheetOf(t, ENTRIES);
  hours('remove', '2');
  assert.ok(Number(/^Added #(\d+)$/.exec(hours('add', '2026-03-04', '1h', 'site'))[1]) > 2);
});

test('R4: restores an entry that was not the last to be removed', (t) => {
  const { hours } = sheetOf(t, ENTRIES);
  hours('remove', '1');
  hours('remove', '2');
  assert.equal(hours('restore', '1'), 'Restored #1');
  assert.equal(hours('list'), '#1 2026-03-02 1h00m site Menu');
});

test('R5: refuses an id that is unknown or in the wrong state', (t) => {
  const { hours, refused } = sheetOf(t, ENTRIES);
  hours('remove', '1');
  refused(/No such entry/, 'remove', '1');
  refused(/No such entry/, 'remove', '9');
  refused(/No such entry/, 'restore', '2');
});
