import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

const moon = (day) => spawnSync(process.execPath, ['moon.js', day], { encoding: 'utf8' });

test('draws the moon and names its phase', () => {
  assert.match(moon('2025-03-14').stdout, /█[^]*Full moon, \d+% lit/);
});

test('explains a bad date and exits with 2', () => {
  const { status, stderr } = moon('2025-02-30');
  assert.equal(status, 2);
  assert.match(stderr, /is not a date/);
});
