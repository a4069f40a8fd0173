import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readNight } from '../src/night.js';

test('takes tonight when no day is given', () => {
  const now = new Date();
  assert.equal(readNight(undefined, now), now);
});

test('takes the evening of a given day', () => {
  assert.equal(readNight('1969-07-20').toISOString(), '1969-07-20T21:00:00.000Z');
});

test('refuses a day that does not exist', () => {
  assert.throws(() => readNight('2025-02-30'), /is not a date/);
  assert.throws(() => readNight('tomorrow'), /is not a date/);
});
