import { codeBlock, paragraphs } from '@bloom/domain';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { z } from 'zod';

/** Text to be shown exactly as it stands, in one style. Channels never see Markdown. */
export const Span = z.object({
  text: z.string(),
  style: z.enum(['bold', 'italic', 'code', 'block']).optional(),
});
export type Span = z.infer<typeof Span>;

type Node = ReturnType<typeof fromMarkdown>['children'][number];

/** Deeper nesting is shown as it was typed. */
const MAX_DEPTH = 16;

export const textOf = (spans: Span[]) => spans.map(({ text }) => text).join('');

/** Markdown that reads as exactly this text. */
export const literal = (text: string) =>
  text
    .replace(/[!-/:-@[-`{-~]/g, '\\$&')
    .replace(/^[ \t](?=[ \t]*\S)/gm, (space) => `&#${space.charCodeAt(0)};`);

/** For `split`, which then gives words, a fence and its code by turns. */
const FENCED = /(?:^|\r?\n)(`{3,})[^`\n]*\n([^]*?)\r?\n\1`*[ \t]*(?=\r?\n|$)/;

/** A person's words as Markdown: all is literal, but what they fenced is a block of code. */
export const asTyped = (words: string) =>
  paragraphs(
    ...words
      .split(FENCED)
      .map((part, n) => (n % 3 === 0 ? literal(part.trim()) : n % 3 === 2 && codeBlock(part))),
  );

function joinAlike(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.filter(({ text }) => text !== '')) {
    const last = joined.at(-1);
    if (last && last.style === span.style) last.text += span.text;
    else joined.push({ ...span });
  }
  return joined;
}

/** A link shows its address, so that none is hidden. HTML stays as it was typed. */
export function spansOf(markdown: string): Span[] {
  function read(node: Node, depth: number, indent: string, style?: Span['style']): Span[] {
    const all = (nodes: Node[], between = '', inner = style, margin = indent) =>
      nodes.flatMap((child, n) => [
        { text: n > 0 ? between : '' },
        ...read(child, depth + 1, margin, inner),
      ]);
    const typed = () => [
      { text: markdown.slice(node.position?.start.offset, node.position?.end.offset), style },
    ];
    if (depth > MAX_DEPTH) return typed();

    switch (node.type) {
      case 'text':
        return [{ text: node.value, style }];
      case 'inlineCode':
        return [{ text: node.value, style: 'code' }];
      case 'code':
        return [{ text: node.value, style: 'block' }];
      case 'break':
        return [{ text: '\n' }];
      case 'paragraph':
        return all(node.children);
      case 'heading':
      case 'strong':
        return all(node.children, '', 'bold');
      case 'emphasis':
        return all(node.children, '', 'italic');
      case 'blockquote':
        return [{ text: '│ ' }, ...all(node.children, '\n│ ')];
      case 'link': {
        const label = all(node.children);
        return textOf(label) === node.url ? label : [...label, { text: ` (${node.url})` }];
      }
      case 'list':
        return node.children.flatMap((item, n) => {
          const mark = node.ordered ? `${(node.start ?? 1) + n}.` : '•';
          const inner = `${indent}    `;
          const lead = n > 0 ? `\n${indent}` : '';
          return [{ text: `${lead}${mark} ` }, ...all(item.children, `\n${inner}`, style, inner)];
        });
      default:
        return typed();
    }
  }

  const blocks = fromMarkdown(markdown).children;
  return joinAlike(
    blocks.flatMap((block, n) => [{ text: n > 0 ? '\n\n' : '' }, ...read(block, 0, '')]),
  );
}
