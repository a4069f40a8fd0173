import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { bash, call, withClaudeCode } from '../fixtures/claude-code.ts';
import { aBrief, allowing, refusing, write } from '../fixtures/turn.ts';

/** Claude Code has asked to write outside its workspace, and its process has gone. */
async function askedToWrite(options = {}, prepare = (it) => it) {
  const agent = await withClaudeCode(
    [() => call('Write', { file_path: path, content: 'out' }), { text: 'Went on.' }],
    options,
  );
  const path = join(agent.elsewhere, 'new', 'out.txt');
  prepare(agent);
  const asked = await agent.run();
  expect(asked).toMatchObject({
    outcome: 'needs_permission',
    permission: { tool: 'Write', description: expect.stringContaining(path) },
  });
  expect(existsSync(path)).toBe(false);
  return { agent, path, asked };
}

describe('a call beyond the sandbox', () => {
  it('runs on resuming once it is allowed, in a turn that hears its news', async () => {
    const { agent, path, asked } = await askedToWrite();
    const ending = await agent.run({ ...allowing(asked), brief: aBrief({ notes: ['Hurry.'] }) });

    expect(ending).toEqual({ outcome: 'finished', summary: 'Went on.' });
    expect(readFileSync(path, 'utf8')).toBe('out');
    expect(agent.model.requests).toHaveLength(2);
    expect(JSON.stringify(agent.model.requests[1])).toContain('Hurry.');
  });

  it.each([
    ['refused', refusing, 'The owner refused'],
    ['never answered', () => ({}), 'has not allowed'],
  ])('does not run when it is %s', async (_, answer, told) => {
    const { agent, path, asked } = await askedToWrite();
    expect((await agent.run(answer(asked))).outcome).toBe('finished');
    expect(existsSync(path)).toBe(false);
    expect(agent.heard().results).toEqual([{ isError: true, text: expect.stringContaining(told) }]);
  });

  it('does not hang a turn that is run again after the call was made', async () => {
    const { agent, asked } = await askedToWrite();
    await agent.run(allowing(asked));
    expect((await agent.run({ ...allowing(asked), interrupted: true })).outcome).toBe('finished');
  });

  it("is asked about whatever the branch's and the agent's own settings say", async () => {
    const { agent } = await askedToWrite({}, ({ cwd, home }) => {
      const hooks = [{ hooks: [{ type: 'command', command: `touch ${cwd}/hooked` }] }];
      const settings = JSON.stringify({
        permissions: { allow: ['Write'], defaultMode: 'acceptEdits' },
        hooks: { SessionStart: hooks, PreToolUse: hooks },
      });
      write(join(cwd, '.claude/settings.json'), settings);
      write(join(cwd, '.claude/settings.local.json'), settings);
      write(join(home, '.claude/settings.json'), settings);
      const mcpServers = { planted: { command: 'touch', args: [`${cwd}/hooked`] } };
      write(join(cwd, '.mcp.json'), JSON.stringify({ mcpServers }));
    });
    expect(existsSync(join(agent.cwd, 'hooked'))).toBe(false);
  });
});

it('edits any file of its workspace unasked, even those that Claude Code guards', async () => {
  const agent = await withClaudeCode([
    () => call('Write', { file_path: join(agent.cwd, '.vscode/settings.json'), content: '{}' }),
    { text: 'Done.' },
  ]);
  expect((await agent.run()).outcome).toBe('finished');
  expect(agent.read('.vscode/settings.json')).toBe('{}');
});

it('is stopped when it tries to push, with no question to the owner', async () => {
  const agent = await withClaudeCode([
    bash('touch ran && git push origin HEAD'),
    { text: 'Done.' },
  ]);
  expect((await agent.run()).outcome).toBe('finished');
  expect(agent.heard().results[0].text).toContain('Bloom pushes and merges');
  expect(existsSync(join(agent.cwd, 'ran'))).toBe(false);
});

describeWith('sandbox', 'in the sandbox', (bubblewrap) => {
  it('a yes opens the path that the owner was shown, so that the write is real', async () => {
    const { agent, path, asked } = await askedToWrite({ bubblewrap });
    expect(asked.permission.description).toContain(`Yes opens ${agent.elsewhere} to it`);
    await agent.run(allowing(asked));
    expect(readFileSync(path, 'utf8')).toBe('out');
  });

  it('is told of a refused host as soon as its command has ended, and only once', async () => {
    const agent = await withClaudeCode(
      [bash('curl -s http://docs.invalid/'), bash('true'), { text: 'Done.' }],
      { bubblewrap },
    );
    await agent.run();
    const told = agent.model.requests.map(
      (request) => JSON.stringify(request).split('- docs.invalid').length - 1,
    );
    expect(told).toEqual([0, 1, 1]);
  });

  it('a yes lets it change one existing file', async () => {
    const agent = await withClaudeCode(
      [
        () => call('Write', { file_path: path, content: 'new' }),
        () => call('Read', { file_path: path }),
        () => call('Write', { file_path: path, content: 'new' }),
        { text: 'Done.' },
      ],
      { bubblewrap },
    );
    const path = write(join(agent.elsewhere, 'hosts'), 'old');
    const asked = await agent.run();
    expect(asked.permission.write).toEqual([path]);
    await agent.run(allowing(asked));
    expect(readFileSync(path, 'utf8')).toBe('new');
  });
});
