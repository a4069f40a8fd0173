import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sheetOf } from '../../drivers/command.js';

const csv = (...rows) => ['date,minutes,project,note', ...rows, ''].join('\n');

test('R1: adds rows under new ids', (t) => {
  const { hours, write } = sheetOf(t, [['2026-03-01', 60, 'site']]);
  write('in.csv', csv('2026-03-02,90,shop,Cart'));
  assert.equal(hours('import', 'in.csv'), 'Imported 1, skipped 0');
  assert.equal(hours('list', 'shop'), '#2 2026-03-02 1h30m shop Cart');
});

test('R1: keeps the commas, quotes, spaces and line breaks of a note', (t) => {
  const { hours, write } = sheetOf(t);
  const text = csv('2026-03-02,5,site, padded ', '2026-03-03,5,site,"Say ""hi"",\n\nthen go"');
  write('in.csv', text);
  hours('import', 'in.csv');
  assert.equal(`${hours('export')}\n`, text);
});

test('R2: reads the file of a spreadsheet', (t) => {
  const { hours, write } = sheetOf(t);
  write('in.csv', '\uFEFFproject,note,minutes,date\r\nsite,Menu,45,2026-03-02\r\n\r\n\r\n');
  hours('import', 'in.csv');
  assert.equal(hours('list'), '#1 2026-03-02 0h45m site Menu');
});

test('R3: skips only what was there before', (t) => {
  const { hours, write } = sheetOf(t, [['2026-03-02', 30, 'site', 'Call']]);
  write(
    'in.csv',
    csv('2026-03-02,30,site,Call', '2026-03-02,30,site,Mail', '2026-03-02,30,site,Mail'),
  );
  assert.equal(hours('import', 'in.csv'), 'Imported 2, skipped 1');
});

test('R4: adds nothing from a file with a bad row, and names the row', (t) => {
  const { hours, refused, write } = sheetOf(t);
  for (const bad of ['2026-02-30,5,site,', '2026-03-02,1.5,site,', '2026-03-02,5,My Site,']) {
    write('in.csv', csv('2026-03-02,5,site,"Two\nlines"', bad));
    refused(/Row 3\b/, 'import', 'in.csv');
  }
  assert.equal(hours('list'), '');
});
