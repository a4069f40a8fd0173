import { setTimeout as delay } from 'node:timers/promises';

/** Waits for a condition, and throws the signal's reason if it aborts first. */
export async function until(
  holds: () => unknown,
  signal: AbortSignal,
  everyMs = 20,
): Promise<void> {
  while (!(await holds())) {
    signal.throwIfAborted();
    await delay(everyMs);
  }
}
