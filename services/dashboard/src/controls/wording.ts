const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const relative = new Intl.RelativeTimeFormat('en');
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

export const money = (usd: number) => (usd > 0 && usd < 0.005 ? '<$0.01' : dollars.format(usd));
export const amount = (number: number) => compact.format(number);
export const count = (number: number, noun: string) =>
  `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
export const clockTime = (time: string | number) => clock.format(new Date(time));
export const dateTime = (time: string | number) => calendar.format(new Date(time));

/** A time of day alone would be taken for today's. */
export function timeOrDay(time: string): string {
  const then = day.format(new Date(time));
  return then === day.format(new Date()) ? clockTime(time) : then;
}

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export function fromNow(time: string, now: number): string {
  const ms = Date.parse(time) - now;
  const unit = UNITS.find(([, length]) => Math.abs(ms) >= length);
  if (unit) return relative.format(Math.trunc(ms / unit[1]), unit[0]);
  return ms > 5000 ? 'in a moment' : 'just now';
}

/** For what is still to come, even if it is late. */
export const dueIn = (time: string, now: number) =>
  Date.parse(time) - now > 5000 ? fromNow(time, now) : 'due now';

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** `prd_approval` and `PrdApproved` as a person would write them. */
export function inWords(name: string): string {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_-]/g, ' ')
    .toLowerCase()
    .replace(/\b(prd|qa)\b/g, (letters) => letters.toUpperCase())
    .replace(/git ?hub/g, 'GitHub');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** For searching: every word of `query` is in `text`, whatever the case and the accents. */
export function matches(text: string, query: string): boolean {
  const plain = (words: string) => words.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const haystack = plain(text);
  return plain(query)
    .split(/\s+/)
    .every((word) => haystack.includes(word));
}
