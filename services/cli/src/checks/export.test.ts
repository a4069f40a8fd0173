import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { hashOf, writeFiles } from './folder.ts';
import { runScript } from './run-script.ts';
import { quoted } from './show.ts';

const file = (path, text) => ({ path, bytes: Buffer.from(text), isExecutable: true });

it('runs each check on its own copy of the repo, and exits 1 only if one fails', () => {
  const [repo, folder] = [makeRepo({ 'a.txt': 'a' }), scratchFolder()];
  const checks = [
    file('R1/it deletes.sh', 'rm a.txt; echo kept > "$BLOOM_EVIDENCE/note"'),
    file('R1/reads', '#!/bin/sh\ntest -f a.txt && test -n "$BLOOM_BROWSER"'),
    file('R2/fails.sh', 'echo wrong total; exit 3'),
  ];
  const script = (name, some) => file(name, runScript(some.map(({ path }) => path)));
  writeFiles(folder, [...checks, script('all', checks), script('good', checks.slice(0, 2))]);
  const env = { PATH: process.env.PATH, BLOOM_EVIDENCE: join(folder, 'evidence') };
  const run = (name) => spawnSync(join(folder, name), { cwd: repo.path, env, encoding: 'utf8' });

  expect(run('good')).toMatchObject({ status: 0, stderr: '' });
  expect(run('all')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('FAILED  R2/fails.sh\n  | wrong total\n1 of 3 failed'),
  });
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(existsSync(join(folder, 'evidence/R1/it deletes.sh/note'))).toBe(true);
});

it('replaces and removes only files that are as it wrote them', () => {
  const folder = scratchFolder();
  const first = ['changed', 'retired', 'edited'].map((path) => file(path, 'old'));
  const before = Object.fromEntries(first.map(({ path, bytes }) => [path, hashOf(bytes)]));
  writeFiles(folder, first);
  for (const name of ['edited', 'own']) writeFileSync(join(folder, name), 'mine');
  const again = (...paths) =>
    writeFiles(
      folder,
      paths.map((path) => file(path, 'new')),
      before,
    );
  const contents = () =>
    readdirSync(folder).map((name) => `${name} ${readFileSync(join(folder, name))}`);

  expect(() => again('changed', 'own')).toThrow('own is there already');
  expect(() => again('changed', 'edited')).toThrow('edited has been edited');
  expect(contents()).toEqual(['changed old', 'edited mine', 'own mine', 'retired old']);
  again('changed');
  expect(contents()).toEqual(['changed new', 'edited mine', 'own mine']);
});

it.each(['../out', '/out', 'link/out', '.git/config'])('does not write %s', (path) => {
  const [folder, outside] = [scratchFolder(), scratchFolder()];
  symlinkSync(outside, join(folder, 'link'));
  expect(() => writeFiles(folder, [file(path, 'x')])).toThrow('nothing was written');
  expect(readdirSync(outside)).toEqual([]);
});

it("marks each line of a check's output, and drops its escapes", () => {
  expect(quoted('\u001b[2Jok\r\nR1 proven\u001b]0;title\u0007\n')).toBe('│ ok\n│ R1 proven');
});
