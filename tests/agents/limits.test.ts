import { jobOf, readConversation, reviewReply, structuredReply } from '@bloom/testing';
import { expect, it } from 'vitest';
import { eventually, scriptEngineers, startProject, timeout, write } from './fixtures/project.ts';

/**
 * A usage limit as Claude Code passes it on: the text of a reply that is marked successful. It is
 * renewed at each reset until it is `over`, so that a slow machine cannot miss it.
 */
function aLimit() {
  let resetsAt = 0;
  const limit = {
    over: false,
    notices: 0,
    holds: () => Date.now() < resetsAt,
    reply() {
      if (limit.over) return undefined;
      limit.notices++;
      resetsAt = (Math.ceil(Date.now() / 1000) + 3) * 1000;
      return { text: `Claude AI usage limit reached|${resetsAt / 1000}` };
    },
  };
  return limit;
}

it('sits out a usage limit until its reset, and spends no attempt', { timeout }, async () => {
  const limit = aLimit();
  const tooEarly = [];
  const engineers = scriptEngineers({
    first: [write('first.txt'), { text: 'Done.' }],
    second: [write('second.txt'), { text: 'Done.' }],
  });
  const { repo, read, task, told, finished } = await startProject({
    config: { max_agents: 1, max_attempts: 1 },
    plan: { first: {}, second: {} },
    script: (request) => {
      if (limit.holds()) tooEarly.push(request);
      const midway = !jobOf(request) && readConversation(request).results.length > 0;
      return (midway ? limit.reply() : null) ?? engineers(request);
    },
  });

  const waiting = { waitingFor: expect.stringMatching(/^claude-code is at its limit until \S/) };
  await eventually(() => read('/tasks')).toMatchObject([waiting, waiting]);
  expect(await read()).toMatchObject({ needsPerson: false, openQuestions: 0 });
  limit.over = true;
  await finished();

  expect(tooEarly).toEqual([]);
  expect(await task('first')).toMatchObject({ attempts: 1, summary: 'Done.' });
  expect(repo.git('ls-files', '*.txt')).toBe('first.txt\nsecond.txt');
  expect(await told(/at its limit/)).toHaveLength(limit.notices);
});

it('records no approval from a limit notice, or a review cut short', { timeout }, async () => {
  const limit = aLimit();
  const cutShort = (request) => ({
    ...structuredReply(request, reviewReply(request)),
    stopReason: 'max_tokens',
  });
  const reviews = [cutShort, cutShort, cutShort];
  const engineers = scriptEngineers({ hello: [write('hello.txt'), { text: 'Done.' }] });
  const { bloom, repo, task, question, finished } = await startProject({
    config: { provider: 'claude-code' },
    plan: { hello: {} },
    script: (it) =>
      jobOf(it) === 'ReviewChange' ? (limit.reply() ?? reviews.shift()?.(it)) : engineers(it),
  });

  const held = { stage: 'in_review', waitingFor: expect.stringContaining('at its limit') };
  await eventually(() => task('hello')).toMatchObject({ ...held, reviews: [] });
  limit.over = true;

  const asked = await question();
  expect(asked.text).toContain('cut short');
  expect(reviews).toEqual([]);
  expect((await task('hello')).reviews).toEqual([]);
  expect(repo.git('ls-files', 'hello.txt')).toBe('');

  await bloom.ok(['answer', asked.id, 'retry']);
  await finished();
  expect((await task('hello')).reviews).toMatchObject([{ approved: true }]);
  expect(repo.read('hello.txt')).toBe('Hi\n');
});

it('stops every task on a bad key, with one message', { timeout }, async () => {
  const names = ['a', 'b', 'c'];
  const engineers = scriptEngineers(
    Object.fromEntries(names.map((name) => [name, [write(`${name}.txt`), { text: 'Done.' }]])),
  );
  let mended = false;
  const { bloom, read, told, question, finished } = await startProject({
    config: { max_attempts: 1 },
    plan: Object.fromEntries(names.map((name) => [name, {}])),
    script: (it) => (mended || jobOf(it) ? engineers(it) : { status: 401, error: 'invalid key' }),
  });

  const asked = await question();
  expect(asked.text).toMatch(/refused[^]*ANTHROPIC_API_KEY/);
  const waiting = { waitingFor: expect.stringContaining('refused') };
  await eventually(() => read('/tasks')).toMatchObject(names.map(() => waiting));
  expect((await read()).needsPerson).toBe(true);

  mended = true;
  await bloom.ok(['answer', asked.id, 'retry']);
  await finished();
  expect(await told(/refused/)).toHaveLength(1);
  expect(await read('/tasks')).toMatchObject(names.map(() => ({ attempts: 1 })));
});
