import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, it } from 'vitest';
import { Bubble } from './bubble.tsx';

it('shows the lines that a review quotes as code, and the rest as it was typed', () => {
  const text = 'On a.js:3:\n````\n  say(```)\n````\nWhy *this*? <b>';
  expect(renderToStaticMarkup(createElement(Bubble, { text }))).toBe(
    '<div class="bubble"><p>On a.js:3:</p><pre class="output">  say(```)</pre><p>Why *this*? &lt;b&gt;</p></div>',
  );
});
