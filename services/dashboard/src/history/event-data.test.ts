import { expect, it } from 'vitest';
import { gistOf } from './event-data.ts';

it("gives a message's gist without its Markdown", () => {
  const data = { text: '# Done\n**The parts.** Issue #4 is on `main`.' };
  expect(gistOf({ data })).toBe('Done\nThe parts. Issue #4 is on main.');
});
