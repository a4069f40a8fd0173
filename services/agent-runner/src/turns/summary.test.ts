import { takeBlocks, withBlocks } from '@bloom/contracts';
import { expect, it } from 'vitest';
import { startRunner } from '../fixtures/runner.ts';
import { fitForLog } from './endings.ts';

it('keeps the reply of work that a hook refuses, and has the hooks judge the whole summary', async () => {
  const runner = await startRunner();
  runner.checkout.write({
    '.git/hooks/pre-commit': '#!/bin/sh\n! test -e bad.js\n',
    '.git/hooks/commit-msg': '#!/bin/sh\n',
  });
  const workspace = await runner.cut();
  expect(await workspace.turn('touch a.js bad.js; echo Built the export.')).toMatchObject({
    outcome: 'failed',
    earlierReplies: ['Built the export.'],
  });

  const soFar = { summary: 'Built the export.', caveats: [] };
  const reply = "printf 'Mended it.\\n```caveats\\nSlow.\\n```\\n'";
  const { work } = await workspace.turn(`rm bad.js; ${reply}`, { soFar });
  expect(work.message).toBe('Add the export\n\nBuilt the export.\n\nMended it.');
});

it('takes a commit message from a rework only if that sums up the whole task', async () => {
  const workspace = await (await startRunner()).cut();
  const block = (label, text) => `printf '\`\`\`${label}\\n${text}\\n\`\`\`\\n'`;
  const messageAfter = async (agent, input = {}) =>
    (await workspace.turn(agent, input)).work.message;
  const rework = {
    soFar: { summary: 'Built the export.', caveats: [] },
    feedback: [{ reason: 'review', text: 'Test the type.' }],
  };
  expect(await messageAfter(`touch a.js; ${block('commit', 'feat: export')}`)).toBe('feat: export');
  expect(await messageAfter(`touch b.js; ${block('commit', 'test: type')}`, rework)).toBe(
    'feat: export',
  );
  const whole = `${block('summary', 'Typed export.')}; ${block('commit', 'feat: typed export')}`;
  expect(await messageAfter(`touch c.js; ${whole}`, rework)).toBe('feat: typed export');
});

it('keeps each reply of an agent that is called back for a conflict', async () => {
  const runner = await startRunner();
  const { checkout } = runner;
  const workspace = await runner.cut();
  const mergeIn = ['one', 'two', 'three'].map((name) => {
    checkout.git('checkout', '-qb', name, 'main');
    return { name, revision: checkout.commit({ 'app.txt': `${name} of three\n` }) };
  });
  const agent =
    'echo both > app.txt; test -e a.js && echo Resolved it. || { touch a.js; echo Built it.; }';
  expect(await workspace.turn(agent, { mergeIn })).toMatchObject({
    outcome: 'finished',
    earlierReplies: ['Built it.'],
    summary: 'Resolved it.',
  });
});

it('takes a summary whole, though it holds an example', () => {
  const summary = 'It ignores case:\n```sh\nprog --HELP\n```\nThe tests pass.';
  const reply = `Done.\n\`\`\`summary\n${summary}\n\`\`\`\n\`\`\`caveats\r\nSlow.\r\n\`\`\`\r\nBye.`;
  expect(takeBlocks(reply).blocks).toEqual({ summary, caveats: 'Slow.' });
  expect(takeBlocks(withBlocks('Bye.', { summary })).blocks).toEqual({ summary });
  const unclosed = '```summary\nRun:\n```sh\nprog\n```\n```caveats\nSlow.\n```';
  expect(takeBlocks(unclosed).blocks).toEqual({ summary: 'Run:\n```sh\nprog', caveats: 'Slow.' });
});

it('loses no block in cutting a long reply', () => {
  const prose = 'word '.repeat(1000);
  const reply = `${prose}\n\`\`\`caveats\nSlow, with hunter22.\n\`\`\`\n${prose}`;
  const redact = (text) => text.replace('hunter22', '[redacted]');
  const { blocks, rest } = takeBlocks(
    fitForLog({ outcome: 'finished', summary: reply }, redact).summary,
  );
  expect(blocks).toEqual({ caveats: 'Slow, with [redacted].' });
  expect(rest.length).toBeLessThanOrEqual(4000);
});
