import { expect, it, onTestFinished, vi } from 'vitest';
import { withRetries } from './retries.ts';

it('starts its backoff anew after a connection that lasted', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const counted = [];
  const trying = {
    logger: { warn: ({ failures }) => counted.push(failures) },
    signal: new AbortController().signal,
    doing: 'listen',
    troubleOf: () => undefined,
  };
  await withRetries(trying, async () => {
    if (counted.length === 2) return;
    vi.setSystemTime(Date.now() + 3600_000);
    throw new Error('The socket closed');
  });
  expect(counted).toEqual([1, 1]);
});
