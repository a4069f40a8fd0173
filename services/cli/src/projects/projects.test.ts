import { makeRepo, sharedBloom } from '@bloom/testing';
import { expect, it } from 'vitest';

const { ok, run, json } = sharedBloom({
  env: { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' },
});

/** A project whose PRD waits for approval. */
async function givenDraft(name) {
  const repo = makeRepo({ 'README.md': 'Shop' });
  await ok(['new', 'Export orders as CSV', '--name', name, '--repo', repo.path]);
  await ok(['chat', name]);
  while ((await json(['questions', '-p', name]))[0].type === 'open') await ok(['say', name, 'Any']);
  return repo;
}

it('revises in conversation, approves, and talks once the work is done', async () => {
  const repo = await givenDraft('export');

  const { replies } = await json(['say', 'export', 'Add', 'a', 'date filter']);
  expect(replies.at(-1)).toMatchObject({ author: 'product-owner' });
  expect(replies.at(-1).text).toContain('date filter');

  const chat = await ok(['chat', 'export'], { input: '\r\nyes\r\n' });
  expect(chat.stdout).toContain('Do you approve this plan?');
  expect(chat.stderr).toContain('Simulated');

  const approved = await ok(['approve', 'export', '--wait']);
  expect(approved.stderr).toMatch(/^Approved: .*plan/m);
  expect(approved.stdout).toMatch(
    /^export \(simulated\) is done: 0 of \d+ requirements proven, \d+ unproven\.$/,
  );
  expect(repo.read('PRD.md')).toContain('date filter');
  const { verify } = (await json(['projects']))[0].repos[0];
  const { settings } = await json(['config', '--project', 'export']);
  expect(Object.values(settings)).toContainEqual(expect.objectContaining({ verify }));

  expect((await ok(['say', 'export', 'What was built?'])).stdout).toMatch(/^Product Owner:/m);
  expect((await run(['approve', 'export'])).stderr).toContain('Nothing waits for approval');
  expect((await ok(['projects'])).stdout).toMatch(/export \(simulated\) +done +(\d+) of \1 done/);
});

it('pauses all, says that no draft will come, and resumes', async () => {
  await givenDraft('later');

  expect(await json(['pause', '--all'])).toMatchObject([{ name: 'later', status: 'paused' }]);
  expect(await ok(['say', 'later', 'Add totals'])).toMatchObject({
    stdout: expect.stringContaining('I will revise it'),
    stderr: expect.stringContaining('is paused'),
  });
  expect((await ok(['pause', 'later'])).stdout).toMatch(
    /^later \(simulated\) is paused; `bloom resume \w+` sets it going\.$/,
  );

  expect(await json(['resume', 'later'])).toMatchObject({ status: 'planning' });
  expect((await ok(['chat', 'later'])).stdout).toMatch(/Product Owner:[^]*totals/);
  const { exitCode, stdout, stderr } = await run(['status', 'later', '--wait']);
  expect(stdout).toMatch(/^Status +planning, needs you$/m);
  expect([exitCode, stderr]).toEqual([3, expect.stringContaining('bloom answer q-')]);
});

it('sets budgets, which a follower of the events sees', async () => {
  await givenDraft('thrifty');
  const following = run(['events', 'thrifty', '--follow', '--json']);
  let printed = '';
  following.stdout.on('data', (chunk) => (printed += chunk));

  await ok(['budget', 'thrifty', '$12.5', '--tokens', '900000', '--daily', '30']);

  const data = { budgetUsd: 12.5, budgetTokens: 900_000, dailyBudgetUsd: 30 };
  await expect.poll(() => printed).toMatch(/"BudgetSet".*\n/);
  following.kill();
  expect(JSON.parse(printed.match(/.*"BudgetSet".*/)[0])).toMatchObject({ data });
  expect(await json(['cost', 'thrifty'])).toMatchObject({ budgetUsd: 12.5, budgetTokens: 900_000 });
  expect((await ok(['events'])).stdout).toMatch(/project\.\w+ +BudgetSet/);
  expect((await run(['budget', 'thrifty', '1,500'])).exitCode).toBe(2);
});
