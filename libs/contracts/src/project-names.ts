// The name of a project whose owner gave it none.
import { slug } from './names.ts';

const MAX_WORDS = 4;
const MAX_LENGTH = 32;

/** English words that say nothing of what an idea is about. */
const FILLER = new Set(
  `a an the and or but of to in on at by for from with as into so that this these those which is are
  be it its i we you my our your their please can could should would want like need`.split(/\s+/),
);

const fits = (words: string[]) =>
  words.length <= MAX_WORDS && [...words.join('-')].length <= MAX_LENGTH;

/** A few whole words of the idea's first sentence, in a form that can be typed without quotes. */
export function nameFor(idea: string): string {
  const [firstLine = ''] = /[\p{L}\p{N}].{0,500}/u.exec(idea) ?? [];
  const [sentence = ''] = firstLine.split(/(?<=\S{4})[.!?]\s/);
  const all = slug(sentence.replace(/['’]/g, ''), Infinity).split('-');
  if (fits(all)) return all.join('-');
  const telling = all.filter((word) => !FILLER.has(word));
  const words = (telling.length > 0 ? telling : all).slice(0, MAX_WORDS);
  while (words.length > 1 && !fits(words)) words.pop();
  // One word can be too long, as in a script that has no spaces.
  return slug(words.join('-'), MAX_LENGTH);
}

/** `name`, or else the first of `name-2`, `name-3` and so on that is free. Case tells no names apart. */
export function unusedName(name: string, taken: string[]): string {
  const used = new Set(taken.map((each) => each.normalize().toLowerCase()));
  let free = name;
  for (let n = 2; used.has(free.normalize()); n++) free = `${name}-${n}`;
  return free;
}
