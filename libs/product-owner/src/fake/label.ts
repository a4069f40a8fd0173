/** Marks what the fake model says, so that nobody takes it for a model's judgement. */
export const labelled = (text: string) => `[fake model] ${text}`;

/** Anyone's text, in any script, on one short line. */
export function excerpt(text: string, length = 160): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  const kept = [];
  for (const { segment } of new Intl.Segmenter().segment(line)) {
    if (kept.length === length) return `${kept.join('').trimEnd()}…`;
    kept.push(segment);
  }
  return line;
}
