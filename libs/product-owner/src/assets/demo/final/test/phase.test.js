import assert from 'node:assert/strict';
import { test } from 'node:test';
import { phaseAt } from '../src/phase.js';

test('is new at the solar eclipse of April 2024', () => {
  const { name, lit } = phaseAt(new Date('2024-04-08T18:00Z'));
  assert.equal(name, 'New moon');
  assert.ok(lit < 0.01);
});

test('is full at the lunar eclipse of March 2025', () => {
  assert.equal(phaseAt(new Date('2025-03-14T07:00Z')).name, 'Full moon');
});

test('counts the days to the next full moon', () => {
  assert.equal(Math.round(phaseAt(new Date('2025-03-04T07:00Z')).daysToFull), 10);
});
