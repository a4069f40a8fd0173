import { token } from '@bloom/contracts';

/**
 * Marks outside text as data. The tag holds a hash of the text, so the text cannot close its own
 * block and needs no escaping, and the same text always gives the same prompt. Anything but a
 * string is shown as JSON. Where there is nothing to show, there is no block.
 */
export function fence(name: string, content: unknown): string {
  if (content === null || (Array.isArray(content) && content.length === 0)) return '';
  const text = typeof content === 'string' ? content : JSON.stringify(content, null, 1);
  if (text.trim() === '') return '';
  const tag = `${name}-${token(text, 12)}`;
  return `<${tag}>\n${text}\n</${tag}>`;
}
