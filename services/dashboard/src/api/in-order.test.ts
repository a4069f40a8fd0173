import { expect, it, vi } from 'vitest';
import { inOrder } from './in-order.ts';

function keyboard() {
  const [sent, calls, report] = [[], [], vi.fn()];
  const send = (text) =>
    new Promise((resolve, reject) => {
      sent.push(text);
      calls.push({ resolve, reject });
    });
  const join = (a, b) => ((a + b).length <= 3 ? a + b : undefined);
  return { type: inOrder(send, join, report), sent, calls, report };
}

it('sends one at a time, and joins what waits', async () => {
  const { type, sent, calls } = keyboard();
  for (const key of 'abcde') type(key);
  expect(sent).toEqual(['a']);
  calls[0].resolve();
  await expect.poll(() => sent).toEqual(['a', 'bcd']);
  calls[1].resolve();
  await expect.poll(() => sent).toEqual(['a', 'bcd', 'e']);
});

it('drops what waited behind a failure, says so, and goes on', async () => {
  const { type, sent, calls, report } = keyboard();
  for (const key of 'ab') type(key);
  calls[0].reject(new Error('away'));
  await expect.poll(() => report.mock.lastCall).toEqual([new Error('away')]);
  type('c');
  calls[1].resolve();
  await expect.poll(() => report.mock.lastCall).toEqual([null]);
  expect(sent).toEqual(['a', 'c']);
});
