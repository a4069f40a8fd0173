export interface Section {
  /** 0 for what comes before the first heading. */
  level: number;
  heading: string;
  /** Up to the next heading, of any level. */
  lines: string[];
}

const withoutComments = (text: string) =>
  text.replace(/<!--[^]*?(?:-->|$)|(`+)[^`\n]*\1/g, (found) => (found[0] === '`' ? found : ''));

/** Splits Markdown at its headings, but not at those in fenced code. */
export function outline(markdown: string): Section[] {
  let current: Section = { level: 0, heading: '', lines: [] };
  const sections = [current];
  const open = (level: number, heading: string) =>
    sections.push((current = { level, heading: heading.trim(), lines: [] }));
  let fence: string | undefined;

  for (const line of withoutComments(markdown).split('\n')) {
    const mark = /^ {0,3}(```+|~~~+)/.exec(line)?.[1];
    const [, hashes, heading = ''] = /^ {0,3}(#{1,6})\s(.*)/.exec(line) ?? [];
    const { lines } = current;
    const underlines =
      /^(===+|---+)\s*$/.test(line) && /^[^\s*-]/.test(lines.at(-1) ?? '') && !lines.at(-2)?.trim();

    if (fence !== undefined || mark !== undefined) {
      fence = fence === undefined ? mark : mark?.startsWith(fence) ? undefined : fence;
      lines.push(line);
    } else if (hashes) open(hashes.length, heading.trimEnd().replace(/\s#+$/, ''));
    else if (underlines) open(line.startsWith('=') ? 1 : 2, lines.pop() ?? '');
    else lines.push(line);
  }
  return sections;
}
