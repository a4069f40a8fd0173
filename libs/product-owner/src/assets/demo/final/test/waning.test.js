import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

test('the command draws a waning moon lit from the left', () => {
  const printed = execFileSync(process.execPath, ['moon.js', '2025-03-22'], { encoding: 'utf8' });
  assert.match(printed, /^ +█+░+$/m);
  assert.doesNotMatch(printed, /░█/);
});
