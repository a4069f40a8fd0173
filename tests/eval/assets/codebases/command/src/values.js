/** A mistake of the user's, shown without a stack. */
export class Refusal extends Error {}

/** `1h30m`, `2h` or `45m`, as minutes. */
export function parseDuration(text = '') {
  const [, hours = 0, minutes = 0] = /^(?:(\d+)h)?(?:(\d+)m)?$/.exec(text) ?? [];
  const total = Number(hours) * 60 + Number(minutes);
  if (total === 0) throw new Refusal(`Not a duration: "${text}". Write it as 1h30m.`);
  return total;
}

export const formatDuration = (minutes) =>
  `${Math.floor(minutes / 60)}h${String(minutes % 60).padStart(2, '0')}m`;

export function parseDate(text = '') {
  if (new Date(text).toJSON()?.slice(0, 10) !== text)
    throw new Refusal(`Not a date: "${text}". Write it as 2026-03-02.`);
  return text;
}

export function parseProject(text = '') {
  if (!/^[a-z][a-z0-9-]*$/.test(text))
    throw new Refusal(`Not a project: "${text}". Use small letters, digits and dashes.`);
  return text;
}
