import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo, readConversation, startBloom, startMessagesServer } from '@bloom/testing';
import { expect, it } from 'vitest';
import { call, eventually, timeout } from './fixtures/project.ts';

/** A workspace with one session of the real Claude Code, whose model gives what `say` scripts. */
async function startSession() {
  const replies = [];
  const model = await startMessagesServer(() => replies.shift());
  const bloom = await startBloom({
    env: { ANTHROPIC_API_KEY: 'sk-ant-test-key', ANTHROPIC_BASE_URL: model.url },
  });
  const repo = makeRepo({ 'README.md': '# Shop\n' });
  const started = await bloom.json(['workspace', 'start', repo.path, '--name', 'cart']);
  const project = `/api/projects/${started.project}`;
  const workspace = `${project}/workspaces/${started.id}`;

  const { text: http, api } = bloom;

  await eventually(() => api(workspace)).toMatchObject({ status: 'ready' });
  const { path, branch, sessions } = await api(workspace);
  const session = `${workspace}/sessions/${sessions[0].id}`;
  const questions = async () => (await api(`${project}/questions`)).items;

  return {
    ...{ bloom, model, repo, path, branch, api, workspace, session },
    heard: () => readConversation(model.requests.at(-1)),
    script: (...more) => replies.push(...more),
    say: (text) => api(`${session}/prompts`, { text }),
    async question() {
      await eventually(questions).toHaveLength(1);
      return (await questions())[0];
    },
    async transcript() {
      const stream = await http(`${session}/transcript?follow=false`);
      return [...stream.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
    },
    /** Once the model has given every reply, and the work is in the repo. */
    async rests() {
      await eventually(() => replies.length).toBe(0);
      await eventually(() => api(workspace)).toMatchObject({
        status: 'ready',
        sessions: [{ status: 'idle' }],
      });
    },
  };
}

const bash = (command) => call('Bash', { command });

it('holds a conversation: tools, a permission, a choice, Stop', { timeout }, async () => {
  const { bloom, model, repo, path, branch, api, workspace, session, ...chat } =
    await startSession();
  await api(session, { mode: 'ask', model: 'claude-sonnet-4-6', effort: 'low' }, 'PATCH');

  chat.script(
    call('mcp__bloom_workspace__pane_list', {}, { thinking: 'First, what is open?' }),
    bash('touch a.txt'),
    bash('touch b.txt'),
    { text: 'Made both.' },
  );
  await chat.say('Make two files');
  const permission = await chat.question();
  expect(permission).toMatchObject({
    type: 'permission',
    choices: ['allow', 'deny', 'always'],
    rules: ['Run(touch a.txt)', 'Run(touch *)', 'Run(*)'],
  });
  expect(chat.heard().results).toEqual([{ isError: false, text: expect.stringContaining('chat') }]);
  expect(model.requests[0]).toMatchObject({
    model: 'claude-sonnet-4-6',
    output_config: { effort: 'low' },
  });
  expect(existsSync(join(path, 'a.txt'))).toBe(false);

  await bloom.ok(['answer', permission.id, 'always: Run(touch *)']);
  await chat.rests();
  const saved = () => repo.git('for-each-ref', '--format=%(refname)', 'refs/bloom/saved');
  await eventually(saved).not.toBe('');
  await eventually(() => repo.git('ls-tree', '--name-only', saved())).toBe(
    'README.md\na.txt\nb.txt',
  );
  expect(repo.git('rev-parse', branch)).toBe(repo.git('rev-parse', 'main'));
  const entries = await chat.transcript();
  expect(entries.map(({ kind }) => kind)).toEqual([
    ...['prompt', 'thinking', 'tool_call', 'tool_result'],
    ...['tool_call', 'notice', 'tool_result'],
    ...['tool_call', 'tool_result', 'text'],
  ]);

  const options = ['Net', 'Gross'].map((label) => ({ label, description: `${label} prices` }));
  const questions = [{ question: 'Which?', header: 'Prices', multiSelect: false, options }];
  chat.script(call('AskUserQuestion', { questions }), { text: 'Over to you.' }, { text: 'Gross.' });
  await chat.say('Show prices');
  const choice = await chat.question();
  expect(choice).toMatchObject({ type: 'choice', choices: ['Net', 'Gross'] });
  expect(choice.session).toBe(permission.session);
  await bloom.ok(['answer', choice.id, 'Gross']);
  await chat.rests();
  expect(chat.heard().prompt).toMatch(/Make two files[^]*Show prices[^]*The answer: Gross/);

  chat.script(
    bash('bloom ask engineer Round --choices up,down'),
    { text: 'Asked.' },
    { text: 'Up.' },
  );
  await chat.say('Round them');
  const asked = await chat.question();
  expect(asked).toMatchObject({ choices: ['up', 'down'], session: permission.session });
  await bloom.ok(['answer', asked.id, 'up']);
  await chat.rests();

  chat.script(new Promise(() => {}));
  await chat.say('Think for ever');
  await eventually(() => chat.heard().prompt).toContain('Think for ever');
  await api(`${session}/stop`, {});
  await eventually(async () => (await chat.transcript()).at(-1).text).toContain('was stopped');
  await eventually(() => api(workspace)).toMatchObject({
    sessions: [{ status: 'idle', ending: { outcome: 'stopped' } }],
  });

  chat.script({ text: 'Still here.' });
  await chat.say('Are you there?');
  await chat.rests();
  expect(chat.heard().prompt).toMatch(/Make two files[^]*was stopped[^]*Are you there\?/);
  expect((await api(workspace)).sessions[0].spentUsd).toBeGreaterThan(0);
});
