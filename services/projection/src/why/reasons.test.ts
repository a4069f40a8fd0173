import { expect, it } from 'vitest';
import { attributions } from './reasons.ts';

const SHOP = { id: 'shop01', name: 'Shop', simulated: [] };
const MARKS = Object.entries({
  'commit:part': '0',
  'commit:whole': '1',
  'head:work': '1',
  'change:c-1': '1',
  'task:export': '1',
  'commit:prd': null,
  'likeness:when.title.files': '1',
  'likeness:when.title.': '1',
  'likeness:when..files': '0',
}).map(([mark, landing]) => ({ mark, landing, project: SHOP }));

function reasonFor({ wrote, through = [], landed = wrote, trailers = {}, fingerprint = 'a.b.c' }) {
  const blank = { project: null, task: null, change: null, requirements: [] };
  const commits = Object.fromEntries(
    [wrote, ...through, landed].map((commit) => [
      commit,
      { commit, trailers: { ...blank, ...trailers } },
    ]),
  );
  const ranges = [{ from: 1, to: 1, origin: { path: 'a', line: 1 }, wrote, through, landed }];
  const [{ kind, landing, byTrailer }] = attributions(
    { ranges, commits, fingerprints: { [wrote]: fingerprint } },
    MARKS,
    [SHOP],
  );
  return [kind, landing, byTrailer];
}

const ours = { project: 'shop01', task: 'export' };

it.each([
  ['a squash', { wrote: 'whole' }, ['task', '1', false]],
  ['a merge', { wrote: 'agents', landed: 'whole' }, ['task', '1', false]],
  [
    'a subtask that its parent carried',
    { wrote: 'x', through: ['part'], landed: 'whole' },
    ['task', '0', false],
  ],
  ['the branch that a squash left behind', { wrote: 'work', landed: null }, ['task', '1', false]],
  ['the PRD', { wrote: 'prd' }, ['document', null, false]],
  ['a cherry-pick', { wrote: 'x', trailers: { ...ours, change: 'c-1' } }, ['task', '1', true]],
  ['a squash that names only the task', { wrote: 'x', trailers: ours }, ['task', '1', true]],
  [
    'a task of the same name in a deleted run',
    { wrote: 'x', trailers: { ...ours, change: 'c-0' } },
    ['unrecorded', null, false],
  ],
  [
    "another's project",
    { wrote: 'x', trailers: { ...ours, project: 'other1' } },
    ['unseen', null, false],
  ],
  ['a rebased copy', { wrote: 'x', fingerprint: 'when.title.files' }, ['task', '1', false]],
  [
    'a copy with a file added',
    { wrote: 'x', fingerprint: 'when.title.more' },
    ['task', '1', false],
  ],
  ['a reworded copy', { wrote: 'x', fingerprint: 'when.other.files' }, ['task', '0', false]],
  [
    'a later commit of that name',
    { wrote: 'x', fingerprint: 'later.title.files' },
    ['outside', null, false],
  ],
  [
    'a copy on no branch',
    { wrote: 'x', landed: null, fingerprint: 'when.title.files' },
    ['unmerged', null, false],
  ],
  ["a person's commit", { wrote: 'x' }, ['outside', null, false]],
  ["a person's branch", { wrote: 'x', landed: null }, ['unmerged', null, false]],
  ['an edit', { wrote: null }, ['uncommitted', null, false]],
])('knows a line from %s', (_, range, expected) => {
  expect(reasonFor(range)).toEqual(expected);
});
