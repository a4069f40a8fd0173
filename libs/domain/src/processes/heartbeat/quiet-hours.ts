const minutesOf = (time: string) =>
  time.split(':').reduce((minutes, part) => minutes * 60 + Number(part), 0);

/** `hours` is as `22:00-07:00`, on the owner's clock. Its start is in it, and its end is not. */
export function isQuiet(hours: string | undefined, now: string, timeZone: string): boolean {
  if (!hours) return false;
  const [from = 0, to = 0] = hours.split('-').map(minutesOf);
  const clock = { timeZone, hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
  const time = minutesOf(new Date(now).toLocaleTimeString('en-GB', clock));
  return from <= to ? from <= time && time < to : time >= from || time < to;
}
