import { expect, it } from 'vitest';
import { board } from './board.ts';
import { narrator } from './conversation.ts';

const NOON = Date.parse('2026-01-01T12:00:00Z');
const at = (seconds) => new Date(NOON + seconds * 1000).toISOString();

const project = {
  name: 'shop',
  status: 'building',
  tally: '1 of 4 tasks done, 1 reverted',
  simulated: ['the simulator'],
  milestones: [{ id: 'm1', title: 'Export' }],
  spentUsd: 1.5,
  budgetUsd: 50,
  unpricedTokens: 0,
};
const task = (id, order, rest) => ({
  id,
  order,
  title: `Do ${id}`,
  spec: {},
  spentUsd: 0,
  ...rest,
});

it('shows each task under its heading, with its stage, time, spend and what it waits for', () => {
  const spec = { milestone: 'm1' };
  const tasks = [
    task('rows', 0, { spec, status: 'done', startedAt: at(0), completedAt: at(30), spentUsd: 1 }),
    task('csv', 1, {
      spec,
      status: 'in_progress',
      stage: 'in_review',
      attempts: 2,
      startedAt: at(30),
    }),
    task('docs', 2, { spec: { phase: '2' }, status: 'todo', waitingFor: 'Waits\nfor csv.' }),
    task('xml', 3, { spec: { phase: '2' }, status: 'done', revertedBy: 'revert-xml' }),
  ];
  expect(board({ project, tasks }, NOON, NOON + 95_000, 20)).toEqual([
    'shop: building · 1 of 4 tasks done, 1 reverted · 1m35s · $1.50 of $50.00',
    'Simulated: the simulator',
    'Export',
    '  ✓ rows  done                  30s    $1.00  Do rows',
    '  ● csv   in review, attempt 2  1m05s         Do csv',
    'Phase 2',
    '  · docs  waiting                             Waits for csv.',
    '  ↩ xml   reverted                            Do xml',
  ]);
});

it('keeps what is moving or stuck when the terminal is too short for all', () => {
  const tasks = Array.from({ length: 5000 }, (_, n) => task(`t${n}`, n, { status: 'done' }));
  tasks[4000].status = 'in_progress';
  tasks[4999].status = 'blocked';
  expect(board({ project, tasks }, NOON, NOON, 5).slice(2)).toEqual([
    '  ● t4000  in progress      Do t4000',
    '  ! t4999  blocked          Do t4999',
    '  and 4998 more',
  ]);
});

it('tells a notice once, though the conversation holds it too', () => {
  const events = [
    { type: 'NoticeRaised', data: { level: 'milestone', text: 'Built.' } },
    { type: 'MessagePosted', data: { author: 'bloom', text: 'Built.' } },
    { type: 'MessagePosted', data: { author: 'product-owner', text: 'One\nTwo' } },
  ];
  expect(events.map(narrator())).toEqual(['Bloom: Built.', null, 'Product Owner:\n  One\n  Two']);
});

it('tells why work was sent back in a few lines', () => {
  const feedback = { text: 'Verify failed.\n\n1\n2\n3\n4\n5\n6' };
  const event = { type: 'WorkSentBack', data: { task: 'csv', spends: 'attempt', feedback } };
  expect(narrator()(event)).toBe(
    'csv was sent back:\n  Verify failed.\n  1\n  2\n  3\n  4\n  and 2 more lines',
  );
});
