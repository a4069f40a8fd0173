import { basename } from 'node:path';
import { makeRepo, sharedBloom } from '@bloom/testing';
import { expect, it } from 'vitest';

const { ok, run, json, api } = sharedBloom({
  env: { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' },
});

it('leaves a project its name when a workspace starts in its repo, and counts turns', async () => {
  const repo = makeRepo({ 'README.md': 'Shop' });
  const name = basename(repo.path);
  const planned = await json(['new', 'Export orders?', '--name', name, '--repo', repo.path]);

  const { stderr } = await ok(['workspace', 'start', repo.path, 'Add tax', '--wait']);
  expect(stderr).toContain('simulator, turn 1');
  expect((await run(['workspace', 'diff', 'add-tax'])).stderr).toContain('Did you mean "Add tax"?');
  await ok(['workspace', 'start', repo.path]);

  const names = (await json(['projects'])).map((project) => project.name);
  expect(names).toEqual([name, `${name}-workspaces`]);
  expect((await json(['status', name])).id).toBe(planned.id);
  expect((await ok(['status', name])).stdout).toMatch(/^Waiting for +your answer/m);
});

it('needs only the agent that is named, though the default one is missing', async () => {
  const args = ['workspace', 'start', makeRepo({ 'README.md': 'Shop' }).path, 'Add tax', '--wait'];
  const env = { BLOOM_ENGINEER: 'claude-code' };
  await expect(ok(args, { env })).rejects.toThrow('Claude Code, which is not signed in');

  const { stderr } = await ok([...args, '--agent', 'simulator'], { env });
  expect(stderr).toContain('simulator, turn 1');
});

it('prints the prompts that a stop kept from running', async () => {
  const start = ['workspace', 'start', makeRepo({ 'README.md': 'Shop' }).path, '--name', 'tips'];
  const { id, project, sessions } = await json(start);
  await ok(['pause', project]);
  const session = sessions[0].id;
  const prompt = { text: 'Add tips\nlike this', attachments: ['.bloom/attachments/tip.png'] };
  const send = () =>
    api(`/api/projects/${project}/workspaces/${id}/sessions/${session}/prompts`, prompt);

  await send();
  expect((await ok(['workspace', 'stop', 'tips'])).stdout).toContain(
    'did not run:\nAdd tips\nlike this\nAttached: .bloom/attachments/tip.png',
  );
  await send();
  expect((await json(['workspace', 'stop', 'tips'])).queued).toEqual([{ session, ...prompt }]);
});
