import { newItem } from './list.js';

/** One item for each line, such as `Bread`, `2 x Milk` or `- Eggs`. */
export const readLines = (text) =>
  text
    .split('\n')
    .map((line) => /^(?:[-*]\s+)?(?:([1-9]\d*)\s*x\s+)?(.+)$/.exec(line.trim()))
    .filter(Boolean)
    .map(([, quantity = '1', name]) => newItem(name, Number(quantity)));
