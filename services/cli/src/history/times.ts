import { UsageError } from '../terminal/index.ts';

const UNIT_MS: Record<string, number> = { s: 1e3, m: 6e4, h: 36e5, d: 864e5, w: 6048e5 };
const AGO = /^(\d{1,6}) ?(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?)(?: ago)?$/i;
const DATED = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

/** In the reader's own zone, in a form that `--at` takes back. */
export const localTime = (time: string) => new Date(time).toLocaleString('sv').slice(0, 16);

/** A point in the log as a person types it, in the form that the API takes. */
export function readPoint(typed: string, now = Date.now()): string {
  const text = typed.trim();
  // An event's id is its position, a dot and an index.
  const position = /^(\d{1,9})(?:\.\d+)?$/.exec(text)?.[1];
  if (position) return position;
  const [, count, unit = ''] = AGO.exec(text) ?? [];
  if (count) {
    const then = now - Number(count) * (UNIT_MS[unit.charAt(0).toLowerCase()] ?? 0);
    return new Date(Math.max(0, then)).toISOString();
  }
  const [, day, clock = '00:00', zone = ''] = DATED.exec(text) ?? [];
  const time = new Date(`${day}T${clock}${zone.toUpperCase()}`);
  // JavaScript reads 30 February as 2 March.
  if (day && !Number.isNaN(time.getTime()) && new Date(day).toISOString().startsWith(day)) {
    return time.toISOString();
  }
  throw new UsageError(
    `--at cannot read "${typed}". Give a position from \`bloom events\`, a time such as "2026-03-01 09:30", or "2h ago".`,
  );
}
