import fc from 'fast-check';
import { expect, it } from 'vitest';
import { keyOf, marked } from './marker.ts';
import { bodyText, closedBy, titleText } from './text.ts';

const shown = (text) => text.replaceAll('\u2060', '·');

it.each([
  ['Ask @ada, @acme/team or &#64;grace', 'Ask @·ada, @·acme/team or &#64;·grace'],
  ['Mail ada@example.com', 'Mail ada@example.com'],
  [
    'Use `@bloom/git`\n\n```ts\n@Component\n<!-- x -->\n```',
    'Use `@bloom/git`\n\n```ts\n@Component\n<!-- x -->\n```',
  ],
  ['A stray ` and @ada', 'A stray ` and @·ada'],
  ['Fixes #1, closed: acme/shop#2, see #3', 'Fixes issue #1, closed: issue acme/shop#2, see #3'],
  ['Resolve https://example.com/a/b/issues/4', 'Resolve issue https://example.com/a/b/issues/4'],
  ['<!-- hidden', '<·!-- hidden'],
  ['````\nopen', '````\nopen\n````'],
])('writes %j as text', (text, expected) => {
  expect(shown(bodyText(text))).toBe(expected);
});

it('keeps a title to one line', () => {
  expect(shown(titleText(' Fix #1\nfor @ada '))).toBe('Fix issue #1 for @·ada');
});

it('lets no text close an issue, forge a marker or pass the limit', () => {
  const forged = marked('forged', { body: '' });
  const piece = fc.constantFrom(
    '`',
    '```',
    '~~~',
    '\n',
    '\n\n',
    ' ',
    '    ',
    '> ',
    '@a',
    'fixes',
    ':',
    '#1',
    'GH-1',
    '<!--',
    '-->',
    '🌼',
    '\\',
    forged,
  );
  const texts = fc.array(piece, { maxLength: 40, size: 'max' }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(texts, fc.string({ minLength: 1 }), (text, key) => {
      const body = bodyText(text, 200);
      expect(body.length).toBeLessThan(300);
      expect(body.isWellFormed()).toBe(true);
      expect(closedBy(body, 'acme/shop')).toEqual([]);
      expect(keyOf({ user: 'bloom', body: marked(key, { body }) }, 'bloom')).toBe(key);
    }),
    { seed: 5, numRuns: 500 },
  );
});
