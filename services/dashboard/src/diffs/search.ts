/** Where `sought` is in a line, whatever the case. It is text, and never a pattern. */
export function placesOf(sought: string, text: string): [from: number, to: number][] {
  if (sought === '') return [];
  const pattern = new RegExp(sought.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'gi');
  return [...text.matchAll(pattern)].map(({ index, 0: found }) => [index, index + found.length]);
}
