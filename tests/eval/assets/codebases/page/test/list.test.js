import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addItem, removeItem, stillToBuy, toggleItem } from '../public/list.js';
import { readLines } from '../public/paste.js';

const shown = (items) => items.map(({ name, quantity }) => `${quantity} x ${name}`);
const list = addItem(addItem([], ' Milk ', 2), 'Bread', 1);

test('adds items at the end, but not a blank one', () => {
  assert.deepEqual(shown(addItem(list, '  ', 1)), ['2 x Milk', '1 x Bread']);
});

test('ticks off and removes an item', () => {
  assert.deepEqual(shown(stillToBuy(toggleItem(list, list[0].id))), ['1 x Bread']);
  assert.deepEqual(shown(removeItem(list, list[1].id)), ['2 x Milk']);
});

test('reads a pasted list', () => {
  assert.deepEqual(shown(readLines('- Eggs\n\n3 x Pears\r\n')), ['1 x Eggs', '3 x Pears']);
});
