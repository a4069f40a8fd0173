import type { KnownBlock, RichTextBlock, RichTextElement } from '@slack/web-api';
import type { Button } from '../channel.ts';
import { type Span, textOf } from '../text/spans.ts';
import { WEB_ADDRESS } from '../text/web-address.ts';

function inline({ text, style }: Span): RichTextElement[] {
  if (style) return [{ type: 'text', text, style: { [style]: true } }];
  return text
    .split(WEB_ADDRESS)
    .flatMap((part, n): RichTextElement[] =>
      n % 2 ? [{ type: 'link', url: part }] : part ? [{ type: 'text', text: part }] : [],
    );
}

/** Rich text, whose text is never parsed: mrkdwn has no way to escape `*` or `_`. */
function richText(spans: Span[]): RichTextBlock {
  const elements: RichTextBlock['elements'] = [];
  for (const span of spans) {
    const last = elements.at(-1);
    if (span.style === 'block') {
      const code = [{ type: 'text', text: span.text } as const];
      elements.push({ type: 'rich_text_preformatted', elements: code });
    } else if (last?.type === 'rich_text_section') last.elements.push(...inline(span));
    else elements.push({ type: 'rich_text_section', elements: inline(span) });
  }
  return { type: 'rich_text', elements };
}

/** For notifications. Unescaped, `<!channel>` here would ring everyone. */
export const fallback = (spans: Span[]) =>
  textOf(spans).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export function content(spans: Span[], buttons: Button[] = []) {
  const elements = buttons.map(({ label, value }) => ({
    type: 'button' as const,
    text: { type: 'plain_text' as const, text: label, emoji: false },
    action_id: value,
    value,
  }));
  const blocks: KnownBlock[] = [richText(spans)];
  if (elements.length > 0) blocks.push({ type: 'actions', elements });
  return { blocks, text: fallback(spans), parse: 'none' as const, link_names: false };
}
