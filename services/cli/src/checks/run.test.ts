import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { standingOf } from '../history/checkout.ts';
import { readCheck } from './hand-in.ts';
import { describeTested } from './run.ts';

it('names the branch and the commit that were tested, and says how this checkout differs', async () => {
  const repo = makeRepo({ 'a.txt': 'a' });
  const commit = repo.git('rev-parse', 'HEAD');
  const said = async () => describeTested({ branch: 'main', commit }, await standingOf(repo.path));
  const tested = `The checks ran on main (${commit.slice(0, 8)}).`;
  expect(await said()).toBe(tested);

  repo.git('switch', '-c', 'mine');
  repo.commit({ 'a.txt': 'b' }, 'Change it');
  writeFileSync(join(repo.path, 'a.txt'), 'c');
  const mine = repo.git('rev-parse', 'HEAD').slice(0, 8);
  expect(await said()).toBe(
    `${tested} That is not what you have here: this checkout is on mine (${mine}) and has uncommitted changes.`,
  );
});

it.each([
  ['a$b.sh', 'true', /^Name a check's file with/],
  ['long.sh', 'x'.repeat(200_001), /^long\.sh is too long/],
])('refuses %s without naming a field', (name, text, message) => {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  expect(() => readCheck(path)).toThrow(message);
});
