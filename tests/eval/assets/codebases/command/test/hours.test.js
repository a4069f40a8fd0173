import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../bin/hours.js', import.meta.url));

function newSheet(t) {
  const cwd = mkdtempSync(join(tmpdir(), 'hours-'));
  t.after(() => rmSync(cwd, { recursive: true }));
  return (...args) =>
    spawnSync(process.execPath, [BIN, ...args], { cwd, env: {}, encoding: 'utf8' });
}

test('lists, sums and exports what was added', (t) => {
  const hours = newSheet(t);
  assert.equal(hours('add', '2026-03-02', '1h30m', 'site', 'Menu, footer').stdout, 'Added #1\n');
  assert.equal(hours('list').stdout, '#1 2026-03-02 1h30m site Menu, footer\n');
  assert.equal(hours('report', '2026-03').stdout, 'site 1h30m\n');
  assert.match(hours('export').stdout, /^2026-03-02,90,site,"Menu, footer"$/m);
});

test('warns of a project that is over its budget', (t) => {
  const hours = newSheet(t);
  hours('budget', 'site', '1h');
  assert.match(hours('add', '2026-03-02', '75m', 'site').stdout, /site is 0h15m over budget/);
});

test('refuses a day that does not exist', (t) => {
  const { status, stderr } = newSheet(t)('add', '2026-02-30', '1h', 'site');
  assert.equal(status, 1);
  assert.match(stderr, /Not a date/);
});
