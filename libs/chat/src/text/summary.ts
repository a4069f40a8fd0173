import { abridge } from '@bloom/domain';

const OPENING = 500;
const LINE = 240;
/** About two screens of a phone. */
const OUTLINE = 1400;
const MOST_ITEMS = 12;

/** A section's heading and its first items or, where it has no list, its first words. */
function outlineOf(section: string, most: number): string {
  const [heading = '', ...lines] = section.split('\n').filter((line) => line.trim());
  const items = lines.filter((line) => line.startsWith('- '));
  const shown = (items.length > 0 ? items : lines.slice(0, 1)).slice(0, most);
  const left = items.length > most ? [`- _and ${items.length - most} more_`] : [];
  return [heading, ...shown, ...left].map((line) => abridge(line, LINE)).join('\n');
}

function outline(sections: string[]): string {
  for (let most = MOST_ITEMS; ; most--) {
    const text = sections.map((section) => outlineOf(section, most)).join('\n\n');
    if (text.length <= OUTLINE || most === 1) return abridge(text, OUTLINE);
  }
}

/**
 * A document's opening and outline, and all that it says approving will do: that must be seen by
 * someone who presses the button without opening the file.
 */
export function summaryOf(document: string): string {
  const [opening = '', ...sections] = document.split(/^(?=## )/m);
  const consequences = sections.findLast((section) => section.startsWith('## If you approve'));
  const outlined = outline(sections.filter((section) => section !== consequences));
  return [
    abridge(opening.trim(), OPENING + OUTLINE - outlined.length),
    outlined,
    consequences?.trim(),
    '_This is a summary. The whole document is attached._',
  ]
    .filter(Boolean)
    .join('\n\n');
}
