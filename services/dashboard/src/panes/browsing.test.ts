import { expect, it } from 'vitest';
import { addressOf, joined, keyOf } from './browsing.ts';

it.each([
  [' localhost:3000/cart ', 'http://localhost:3000/cart'],
  ['127.0.0.1:8080', 'http://127.0.0.1:8080'],
  ['[::1]:8080', 'http://[::1]:8080'],
  ['example.test:8443/a', 'https://example.test:8443/a'],
  ['localhost.example.test', 'https://localhost.example.test'],
  ['http://example.test', 'http://example.test'],
  ['file:///notes', 'file:///notes'],
])('reads %s as %s', (typed, address) => {
  expect(addressOf(typed)).toBe(address);
});

it('joins scrolling and typing, and never clicks', () => {
  const [scroll, click] = [
    { action: 'scroll', x: 1, y: 2 },
    { action: 'click', x: 1, y: 2 },
  ];
  const type = (text) => ({ action: 'type', text });
  expect(joined(scroll, scroll)).toEqual({ action: 'scroll', x: 2, y: 4 });
  expect(joined(type('a'), type('b'))).toEqual(type('ab'));
  expect(joined(click, click)).toBeUndefined();
});

it.each([
  [{ key: 'Tab', shiftKey: true }, 'Shift+Tab'],
  [{ key: 'a', metaKey: true }, 'ControlOrMeta+a'],
  [{ key: 'a' }, undefined],
  [{ key: 'v', ctrlKey: true }, undefined],
])('presses %o as %s', (stroke, key) => {
  expect(keyOf(stroke)).toBe(key);
});
