import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sheetOf } from '../../drivers/command.js';

const ENTRIES = [
  ['2026-03-02', 60, 'site', 'The site menu'],
  ['2026-03-03', 30, 'site-two'],
  ['2026-03-04', 15, 'site'],
];
const BUDGET = { name: 'site', limit: 90 };

test('R1: moves the entries of that project alone', (t) => {
  const { hours } = sheetOf(t, ENTRIES);
  assert.equal(hours('rename', 'site', 'web'), 'Moved 2 entries');
  assert.deepEqual(hours('list').split('\n'), [
    '#1 2026-03-02 1h00m web The site menu',
    '#2 2026-03-03 0h30m site-two',
    '#3 2026-03-04 0h15m web',
  ]);
});

test('R2: takes the budget along', (t) => {
  const { hours } = sheetOf(t, ENTRIES, [BUDGET]);
  hours('rename', 'site', 'web');
  assert.match(hours('add', '2026-03-05', '20m', 'web'), /web is 0h05m over budget/);
  assert.equal(hours('add', '2026-03-05', '9h', 'site'), 'Added #5');
});

test('R3: adds up the time and the budgets of merged projects', (t) => {
  const { hours } = sheetOf(t, ENTRIES, [BUDGET, { name: 'site-two', limit: 30 }]);
  hours('rename', 'site', 'site-two');
  assert.equal(hours('report'), 'site-two 1h45m');
  assert.match(hours('add', '2026-03-05', '20m', 'site-two'), /is 0h05m over budget/);
});

test('R4: refuses a bad pair of names, and changes nothing', (t) => {
  const { hours, refused } = sheetOf(t, ENTRIES);
  refused(/No such project/, 'rename', 'shop', 'web');
  refused(/Not a project/, 'rename', 'site', 'My Site');
  refused(/Same name/, 'rename', 'site', 'site');
  assert.equal(hours('report'), 'site 1h15m\nsite-two 0h30m');
});

test('R4: knows of a project that has only a budget', (t) => {
  assert.equal(sheetOf(t, [], [BUDGET]).hours('rename', 'site', 'web'), 'Moved 0 entries');
});
