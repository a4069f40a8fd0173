import assert from 'node:assert/strict';
import { test } from 'node:test';
import { draw } from '../src/picture.js';

const middleRow = (cycle) => draw(cycle).split('\n')[6].trim();

test('is dark when new and bright when full', () => {
  assert.doesNotMatch(draw(0), /█/);
  assert.doesNotMatch(draw(0.5), /░/);
});

test('waxes on the right and wanes on the left', () => {
  assert.match(middleRow(0.25), /^░{13}█{13}$/);
  assert.match(middleRow(0.75), /^█{13}░{13}$/);
});
