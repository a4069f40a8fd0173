import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Watchdog } from './watchdog.ts';

const MINUTE = 60_000;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

it('takes each sign of life against a stall, and none against the time limit', () => {
  const watchdog = new Watchdog({ timeoutMinutes: 60, stallMinutes: 20 });
  for (let minute = 0; minute < 57; minute += 19) {
    watchdog.noteLife();
    vi.advanceTimersByTime(19 * MINUTE);
  }
  expect(watchdog.verdict).toBeUndefined();
  watchdog.noteLife();
  vi.advanceTimersByTime(3 * MINUTE);
  expect(watchdog.verdict).toBe('ran past its time limit of 60 minutes');
  expect(watchdog.signal.aborted).toBe(true);
});

it.each([
  [30, 50, 'stalled'],
  [600, 60, 'time limit'],
])('takes %i silent minutes of a slow command for no stall', (busyFor, endsAt, verdict) => {
  const watchdog = new Watchdog({ timeoutMinutes: 60, stallMinutes: 20 });
  const until = Date.now() + busyFor * MINUTE;
  watchdog.excuseSilence(() => Date.now() <= until);
  vi.advanceTimersByTime((endsAt - 1) * MINUTE);
  expect(watchdog.verdict).toBeUndefined();
  vi.advanceTimersByTime(MINUTE);
  expect(watchdog.verdict).toContain(verdict);
});

it('does not count a night in which the clock moves and nothing runs', () => {
  const watchdog = new Watchdog({ timeoutMinutes: 60, stallMinutes: 20 });
  vi.setSystemTime(Date.now() + 600 * MINUTE);
  vi.advanceTimersByTime(19 * MINUTE);
  expect(watchdog.verdict).toBeUndefined();
  vi.advanceTimersByTime(MINUTE);
  expect(watchdog.verdict).toBe('stalled, with no sign of life for 20 minutes');
});

it('does not count a freeze of its process, on real timers', async () => {
  vi.useRealTimers();
  const watchdog = new Watchdog({ timeoutMinutes: 0.002 });
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0.005 * MINUTE);
  // Timers fire in the order that they are due, so the watchdog's overdue one comes first.
  await new Promise((resolve) => setTimeout(resolve));
  expect(watchdog.verdict).toBeUndefined();
  await expect.poll(() => watchdog.verdict).toContain('time limit');
});

it('does not count the time that an agent waits for a person', () => {
  let waiting = true;
  const limits = { timeoutMinutes: 60, stallMinutes: 20, waitsForPerson: () => waiting };
  const watchdog = new Watchdog(limits);
  vi.advanceTimersByTime(600 * MINUTE);
  expect(watchdog.verdict).toBeUndefined();
  waiting = false;
  vi.advanceTimersByTime(20 * MINUTE);
  expect(watchdog.verdict).toContain('stalled');
});
