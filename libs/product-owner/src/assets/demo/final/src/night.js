/** The evening of a day such as 1969-07-20, or now. */
export function readNight(day, now = new Date()) {
  if (day === undefined) return now;
  const night = new Date(`${day}T21:00:00Z`);
  // Date turns 30 February into a day in March, so see that it comes back the same.
  if (night.toJSON()?.slice(0, 10) !== day) {
    throw new Error(`${day} is not a date. Write one like 1969-07-20.`);
  }
  return night;
}
