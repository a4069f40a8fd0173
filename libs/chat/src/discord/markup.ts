import type { Span } from '../text/spans.ts';
import { WEB_ADDRESS } from '../text/web-address.ts';

const ZERO_WIDTH = '\u200b';

/** A backslash would become part of an address. In angle brackets, one gets no preview. */
const escaped = (text: string) =>
  text
    .split(WEB_ADDRESS)
    .map((part, n) =>
      n % 2 ? `<${part}>` : part.replace(/[\\*_~`|<>[\]]|^[#-]|(?<= )#/gm, '\\$&'),
    )
    .join('');

function marked({ text, style }: Span): string {
  if (style === 'block') return `\`\`\`\n${text.replace(/`(?=`)/g, `\`${ZERO_WIDTH}`)}\n\`\`\``;
  if (style === 'code' && !text.includes('`')) return `\`${text}\``;
  const words = text.trim();
  if (!style || style === 'code' || !words) return escaped(text);
  // Marks count only where they touch their words.
  const mark = style === 'bold' ? '**' : '*';
  return text.replace(words, () => `${mark}${escaped(words)}${mark}`);
}

/** Discord's Markdown, in which only Bloom's own marks have any meaning. */
export const markup = (spans: Span[]) =>
  spans
    .map(marked)
    .reduce(
      (all, next) => all + (all.endsWith('*') && next.startsWith('*') ? ZERO_WIDTH : '') + next,
      '',
    );
