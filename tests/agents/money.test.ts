import { readConversation } from '@bloom/testing';
import { expect, it } from 'vitest';
import {
  call,
  eventually,
  scriptEngineers,
  startProject,
  timeout,
  write,
} from './fixtures/project.ts';

const using = (output_tokens) => ({ usage: { output_tokens } });

/** Left alone, this call would outlast the test. */
const longCall = (tokens) =>
  call('Bash', { command: 'tail -f /dev/null', timeout: 600_000 }, using(tokens));

it('warns at 80%, stops mid-turn at 100%, and goes on once raised', { timeout }, async () => {
  const warning = /has used \$0\.85 of the budget of \$1/;
  const { id, bloom, model, repo, task, told, question, finished } = await startProject({
    config: { budget_usd: 1 },
    plan: { hello: {} },
    script: scriptEngineers({
      hello: [
        write('hello.txt', using(34_000)),
        async () => {
          await eventually(() => told(warning)).toHaveLength(1);
          return longCall(8000);
        },
        { text: 'Finished.' },
      ],
    }),
  });

  const asked = await question();
  expect(asked.text).toMatch(/\$1\.05 of the budget of \$1.*Work has stopped/);
  expect((await task('hello')).waitingFor).toContain('budget');
  const logs = async () => (await bloom.ok(['logs', 'hello'])).stdout;
  await eventually(logs).toContain('The turn was cut off.');
  const calls = model.requests.length;

  const tooLittle = await bloom.run(['answer', asked.id, '1']);
  expect(tooLittle.stderr).toContain('above the $1.05 spent');
  expect(model.requests).toHaveLength(calls);
  await bloom.ok(['answer', asked.id, '$5']);
  await finished();

  expect(repo.read('hello.txt')).toBe('Hi\n');
  expect((await task('hello')).attempts).toBe(1);
  expect(readConversation(model.requests[calls]).prompt).toContain('You were interrupted');
  expect(await told(/Work stops when/)).toHaveLength(1);

  const count = model.requests.length;
  const [input, output] = [100 * count, 42_000 + 20 * (count - 2)];
  const cost = await bloom.json(['cost', id]);
  expect(cost).toMatchObject({ budgetUsd: 5, total: { calls: count, tokens: { input, output } } });
  expect(cost.spentUsd).toBeCloseTo((5 * input + 25 * output) / 1e6, 9);
  const printed = (await bloom.ok(['cost', id])).stdout;
  expect(printed).toMatch(/^hello +4 +400 +42,040 +0 +0 +\$1\.05$/m);
  expect(printed).toMatch(/^claude-code\/claude-opus-4-8 +3 /m);
});

it("shows an unknown price as unknown, and caps that model's tokens", { timeout }, async () => {
  const { id, bloom, question, finished } = await startProject({
    config: {
      model: 'priced-by-owner',
      prices: { 'priced-by-owner': { input: 1000, output: 0 } },
      agents: { newest: { model: 'priced-by-nobody' } },
      default_agent: 'newest',
      budget_tokens: 5000,
    },
    plan: { hello: {} },
    script: scriptEngineers({ hello: [longCall(6000), write('hello.txt'), { text: 'Done.' }] }),
  });

  expect((await question()).text).toContain('6,100 of the 5,000 tokens');
  await bloom.ok(['budget', id, '--tokens', '100000']);
  await finished();

  const printed = (await bloom.ok(['cost', id])).stdout;
  expect(printed).toMatch(/^claude-code\/priced-by-nobody +3 .* unknown$/m);
  // The PRD, a decision, the plan, a review and a milestone.
  expect(printed).toMatch(/^anthropic\/priced-by-owner +5 .* \$0\.50$/m);
  expect(printed).toContain('spent $0.50 + unknown');
  expect(printed).toContain('6,340 tokens have no known price');
});
