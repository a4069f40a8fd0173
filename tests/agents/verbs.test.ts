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

const verb = (name, input = {}) => call(`mcp__bloom__${name}`, input);

it('gives Claude Code the task verbs as tools', { timeout }, async () => {
  const heard = {};
  const hearing = (name, reply) => (request) => ((heard[name] = readConversation(request)), reply);
  const { bloom, repo, task, question, finished } = await startProject({
    config: { max_agents: 1 },
    plan: { first: {}, second: {} },
    script: scriptEngineers({
      first: [
        verb('next'),
        hearing('next', verb('note', { text: 'The shop has no tests.' })),
        verb('ask', { question: 'Which language?', choices: ['English', 'Welsh'] }),
        { text: 'I am waiting for the language.' },
        hearing('answer', write('first.txt')),
        verb('done', { summary: 'It greets in Welsh.' }),
        { text: 'It greets in Welsh.' },
      ],
      second: [
        verb('block', { reason: 'The logo is missing.' }),
        // A blocked task's turn may be ended before the model is called again.
        ...Array(3).fill(afterBlock),
      ],
    }),
  });

  function afterBlock(request) {
    const { prompt, results } = readConversation(request);
    const written = results.some(({ text }) => text.includes('second.txt'));
    return prompt.includes('Here is the logo') && !written ? write('second.txt') : { text: 'Bye.' };
  }

  const asked = await question();
  expect(asked).toMatchObject({ type: 'choice', task: 'first', choices: ['English', 'Welsh'] });
  expect(heard.next.results[0].text).toBe('second: Do second');
  await eventually(() => task('second')).toMatchObject({
    status: 'blocked',
    waitingFor: expect.stringContaining('logo is missing'),
  });
  expect(await task('first')).toMatchObject({
    status: 'in_progress',
    notes: [{ text: 'The shop has no tests.', author: 'claude-code' }],
  });

  await bloom.ok(['answer', asked.id, 'Welsh']);
  await bloom.ok(['note', 'second', 'Here is the logo.']);
  await bloom.ok(['reset', 'second']);
  await finished();
  expect(heard.answer.prompt).toMatch(/Which language\?\nThe answer: Welsh/);
  expect(await task('first')).toMatchObject({ attempts: 1, summary: 'It greets in Welsh.' });
  expect(repo.git('ls-files', '*.txt')).toBe('first.txt\nsecond.txt');
});
