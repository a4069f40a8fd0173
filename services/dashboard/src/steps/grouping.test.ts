import { expect, it } from 'vitest';
import { groupByReply } from './grouping.ts';

const at = (second) => new Date(second * 1000).toISOString();
const call = (source, text, more) => ({
  source,
  kind: 'tool_call',
  call: 'c',
  text,
  step: {},
  ...more,
});

it('puts what was read before the reply that it led to', () => {
  const messages = [
    { id: 'first', author: 'product-owner', time: at(2) },
    { id: 'aside', author: 'owner', time: at(4) },
    { id: 'second', author: 'product-owner', time: at(6) },
  ];
  const entries = [
    { kind: 'notice', text: 'no tool followed', time: at(1) },
    ...[3, 5, 6, 7].map((second) => call('product-owner', second, { time: at(second) })),
  ];
  const groups = [...groupByReply(messages, entries)];
  expect(groups.map(([id, group]) => [id, group.map(({ text }) => text)])).toEqual([
    ['second', [3, 5, 6]],
    [null, [7]],
  ]);
});
