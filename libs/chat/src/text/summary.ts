import { cut } from './split.ts';

const OPENING = 700;

/**
 * A document's title and opening, and what it says that approving will do: that must be seen by
 * someone who presses the button without opening the file.
 */
export function summaryOf(document: string): string {
  const [opening = '', ...sections] = document.split(/^(?=## )/m);
  const consequences = sections.findLast((section) => section.startsWith('## If you approve'));
  const contents = sections
    .filter((section) => section !== consequences)
    .map((section) => {
      const [heading = ''] = section.slice(3).split('\n');
      const items = section.match(/^- /gm)?.length;
      return items ? `${heading} (${items})` : heading;
    });
  const attached = cut(contents.join(', '), OPENING / 2);
  // A title alone says too little, so the first sections stand in for an opening.
  const lead = opening.trim().includes('\n') ? opening : document.replace(consequences ?? '', '');
  return [
    cut(lead.trim(), OPENING),
    `_The whole document is attached${attached && `: ${attached}`}._`,
    consequences?.trim(),
  ]
    .filter(Boolean)
    .join('\n\n');
}
