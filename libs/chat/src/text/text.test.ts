import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readCommand } from '../commands.ts';
import { markup } from '../discord/markup.ts';
import { readPayload } from '../slack/payloads.ts';
import { asTyped, literal, spansOf, textOf } from './spans.ts';
import { cut, split } from './split.ts';
import { summaryOf } from './summary.ts';

const seeded = { seed: 7, numRuns: 200 };
const piece = fc.constantFrom(
  ...'* ** _ ` ``` > - # [a](b) <b> & \\ 👩‍👩‍👧 é word 月 https://a.test/x_y'.split(' '),
);
const words = fc.array(piece, { minLength: 1, maxLength: 30 }).map((all) => all.join(' '));
const markdown = fc
  .array(fc.oneof(piece, fc.constantFrom(' ', '\n', '\n\n')), { maxLength: 200, size: 'max' })
  .map((all) => all.join(''));
const within = (limit) => (spans) => textOf(spans).length <= limit;

describe('reading Markdown', () => {
  it('gives styles beside the text, and hides no address', () => {
    expect(spansOf('# Plan\n\n- **a** `b`\n  - [docs](https://x.test) <b>')).toEqual([
      { text: 'Plan', style: 'bold' },
      { text: '\n\n• ' },
      { text: 'a', style: 'bold' },
      { text: ' ' },
      { text: 'b', style: 'code' },
      { text: '\n    • docs (https://x.test) <b>' },
    ]);
  });

  it('shows literal text exactly', () => {
    const property = fc.property(words, (text) => {
      expect(spansOf(literal(text))).toEqual([{ text }]);
    });
    fc.assert(property, seeded);
  });

  it('keeps the indentation of literal text', () => {
    const text = 'Try:\n\n    a_b(1)\n\t- c';
    expect(spansOf(literal(text))).toEqual([{ text }]);
  });

  it('shows what a person fenced as code, and the rest as they typed it', () => {
    const review = 'On a.js:3:\n````\n  say(```)\n````\nWhy *this*?\r\n```js\r\nb\r\n```';
    expect(spansOf(asTyped(review))).toEqual([
      { text: 'On a.js:3:\n\n' },
      { text: '  say(```)', style: 'block' },
      { text: '\n\nWhy *this*?\n\n' },
      { text: 'b', style: 'block' },
    ]);
  });

  it('survives deep nesting', () => {
    expect(textOf(spansOf(`${'>'.repeat(2000)} deep`))).toMatch(/deep$/);
  });
});

describe('splitting', () => {
  it('fits every part as Discord counts it, breaks no character, and loses only white space', () => {
    const solid = (spans) => textOf(spans).replace(/\s/g, '');
    const property = fc.property(markdown, (text) => {
      const spans = spansOf(text);
      const parts = split(spans, (part) => markup(part).length <= 60);
      for (const part of parts) {
        expect(markup(part).length).toBeLessThanOrEqual(60);
        expect(textOf(part).replaceAll('👩‍👩‍👧', '')).not.toMatch(/[\ud800-\udfff]/);
      }
      expect(solid(parts.flat())).toBe(solid(spans));
    });
    fc.assert(property, seeded);
  });

  it('prefers a paragraph to a sentence, and a sentence to a word', () => {
    const parts = (text) => split([{ text }], within(24)).map(textOf);
    expect(parts('One two three.\n\nFour. Five six')).toEqual(['One two three.', 'Four. Five six']);
    expect(parts('One two three. Four five six')).toEqual(['One two three.', 'Four five six']);
  });

  it('closes and reopens a block of code', () => {
    const parts = split(spansOf('````\nline one\nline ``` two\n````'), within(12));
    expect(parts.map(markup)).toEqual(['```\nline one\n```', '```\nline `\u200b`\u200b` two\n```']);
  });

  it('cuts between characters', () => {
    expect(cut('ab👩‍👩‍👧cd', 6)).toBe('ab…');
  });
});

describe('a summary', () => {
  it('outlines the document, and keeps what approving does', () => {
    const plan =
      '# Plan\n\nShort.\n\n## Core\n\nGoal.\n\n- a\n  - x\n- b\n\n## Why\n\nOne.\n\nTwo.\n\n## If you approve\n\n- main moves';
    expect(summaryOf(plan)).toBe(
      '# Plan\n\nShort.\n\n## Core\n- a\n- b\n\n## Why\nOne.\n\n## If you approve\n\n- main moves\n\n_This is a summary. The whole document is attached._',
    );
  });

  it('ends where a sentence does, in an opening and in an item', () => {
    const prose = 'The basket stays in view while one shops. '.repeat(90).trim();
    const lines = summaryOf(`# Look\n\n${prose}\n\n## Needs\n\n- ${prose}`).split('\n');
    const kept = lines.filter((line) => line.includes('basket'));
    expect(kept.map((line) => line.slice(-10))).toEqual(['one shops.', 'one shops.']);
  });

  it('closes a block of code that it ends in', () => {
    const spans = spansOf(summaryOf(`# Look\n\n\`\`\`\n${'a line\n'.repeat(900)}\`\`\``));
    expect(spans.at(-1)).toMatchObject({ style: 'italic' });
  });

  it('stays short however long the document is, and counts what it leaves out', () => {
    const section = (n) => `## Part ${n}\n\n${`- ${'word '.repeat(99)}\n`.repeat(50)}`;
    const parts = (length) => Array.from({ length }, (_, n) => section(n)).join('\n');
    expect(summaryOf(`# Plan\n\n${parts(2)}`)).toMatch(/and 48 more[^]*Part 1[^]*and 48 more/);
    const huge = summaryOf(`${'Long. '.repeat(999)}\n${parts(99)}\n## If you approve\n\n- it all`);
    expect(huge.length).toBeLessThan(2000);
    expect(huge).toContain('- it all');
  });
});

it.each([
  [' /New  a shop\nwith a till', { name: 'new', rest: 'a shop\nwith a till' }],
  ['!status', { name: 'status', rest: '' }],
  ['/api/users should be paged', undefined],
  ['!important wins', undefined],
])('reads %j as a command, or as talk', (text, command) => {
  expect(readCommand(text)).toEqual(command);
});

it("undoes Slack's markup, and passes over edits and bots", () => {
  const event = { type: 'message', channel: 'D1', user: 'U1', ts: '1.1' };
  const read = (fields) => readPayload({ type: 'event_callback', event: { ...event, ...fields } });
  const text = 'a &lt;b&gt; &amp;lt; <http://x.test|x.test> <https://y.test|docs> <https://z.test>';
  expect(read({ text }).act.text).toBe('a <b> &lt; x.test docs (https://y.test) https://z.test');
  expect(read({ text, bot_id: 'B1' })).toBeUndefined();
  expect(read({ text, subtype: 'message_changed' })).toBeUndefined();
});
