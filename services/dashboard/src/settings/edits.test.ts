import { expect, it } from 'vitest';
import {
  afterSaving,
  discarded,
  insisted,
  interruptionBy,
  isOvertaken,
  requestFor,
  typed,
} from './edits.ts';

const number = (key, value) => ({ path: [key], value, text: String(value), read: Number });
const hosts = { path: ['repos', 'a.b', 'grants', 'network'], text: '', read: (text) => [text] };
const [agents, attempts] = [number('maxAgents', 4), number('maxAttempts', 3)];

it('sends only what was changed, with what it was changed from', () => {
  let edits = typed(attempts, '5', typed(agents, '2', {}));
  edits = typed(hosts, 'example.com', typed(attempts, '3', edits));
  expect(requestFor([agents, attempts, hosts], edits)).toEqual({
    settings: { maxAgents: 2 },
    repos: [{ name: 'a.b', grants: { network: ['example.com'] } }],
    expected: [
      { path: ['maxAgents'], value: 4 },
      { path: hosts.path, value: null },
    ],
  });
});

it("holds an edit against someone else's until the person chooses between them", () => {
  const theirs = number('maxAgents', 8);
  const edits = typed(theirs, '20', typed(agents, '2', {}));
  expect(isOvertaken(theirs, edits)).toBe(true);
  expect(isOvertaken(number('maxAgents', 20), edits)).toBe(false);
  expect(requestFor([theirs], discarded(theirs, edits)).settings).toEqual({});
  expect(requestFor([theirs], insisted(theirs, edits))).toMatchObject({
    settings: { maxAgents: 20 },
    expected: [{ value: 8 }],
  });
});

it('keeps what was typed while a save was on its way', () => {
  const saved = typed(agents, '2', {});
  const left = afterSaving(saved, typed(attempts, '5', saved));
  expect(requestFor([agents, attempts], left).settings).toEqual({ maxAttempts: 5 });
});

it('asks before a save that stops work, and before no other', () => {
  const [busy, idle] = [1, 0].map((n) => ({ spentUsd: 10, taskCounts: { in_progress: n } }));
  const verify = { repos: [{ name: 'shop', verify: 'make' }] };
  expect(interruptionBy({ settings: { budgetUsd: 10 } }, idle)).toContain('agents stop');
  expect(interruptionBy({ settings: { budgetUsd: 11 }, repos: [] }, busy)).toBeUndefined();
  expect(interruptionBy(verify, busy)).toContain('starts again');
  expect(interruptionBy(verify, idle)).toBeUndefined();
});
