export const later = (time: string, ms: number) => new Date(Date.parse(time) + ms).toISOString();

export const isPast = (time: string, now: string) => Date.parse(time) <= Date.parse(now);

const QUARTER_HOUR_MS = 15 * 60_000;

/** The next midnight there. Stepping copes with summer time, and every zone's offset is in quarter hours. */
export function endOfDay(now: string, timeZone: string): string {
  const date = new Intl.DateTimeFormat('en', { timeZone });
  let time = Math.floor(Date.parse(now) / QUARTER_HOUR_MS) * QUARTER_HOUR_MS;
  const today = date.format(time);
  while (date.format(time) === today) time += QUARTER_HOUR_MS;
  return new Date(time).toISOString();
}
