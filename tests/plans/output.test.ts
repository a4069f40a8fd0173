import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sharedBloom } from '@bloom/testing';
import { beforeAll, expect, it, onTestFinished } from 'vitest';

const bloom = sharedBloom();

/** Its JSON is several times what a pipe holds. */
const LONG = `tasks:\n${Array.from({ length: 300 }, (_, n) => `  - { id: t${n}, title: T }\n`).join('')}`;

function folderWith(tasks) {
  const folder = mkdtempSync(join(bloom.cwd, 'plan-'));
  writeFileSync(join(folder, 'tasks.yaml'), tasks);
  return folder;
}

function run(args, options) {
  const how = { env: bloom.env, encoding: 'utf8', ...options };
  const { status, stdout, stderr } = spawnSync(process.execPath, [bloom.program, ...args], how);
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
])('gives all of its answer to `%s` through a pipe: %#', (line, tasks, status, words) => {
  const answer = run(line.split(' '), { cwd: folderWith(tasks) });
  expect(answer.status).toBe(status);
  expect(answer.stdout + answer.stderr).toContain(words);
});

it.each(['validate', 'list', 'config'])('fails `%s` in one line if it cannot print', (command) => {
  const cwd = folderWith('tasks: [{ id: a, title: A }]');
  expect(run([command], { cwd }).status).toBe(0);
  const readOnly = openSync(join(cwd, 'tasks.yaml'), 'r');
  onTestFinished(() => closeSync(readOnly));

  expect(run([command], { cwd, stdio: ['ignore', readOnly, 'pipe'] })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^error: EBADF.*\n$/),
  });
});
