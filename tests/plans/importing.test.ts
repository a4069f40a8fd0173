import { existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repoAt, sharedBloom } from '@bloom/testing';
import { expect, it } from 'vitest';
import { filesOn } from './fixtures/root.ts';

const bloom = sharedBloom();

const TASK_MASTER = '.taskmaster/tasks/tasks.json';
const SPEC_KIT = 'specs/001-export/tasks.md';

const task = (id, status, more = {}) => ({ id, title: `Part ${id}`, status, ...more });
const FILES = {
  '.taskmaster/state.json': JSON.stringify({ currentTag: 'export' }),
  [TASK_MASTER]: `\uFEFF${JSON.stringify({
    master: { tasks: [task(9, 'pending')] },
    export: {
      tasks: [
        task(1, 'done'),
        task(2, 'in-progress', {
          details: 'Quote commas.',
          dependencies: [1],
          subtasks: [task(1, 'pending'), task(2, 'cancelled'), task(3, 'pending')],
        }),
      ],
    },
  })}`,
  [SPEC_KIT]: '## Phase 1\n\n- [x] T001 One\n- [ ] T002 [P] Two\n- [ ] T003 [P] Three\n',
};

/** Its one agent writes down where it ran. */
const CONFIG = JSON.stringify({
  review: 'none',
  default_agent: 'sh',
  agents: { sh: { command: ['sh', '-c', 'pwd > "$BLOOM_TASK_ID.txt"'] } },
});

const folder = () => repoAt(mkdtempSync(join(bloom.cwd, 'shop-')));

function givenRepo(repo = folder()) {
  repo.write(FILES);
  repo.git('init', '-q', '-b', 'main');
  repo.git('add', '.');
  repo.git('commit', '-qm', 'Plan the export');
  return repo;
}

it.each([
  [TASK_MASTER, 'main', { format: 'task-master', tag: 'export', branch: null }, ['2.1', '2.3']],
  [SPEC_KIT, '001-export', { format: 'spec-kit', branch: '001-export' }, ['T002', 'T003']],
])('runs what is left of %s in workspaces, onto %s', async (source, branch, result, ids) => {
  const repo = givenRepo();
  const here = { cwd: repo.path };
  repo.git('checkout', '-qB', branch);
  repo.write({ 'bloom.config.yaml': CONFIG });

  expect(await bloom.json(['import', source], here)).toMatchObject({ ...result, done: 1 });
  expect(await bloom.json(['validate'], here)).toMatchObject({ valid: true, problems: [] });
  await bloom.ok(['run'], here);

  expect(filesOn(repo, branch)).toEqual(ids.map((id) => `${id}.txt`));
  for (const id of ids) expect(repo.read(`${id}.txt`)).toContain(join(bloom.home, 'workspaces'));
  if (branch !== 'main') expect(filesOn(repo, 'main')).toEqual([]);
  expect(repo.read(source)).toBe(FILES[source]);
});

it('names the repo so that it is found from any folder of a root', async () => {
  const root = folder();
  const [listed, other] = ['listed', 'other'].map((name) =>
    givenRepo(repoAt(join(root.path, name))),
  );
  root.write({ 'bloom.config.yaml': 'repos: [{ name: api, path: listed }]', 'work/PRD.md': '' });
  const loose = folder();
  loose.write({ 'tasks.md': FILES[SPEC_KIT] });

  for (const [cwd, args, repo] of [
    [listed.path, [SPEC_KIT], 'api'],
    [other.path, [SPEC_KIT], 'other'],
    [join(listed.path, 'specs'), [join(loose.path, 'tasks.md')], 'api'],
    [join(root.path, 'work'), [join(loose.path, 'tasks.md'), '--repo', 'api'], 'api'],
  ]) {
    expect(await bloom.json(['import', ...args], { cwd })).toMatchObject({ repo });
    expect(await bloom.json(['validate'], { cwd })).toMatchObject({ valid: true, problems: [] });
  }
});

it('never replaces a tasks.yaml', async () => {
  const repo = givenRepo();
  repo.write({ 'tasks.yaml': '# Mine\n' });
  expect(await bloom.run(['import', SPEC_KIT], { cwd: repo.path })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('tasks.yaml exists already'),
  });
  expect(repo.read('tasks.yaml')).toBe('# Mine\n');
});

it.each([
  [['gone.json'], /no file at .*gone.json/],
  [['~/gone.json'], /no file at [^~]*gone.json/],
  [['tasks.md'], /--repo/],
  [['tasks.md', '--repo', 'api'], /"api" is neither a git repo/],
  [['wide.md'], /Save it as UTF-8/],
  [['large.md'], /limit of 20 MB/],
])('writes nothing for `import %s`', async (args, message) => {
  const loose = folder();
  loose.write({ 'tasks.md': FILES[SPEC_KIT], 'large.md': ' '.repeat(20 * 2 ** 20 + 1) });
  writeFileSync(join(loose.path, 'wide.md'), `\uFEFF${FILES[SPEC_KIT]}`, 'utf16le');
  const { exitCode, stderr } = await bloom.run(['import', ...args], { cwd: loose.path });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(existsSync(join(loose.path, 'tasks.yaml'))).toBe(false);
});

it.each(['run', 'validate', 'list', 'generate'])('names `import` for `%s -f`', async (command) => {
  const repo = givenRepo();
  for (const source of [TASK_MASTER, SPEC_KIT]) {
    const { exitCode, stderr } = await bloom.run([command, '-f', source], { cwd: repo.path });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(`bloom import ${source}`)]);
  }
  expect(repo.git('status', '--porcelain')).toBe('');
});
