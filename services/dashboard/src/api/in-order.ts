/**
 * Gives a function that sends items one at a time, since requests overtake one another. Those that
 * wait are joined where `join` can, and dropped if a send fails: half a command must not be typed.
 */
export function inOrder<T>(
  send: (item: T) => Promise<unknown>,
  join: (first: T, second: T) => T | undefined,
  report: (error: Error | null) => void,
): (item: T) => void {
  const waiting: T[] = [];
  let sending = false;

  async function drain() {
    sending = true;
    try {
      for (let item = waiting.shift(); item !== undefined; item = waiting.shift()) await send(item);
      report(null);
    } catch (error) {
      waiting.length = 0;
      report(error as Error);
    }
    sending = false;
  }

  return (item) => {
    const last = waiting.at(-1);
    const joined = last === undefined ? undefined : join(last, item);
    if (joined === undefined) waiting.push(item);
    else waiting[waiting.length - 1] = joined;
    if (!sending) void drain();
  };
}
