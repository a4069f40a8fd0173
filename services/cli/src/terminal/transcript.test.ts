import { withStep } from '@bloom/contracts';
import { expect, it } from 'vitest';
import { transcriber } from './transcript.ts';

const lines = (count) => Array.from({ length: count }, (_, n) => `line ${n + 1}`).join('\n');
const printed = (...said) =>
  said
    .map(([source, kind, text, tool]) =>
      withStep({ time: 'T', source, kind, text, tool, call: 'c' }),
    )
    .map(transcriber('attempt'))
    .join('\n');

it('folds what roles were given, and pairs results with calls where two roles interleave', () => {
  expect(
    printed(
      ['reviewer', 'tool_call', '{"path":"a.js","from":1,"to":80}', 'read_file'],
      ['qa specialist', 'tool_call', '{"command":"npm test"}', 'run'],
      ['qa specialist', 'tool_result', lines(12)],
      ['reviewer', 'tool_result', lines(80)],
      ['reviewer', 'tool_call', '{"path":"b.js"}', 'read_file'],
      ['reviewer', 'tool_result', 'x'.repeat(30_000)],
    ).split('\n'),
  ).toEqual([
    '── reviewer (T)',
    '› Read a.js 1–80',
    '── qa specialist (T)',
    '› Ran npm test',
    '    (2 earlier lines, shown by --json)',
    ...[3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map((n) => `    line ${n}`),
    '── reviewer (T)',
    '‹ Read a.js 1–80',
    '    (80 lines, shown by --json)',
    '› Read b.js',
    `    ${'x'.repeat(199)}…`,
  ]);
});

it("prints an engineer's results whole", () => {
  const said = [
    ['codex', 'tool_call', '{"command":"ls"}', 'run'],
    ['codex', 'tool_result', lines(30)],
  ];
  expect(printed(...said)).toMatch(/\[tool result\] line 1\n[^]*line 30$/);
});
