const DAY = 86_400_000;
const LUNAR_MONTH = 29.530588853;
const A_NEW_MOON = Date.UTC(2000, 0, 6, 18, 14);

const NAMES = [
  'New moon',
  'Waxing crescent',
  'First quarter',
  'Waxing gibbous',
  'Full moon',
  'Waning gibbous',
  'Last quarter',
  'Waning crescent',
];

const fraction = (number) => number - Math.floor(number);

/** `cycle` runs from 0 at new moon, through 0.5 at full, to 1. */
export function phaseAt(date) {
  const cycle = fraction((date - A_NEW_MOON) / DAY / LUNAR_MONTH);
  return {
    cycle,
    name: NAMES[Math.round(cycle * NAMES.length) % NAMES.length],
    lit: (1 - Math.cos(2 * Math.PI * cycle)) / 2,
    daysToFull: fraction(0.5 - cycle) * LUNAR_MONTH,
  };
}
