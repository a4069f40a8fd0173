const MOST_NAMES = 50;
const LONGEST_NAME = 100;

const seen = new Set<string>();

/** Any project may name any model or agent, so a process labels the first few, and the rest `other`. */
export function boundedLabel(text: string): string {
  const name = text.slice(0, LONGEST_NAME);
  if (seen.size < MOST_NAMES) seen.add(name);
  return seen.has(name) ? name : 'other';
}
