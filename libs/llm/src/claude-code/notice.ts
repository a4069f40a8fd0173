import { spendingLimitReset } from '../limit.ts';

const NOTICE =
  /^(You['’]ve (hit|reached) your [^.\n]{0,40}(limit|budget)|You['’]re out of (extra )?usage|Your org is out of usage|Your (seat type|usage allocation|group's usage limit) |(Claude (AI )?usage|\d+-hour|(Opus )?weekly|Session) limit reached)/i;
/** An agent's summary may begin like a notice, but goes on for longer. */
const LONGEST_NOTICE = 300;
const MINUTE = 60_000;
const MINUTES_A_DAY = 24 * 60;

export function isLimitNotice(text: string): boolean {
  return text.length <= LONGEST_NOTICE && NOTICE.test(text.trim());
}

/**
 * Reads `…|1767225600`, `resets 3:30pm (Europe/Paris)` and Codex's `Try again at 3:30 PM`. A reset
 * that is days away is taken as the next such hour: work then meets the limit again, at no cost.
 */
export function resetInNotice(text: string, now: number): number | undefined {
  const [, seconds] = /\|(\d{10})\b/.exec(text) ?? [];
  if (seconds) return Number(seconds) * 1000;

  const clock =
    /(?:resets?|try again at)\b.*?\b(\d{1,2})(?::(\d\d))? ?([ap])m(?: \(([^)]+)\))?/i.exec(text);
  if (!clock) return spendingLimitReset(text);
  const [, hour, minute = 0, half, timeZone] = clock;
  const then = ((Number(hour) % 12) + (half?.toLowerCase() === 'p' ? 12 : 0)) * 60 + Number(minute);
  const wait = (then - minuteOfDay(now, timeZone) + MINUTES_A_DAY) % MINUTES_A_DAY;
  // A time that has only just gone by is a clock's error, not tomorrow.
  return wait > MINUTES_A_DAY - 10 ? undefined : now - (now % MINUTE) + wait * MINUTE;
}

/** NaN for a zone that is not known. */
function minuteOfDay(time: number, timeZone: string | undefined): number {
  try {
    const clock = new Date(time).toLocaleTimeString('en-GB', { timeZone, hourCycle: 'h23' });
    return Number(clock.slice(0, 2)) * 60 + Number(clock.slice(3, 5));
  } catch {
    return NaN;
  }
}
