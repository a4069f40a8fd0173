/** The evening of a day such as 1969-07-20, or now. */
export function readNight(day, now = new Date()) {
  if (day === undefined) return now;
  return new Date(`${day}T21:00:00Z`);
}
