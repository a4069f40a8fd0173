import { expect, it } from 'vitest';
import { Silences } from './silences.ts';

function beats(silences, voices, { from, to }) {
  for (let now = from; now <= to; now += 3000)
    for (const voice of voices) silences.hear(voice, now);
}

it('counts a silence while others are heard, and forgets it at the next word', () => {
  const silences = new Silences();
  beats(silences, ['a', 'b'], { from: 0, to: 30_000 });
  beats(silences, ['a'], { from: 33_000, to: 90_000 });
  expect(silences.longerThan(60_000)).toEqual([]);
  silences.hear('a', 93_000);
  expect(silences.longerThan(60_000)).toEqual(['b']);
  silences.hear('b', 94_000);
  expect(silences.longerThan(60_000)).toEqual([]);
});

it('loses nobody to an hour in which nobody could be heard', () => {
  const silences = new Silences();
  beats(silences, ['a', 'b'], { from: 0, to: 30_000 });
  silences.hear('a', 3_600_000);
  expect(silences.longerThan(12_000)).toEqual([]);
});
