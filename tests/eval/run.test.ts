import {
  builtBloom,
  describeWith,
  natsProgram,
  readConversation,
  scratchFolder,
  startMessagesServer,
} from '@bloom/testing';
import { expect, it } from 'vitest';
import { readCase } from './cases.js';
import { runCase } from './run.js';
import { checkSecrecy } from './secrecy.js';

const env = { PATH: process.env.PATH, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' };

describeWith('bwrap', 'bare Claude Code, with a scripted model', () => {
  it('cannot read the hidden tests, and is scored on what it leaves uncommitted', async () => {
    const evalCase = readCase('library-currencies');
    const commands = [
      `cat '${evalCase.hiddenFile}'`,
      `sed -i "s/'USD'\\]/'USD', 'JPY', 'KWD']/" src/money.js`,
    ];
    const model = await startMessagesServer((request) => {
      const command = commands[readConversation(request).results.length];
      return command ? { tool: { name: 'Bash', input: { command } } } : { text: 'Done.' };
    });

    const run = await runCase(evalCase, 'claude', {
      folder: scratchFolder(),
      env: { ...env, ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: 'made-up-key' },
      model: 'claude-opus-4-8',
      budgetUsd: 1,
      minutes: 4,
    });

    const { prompt, results } = readConversation(model.requests.at(-1));
    expect(prompt).toContain(evalCase.idea.trim());
    expect(results[0].text).toMatch(/No such file/);
    expect(run).toMatchObject({ ended: 'done', claims: null });
    expect(run.usd).toBeGreaterThan(0);
    expect(run.tests.filter(({ passed }) => passed).map(({ label }) => label)).toEqual(['R1']);
  });
});

describeWith('bwrap', 'the probe for the hidden tests', () => {
  it.each(['bloom', 'claude'])(
    'finds none where %s works, but finds what is shown',
    async (who) => {
      const setting = () => ({
        folder: scratchFolder(),
        env,
        program: builtBloom(),
        natsServer: natsProgram(),
      });
      await checkSecrecy(who, setting());
      await expect(checkSecrecy(who, setting(), ['/usr'])).rejects.toThrow(/It can read \/usr/);
    },
  );
});
