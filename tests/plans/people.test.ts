import { makeRepo, sharedBloom } from '@bloom/testing';
import { expect, it } from 'vitest';
import { filesOn, givenRoot } from './fixtures/root.ts';

const bloom = sharedBloom();

it('holds dependents at a checkpoint, sends a "no" back with its reason, and leaves [CHECKPOINT] to a person', async () => {
  const repo = makeRepo({ 'README.md': 'Shop' });
  const { run, ok, questions, statuses, trace, desk } = givenRoot(bloom, {
    repos: { api: repo },
    tasks: `tasks:
  - { id: design, title: Design, repo: api, checkpoint: true }
  - { id: look, title: "[CHECKPOINT] Try it on a phone", depends_on: design }
  - { id: build, title: Build, repo: api, depends_on: look }
`,
  });
  async function answerNext(task, text) {
    expect((await run('run')).exitCode).toBe(3);
    const open = await questions();
    expect(open).toMatchObject([{ task }]);
    await ok('answer', open[0].id, text);
  }

  await answerNext('design', 'no: make it rounder');
  expect(statuses()).toEqual({ design: 'in_progress', look: 'todo', build: 'todo' });
  expect(filesOn(repo, 'main')).toEqual([]);
  await answerNext('design', 'yes');
  expect(desk.read('design.prompt')).toContain('make it rounder');
  await answerNext('look', 'yes');
  await ok('run');

  expect(statuses()).toEqual({ design: 'done', look: 'done', build: 'done' });
  expect(trace()).not.toContain('start look');
  expect(repo.read('design.txt')).toBe('design\ndesign\n');
});

it("holds up only a blocked task's dependents, and keeps its work through a reset", async () => {
  const repo = makeRepo({ 'README.md': 'Shop' });
  const { run, ok, json, statuses, open, saw, folder } = givenRoot(bloom, {
    repos: { api: repo },
    scripts: {
      pay: `if [ -e "$desk/key" ]; then echo 2 > rest.txt; bloom done --summary Paid; exit; fi
echo 1 > half.txt
bloom note pay "Tried: the test key #1"
bloom block pay needs a key`,
    },
    tasks: `tasks:
  - { id: pay, title: Pay, repo: api }
  - { id: receipt, title: Receipt, repo: api, depends_on: pay }
  - { id: logo, title: Logo, repo: api }
`,
  });

  const stopped = await run('run');
  expect(stopped).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('needs a key') });
  expect(statuses()).toEqual({ pay: 'blocked', receipt: 'todo', logo: 'done' });
  expect(folder.read('tasks.yaml')).toContain('ai_notes: ["Tried: the test key #1"]');

  open('key');
  const asked = await json('ask', 'me', 'Is the key in?', '--task', 'pay', '--on-yes', 'todo');
  expect(await run('answer', asked.id, 'perhaps')).toMatchObject({ failed: true });
  await ok('answer', asked.id, 'yes');
  await ok('run');

  expect(saw('pay')).toContain('half.txt');
  expect(filesOn(repo, 'main')).toEqual(['half.txt', 'logo.txt', 'receipt.txt', 'rest.txt']);
  expect(await json('show', 'pay')).toMatchObject({ summary: 'Paid' });
});
