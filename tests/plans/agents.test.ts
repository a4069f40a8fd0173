import { makeRepo, sharedBloom } from '@bloom/testing';
import { expect, it } from 'vitest';
import { givenRoot, tookTurns } from './fixtures/root.ts';

const bloom = sharedBloom();

it('picks agents and lanes, gives steps in order, and runs a task with no repo in the folder', async () => {
  const repo = makeRepo({ 'README.md': 'Shop' });
  const { ok, trace, desk, folder } = givenRoot(bloom, {
    repos: { api: repo },
    files: { 'CLAUDE.md': 'Use tabs.' },
    // Each can end only while the other runs, which shows that lanes do not wait for one another.
    scripts: { 'lane-a': 'wait_for named.agent', named: 'wait_for lane-a.agent' },
    tasks: `tasks:
  - { id: lane-a, title: A, agent_name: backend }
  - { id: lane-b, title: B, agent_name: backend }
  - { id: named, title: Named, agent_name: second }
  - { id: program, title: Program, agent: second, ai_notes: Mind the gap }
  - id: stepped
    title: Stepped
    repo: api
    steps:
      - { id: 1, instruction: Lay the base }
      - { id: 2, instruction: Add the roof }
`,
  });

  await ok('run');

  const agents = ['lane-a', 'lane-b', 'named', 'program'].map((id) =>
    desk.read(`${id}.agent`).trim(),
  );
  expect(agents).toEqual(['first', 'first', 'second', 'second']);
  expect(tookTurns(trace(), ['lane-a', 'lane-b'])).toBe(true);
  expect(folder.read('lane-b.txt')).toBe('lane-b\n');
  expect(desk.read('program.prompt')).toContain('Mind the gap');
  for (const id of ['program', 'stepped']) expect(desk.read(`${id}.prompt`)).toContain('Use tabs.');
  expect(repo.read('stepped.txt')).toBe('stepped\nstepped\n');
  expect(repo.git('rev-list', '--count', '--first-parent', 'main')).toBe('2');
});

it('names a missing program or repo before any task starts, and runs once they are there', async () => {
  const upstream = makeRepo({ 'README.md': 'Shop' });
  const { run, ok, json, edit, trace } = givenRoot(bloom, {
    config: { repos: [{ name: 'api', url: upstream.path }] },
    tasks: `tasks:
  - { id: a, title: A, repo: ./repos/api }
  - { id: b, title: B, agent: ghost }
`,
  });
  expect(await json('list')).toHaveLength(2);

  expect(await run('run')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('bloom repo sync'),
  });
  await ok('repo', 'sync');
  expect(await run('run')).toMatchObject({
    failed: true,
    stderr: expect.stringContaining('no agent "ghost"'),
  });
  expect(trace()).toEqual([]);

  edit((text) => text.replace('ghost', 'second'));
  expect(await json('run')).toMatchObject({ status: 'done' });
});
