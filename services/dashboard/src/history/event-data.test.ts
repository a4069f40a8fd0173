import { expect, it } from 'vitest';
import { gistOf } from './event-data.ts';

it("gives a message's gist without its Markdown", () => {
  const data = { text: '# Done\n**The parts.** Issue #4 is on `main`.' };
  expect(gistOf({ data })).toBe('Done\nThe parts. Issue #4 is on main.');
});

const run = (outcome) => ({ now: { outcome } });

it.each([
  ['CheckAdded', { requirement: 'R1', check: { name: 'a.sh' } }, 'R1 · a.sh'],
  [
    'ChecksRan',
    { commit: 'abcdef0123', runs: [run('passed'), run('flaky')] },
    '1 of 2 checks passed on abcdef01',
  ],
  [
    'ChecksRan',
    { commit: 'abcdef0123', runs: [], earlier: { failed: [{}] } },
    '0 of 0 checks passed on abcdef01 · 1 earlier requirement failed',
  ],
  [
    'FailuresJudged',
    { findings: [{ fault: 'check', reason: 'Bad port.' }] },
    'the check is wrong: Bad port.',
  ],
  ['FailureDecided', { requirement: 'R1', choice: 'accept' }, 'R1 · accept it as it is'],
  ['TestingEnded', { agent: 'codex' }, 'codex'],
  ['JobRequested', { type: 'RunTurn', purpose: { kind: 'tester' } }, 'The tester’s turn'],
  ['CheckAdded', null, ''],
])('words %s for a person', (type, data, gist) => expect(gistOf({ type, data })).toBe(gist));
