import { expect, it } from 'vitest';
import { gistOf } from './event-data.ts';

it("gives a message's gist without its Markdown", () => {
  const data = { text: '# Done\n**The parts.** Issue #4 is on `main`.' };
  expect(gistOf({ data })).toBe('Done\nThe parts. Issue #4 is on main.');
});

it.each([
  ['CheckAdded', { requirement: 'R1' }, 'R1'],
  ['TestingEnded', { agent: 'codex' }, 'codex'],
  ['JobRequested', { type: 'RunTurn', purpose: { kind: 'tester' } }, 'The tester’s turn'],
  ['CheckAdded', null, ''],
])('words %s for a person', (type, data, gist) => expect(gistOf({ type, data })).toBe(gist));
