import { type Span, spansOf } from '@bloom/chat';
import { indent } from './text.ts';

function shown({ text, style }: Span): string {
  if (style === 'block') return indent(text, '    ');
  return style === 'code' ? `\`${text}\`` : text;
}

/** Markdown as plain text. Code keeps its backticks, as in the CLI's own messages. */
export const withoutMarkup = (markdown: string) => spansOf(markdown).map(shown).join('');
