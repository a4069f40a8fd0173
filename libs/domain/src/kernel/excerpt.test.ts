import { describe, expect, it } from 'vitest';
import { Excerpt, excerptOf, failureLine } from './excerpt.ts';
import { seeded } from '../fixtures/simulation/random.ts';

const many = (count, line) => Array.from({ length: count }, (_, at) => line(at));

it('keeps a short output whole', () => {
  const output = `\nfirst\n\n${'x'.repeat(900)}\nlast`;
  expect(excerptOf(`${output}\n`, 1000)).toBe(output);
});

describe.each([
  [
    'TAP',
    (n) => `ok ${n} - says ERROR: FAILED`,
    ['not ok 7 - refunds round down', '  expected: 1'],
  ],
  ['node:test', (n) => `✔ error ${n} (1ms)`, ['✖ refunds round down (2ms)', '  AssertionError']],
  [
    'Jest',
    (n) => `PASS tests/error${n}.test.js`,
    ['  ● refunds › round down', '', '    Expected: 1'],
  ],
  [
    'Vitest in a monorepo',
    (n) => `web test:  ✓ ${n}`,
    ['web test:  FAIL  a.test.ts > round down', 'web test: expected 1'],
  ],
  ['Mocha', (n) => `    ✓ throws an error ${n}`, ['  1) refunds round down:', '     expected 1']],
  [
    'pytest',
    (n) => `tests/a.py::test_error_${n} PASSED`,
    ['____ test_round_down ____', 'E   assert 2 == 1'],
  ],
  [
    'unittest',
    (n) => `test_error_${n} (a.B) ... ok`,
    ['FAIL: test_round_down (a.B)', 'AssertionError'],
  ],
  [
    'Go',
    (n) => `--- PASS: TestError${n} (0.00s)`,
    ['--- FAIL: TestRoundDown (0.00s)', '    a_test.go:9: got 2'],
  ],
  ['Cargo', (n) => `test error_${n} ... ok`, ['test round_down ... FAILED']],
  ['tsc', (n) => `checking ${n}`, ["src/a.ts(3,1): error TS2322: Type 'string'"]],
  [
    'tests that print errors',
    (n) => `error: unknown option --${n}`,
    ['not ok 7 - refunds round down'],
  ],
])('the output of %s', (_, passing, failure) => {
  it('keeps the failure wherever it stands, with the end, within the limit', () => {
    for (let seed = 1; seed <= 10; seed++) {
      const lines = [...many(3000, passing), 'the summary'];
      lines.splice(seeded(seed).below(3000), 0, ...failure);
      const excerpt = excerptOf(lines.join('\n'), 8000);
      expect(excerpt, `seed ${seed}`).toContain(failure.join('\n'));
      expect(excerpt.endsWith('the summary')).toBe(true);
      expect(excerpt.length).toBeLessThanOrEqual(8010);
      expect(excerptOf(excerpt, 2500)).toContain(failure[0]);
    }
  });
});

it('names many failures before it details one', () => {
  const lines = many(60, (n) => [
    `not ok ${n} - case ${n}`,
    ...many(30, () => '   at a.js:1:1'),
  ]).flat();
  const excerpt = excerptOf(lines.join('\n'), 4000);
  expect(excerpt.match(/^not ok/gm)).toHaveLength(60);
});

it('takes no passing or expected failure for a failure', () => {
  const output = [
    'ok 1 - FAILED logins are counted',
    'not ok 2 - later # TODO',
    '✓ shows ✗ on error',
  ];
  expect(new Excerpt(1000).add(output.join('\n')).failures).toBe('');
});

it('leaves out most of what passing tests complain of, beside a named failure', () => {
  const passing = (from) =>
    Array.from({ length: 700 }, (_, n) => `# Error: noise ${from + n}\nok ${from + n} - fine`);
  const output = [...passing(1), 'open ../lib: no such file', 'FAIL refunds', ...passing(702)];
  const start = excerptOf(output.join('\n'), 8000).split('\n').slice(0, 10);
  expect(start).toEqual(expect.arrayContaining(['open ../lib: no such file', 'FAIL refunds']));
});

it.each([
  [
    'node:assert:90\n  throw new AssertionError(obj);\n  ^\n\nAssertionError [ERR_ASSERTION]: 30000 == 300000\n    at check.mjs:3:8 {\n  operator: "=="\n}\n\nNode.js v20.20.2',
    'AssertionError [ERR_ASSERTION]: 30000 == 300000',
  ],
  [
    'AssertionError: Expected values to be strictly equal:\n\n1 !== 2\n\nNode.js v20.20.2',
    'AssertionError: Expected values to be strictly equal: 1 !== 2',
  ],
  ['Traceback (most recent call last):\n  File "c.py"\nKeyError: 3', 'KeyError: 3'],
  ['ok 1 - reports an error\nnot ok 2 - adds\n# fail 1', 'not ok 2 - adds'],
  ['starting\nthe total is 3\n', 'the total is 3'],
  ['', ''],
])('finds the line that says why in output %#', (output, line) => {
  expect(failureLine(output)).toBe(line);
});
