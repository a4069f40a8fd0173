import type { Prd } from '@bloom/contracts';

/** A line that the owner numbered as a requirement, as in `- **FR-012**: The system must …`. */
const NUMBERED =
  /^[\s>#*+|_-]*(?:\[.\] )?[*_]*((?:N?FR|REQ|R)[- ]?\d+(?:\.\d+)*)\b[*_]*[\s:.)|*_–—-]+(.+)$/gm;

/** Without the markup, spacing and case that copying may fairly change. */
const wordsOf = (text: string) =>
  ` ${(
    text
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  ).join(' ')} `;

export const numberedIn = (document: string) =>
  [...document.matchAll(NUMBERED)].map(([, label = '', text = '']) => ({
    label,
    text: text.trim(),
  }));

/** Where a first draft has reworded the owner's requirements, or left one out, without saying so. */
export function departuresFrom(document: string, { requirements, assumptions }: Prd): string[] {
  const written = wordsOf(document);
  const drafted = requirements.map(({ text }) => wordsOf(text)).join('');
  const explained = assumptions.map(wordsOf).join('');
  const isExplained = (id: string) => explained.includes(wordsOf(id));
  const reworded = requirements.filter(
    ({ id, text }) => !written.includes(wordsOf(text).trim()) && !isExplained(id),
  );
  const dropped = numberedIn(document).filter(({ label, text }) => {
    // In a table, the cells after the first are priorities and the like.
    const words = wordsOf(text.split('|')[0] ?? '').trim();
    return !drafted.includes(words) && !isExplained(label);
  });
  return [
    ...reworded.map(
      ({ id }) =>
        `${id} is not in the document's words. Copy them exactly, or name ${id} under assumptions and say why it is yours.`,
    ),
    ...dropped.map(
      ({ label }) =>
        `The document's ${label} is missing. Copy it as a requirement, or name ${label} under assumptions and say why it is left out.`,
    ),
  ];
}
