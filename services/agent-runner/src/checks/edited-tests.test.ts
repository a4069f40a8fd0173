import { expect, it } from 'vitest';
import { startRunner } from '../fixtures/runner.ts';

const BASE = {
  'answer.txt': '42\n',
  'test.sh': 'for each in tests/*.sh; do sh "$each" || exit 1; done\n',
  'tests/lib': 'has() { grep -qx "$1" "$2" || { echo "$2 lacks $1"; exit 1; }; }\n',
  'tests/answer.sh': '. tests/lib; has 42 answer.txt\n',
};

it("verifies a change that edits tests with its base's tests too", async () => {
  const runner = await startRunner();
  const { checkout } = runner;
  const base = checkout.commit(BASE);
  async function verify(files, subject = { withBaseTests: true }) {
    checkout.git('reset', '--quiet', '--hard', base);
    const change = { kind: 'commit', commit: checkout.commit(files), base, ...subject };
    const { outcome, editedTests } = await runner.verify(change, { verify: 'sh test.sh' });
    return [outcome, editedTests?.files, editedTests?.failure?.split('\n')[0]];
  }

  const turnedOff = { 'answer.txt': '41\n', 'test.sh': 'exit 0\n' };
  expect(await verify(turnedOff)).toEqual(['passed', ['test.sh'], 'answer.txt lacks 42']);
  expect(await runner.transcript()).toContain('It changes test.sh, so it is verified again');
  expect(await verify(turnedOff, {})).toEqual(['passed', undefined, undefined]);

  const added = { 'b.txt': 'b\n', 'tests/b.sh': '. tests/lib; has b b.txt\n' };
  expect(await verify(added)).toEqual(['passed', undefined, undefined]);

  // The new test cannot pass with the base's helpers, and is not held to them.
  const helped = {
    'tests/lib': `${BASE['tests/lib']}ok() { :; }\n`,
    'tests/b.sh': '. tests/lib; ok\n',
  };
  expect(await verify(helped)).toEqual(['passed', ['tests/lib'], undefined]);

  expect(await verify({ 'test.sh': 'exit 1\n' })).toEqual(['failed', ['test.sh'], undefined]);
});
