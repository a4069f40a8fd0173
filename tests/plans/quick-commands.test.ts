import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sharedBloom } from '@bloom/testing';
import { beforeAll, expect, it, onTestFinished } from 'vitest';

// `bloom.js` runs short commands from precompiled bundles. `main.js` is the whole program.

const bloom = sharedBloom();
const [QUICK, WHOLE] = [bloom.program, join(dirname(bloom.program), 'main.js')];

/** Its JSON is several times what a pipe holds. */
const LONG = `tasks:\n${Array.from({ length: 300 }, (_, n) => `  - { id: t${n}, title: T }\n`).join('')}`;

function folderWith(tasks) {
  const folder = mkdtempSync(join(bloom.cwd, 'plan-'));
  writeFileSync(join(folder, 'tasks.yaml'), tasks);
  return folder;
}

function run(program, args, options) {
  const how = { env: bloom.env, encoding: 'utf8', ...options };
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], how);
  return { status, stdout, stderr };
}

beforeAll(() => bloom.ok(['up', '--detach']));

it.each([
  ['validate', LONG, 0, '300 tasks'],
  ['validate --schema', LONG, 0, 'depends_on'],
  ['validate --json', 'tasks: [{ id: a, status: soon, colour: red }]', 2, 'is missing'],
  ['validate', 'tasks:\n\t- id: a', 2, 'Indent with spaces'],
  ['list --json', LONG, 0, '"t299"'],
  ['list --colour', LONG, 2, 'unknown option'],
  ['next', LONG, 0, 't299'],
  ['show t300', LONG, 1, 'Did you mean'],
  ['config --json', LONG, 0, 'git_protocol'],
])('answers `%s` as the whole program does: %#', (line, tasks, status, words) => {
  const [args, cwd] = [line.split(' '), folderWith(tasks)];
  // The first has a file to import, which the smallest bundle hands on to the next.
  const [first, second, whole] = [QUICK, QUICK, WHOLE].map((from) => run(from, args, { cwd }));

  expect(whole.status).toBe(status);
  expect(whole.stdout + whole.stderr).toContain(words);
  expect([first, second]).toEqual([whole, whole]);
});

it.each(['validate', 'list', 'config'])('fails `%s` in one line if it cannot print', (command) => {
  const cwd = folderWith('tasks: [{ id: a, title: A }]');
  expect(run(QUICK, [command], { cwd }).status).toBe(0);
  const readOnly = openSync(join(cwd, 'tasks.yaml'), 'r');
  onTestFinished(() => closeSync(readOnly));

  expect(run(QUICK, [command], { cwd, stdio: ['ignore', readOnly, 'pipe'] })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^error: EBADF.*\n$/),
  });
});
