import { join } from 'node:path';
import { describeWith, readConversation } from '@bloom/testing';
import { expect, it } from 'vitest';
import { bash, delegate, withClaudeCode } from '../fixtures/claude-code.ts';
import { write } from '../fixtures/turn.ts';

const EARLY = { text: 'The tests are still running.' };
const LISTEN = `node -e 'net.createServer().listen(0)'`;
const until = (file) => `until [ -e ${file} ]; do sleep 0.1; done`;
const lastWords = (request) =>
  JSON.stringify(request.messages.findLast(({ role }) => role === 'user'));

describeWith('bwrap', "the end of Claude Code's turn", (bubblewrap) => {
  const slowly = `true; ${until('go')}; echo passed > result`;

  it.each([
    // Tests listen too, so this one does.
    ['a command that passes its timeout', bash(`${LISTEN} & ${slowly}; kill $!`, { timeout: 300 })],
    ['a command that the model puts in the background', bash(slowly, { run_in_background: true })],
    ['a subagent in the background', delegate({ run_in_background: true })],
  ])('waits for %s, which is no stall', async (_, begin) => {
    const afterwards = (request) =>
      lastWords(request).includes('task-notification') ? { text: 'They passed.' } : EARLY;
    const delegated = [bash(slowly), { text: 'Passed.' }];
    const agent = await withClaudeCode([begin, afterwards], { bubblewrap, delegated });
    const work = agent.run();

    await expect.poll(() => agent.said('notice').join()).toContain('Waiting for:');
    await expect.poll(() => agent.isBusy()).toBe(true);
    write(join(agent.cwd, 'go'), '');
    expect(await work).toEqual({ outcome: 'finished', summary: 'They passed.' });
    expect(agent.read('result')).toBe('passed\n');
    expect(agent.isBusy()).toBe(false);
    const output = agent.spent.reduce((sum, { tokens }) => sum + tokens.output, 0);
    expect(output).toBe(20 * agent.model.requests.length);
  });

  it('does not wait for a server that was slow to start, and the next turn is not mistaken for news of it', async () => {
    const agent = await withClaudeCode(
      [
        bash(`${until('go')}; ${LISTEN}`, { run_in_background: true }),
        ...Array(3).fill({ text: 'Done.' }),
        { text: 'Done, in full.' },
        (request) => ({
          text: readConversation(request).prompt.includes('Again') ? 'Yes.' : 'No.',
        }),
      ],
      { bubblewrap },
    );
    const work = agent.run();
    await expect.poll(() => agent.said('notice').join()).toContain('Waiting for:');
    write(join(agent.cwd, 'go'), '');
    expect(await work).toEqual({ outcome: 'finished', summary: 'Done, in full.' });
    expect(agent.heard().prompt).toMatch(/does not wait for them[^]*process \d+: until/);

    const { brief } = agent.turn();
    expect((await agent.run({ brief: { ...brief, notes: ['Again'] } })).summary).toBe('Yes.');
  });

  it('tells the model of what it left running with &, and how to wait for it', async () => {
    const wait = (request) => {
      const [, pid] = /process (\d+):/.exec(lastWords(request));
      const advised = /`(while kill .*?)`/.exec(readConversation(request).prompt)[1];
      return bash(`touch go; ${advised.replace('<process>', pid)}; cat result`);
    };
    const agent = await withClaudeCode(
      [bash(`(${until('go')}; sleep 1; echo passed > result) &`), EARLY, wait, { text: 'Passed.' }],
      { bubblewrap },
    );
    expect((await agent.run()).summary).toBe('Passed.');
    expect(agent.heard().results.at(-1).text).toBe('passed');
  });

  it("comes when a budget ends it, as each of a subagent's calls is counted while it works", async () => {
    const working = { ...bash('true'), usage: { output_tokens: 5000 } };
    const agent = await withClaudeCode([delegate({ model: 'haiku' })], {
      ...{ bubblewrap, delegated: [working, working, bash(until('never'))] },
    });
    const budget = new AbortController();
    const work = agent.run({ signal: budget.signal });

    const outputOf = (model) =>
      agent.spent
        .filter((it) => it.model.includes(model))
        .reduce((sum, { tokens }) => sum + tokens.output, 0);
    await expect.poll(() => outputOf('haiku')).toBeGreaterThanOrEqual(10_000);
    budget.abort(new Error('over budget'));
    await expect(work).rejects.toThrow('over budget');
    expect(outputOf('opus')).toBe(20);
  });
});
