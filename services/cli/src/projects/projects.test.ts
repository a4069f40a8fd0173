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

  const early = await run(['approve', 'export', '--deliver', 'feature']);
  expect([early.exitCode, early.stderr]).toEqual([
    2,
    expect.stringContaining('Nothing was approved'),
  ]);

  const chat = await ok(['chat', 'export'], { input: '\r\nyes\r\n' });
  expect(chat.stdout).toContain('Do you approve this plan?');
  expect(chat.stderr).toContain('Simulated');

  expect((await ok(['questions'])).stdout).toMatch(
    /feature: Approve, and land as one change\s+`bloom show --plan/,
  );
  const [drafted] = await json(['show', '--plan']);
  expect((await ok(['show', '--plan'])).stdout).toContain(drafted.instructions.split('\n')[0]);

  const approved = await ok(['approve', 'export', '--deliver', 'feature', '--wait']);
  expect(await json(['list'])).toContainEqual(expect.objectContaining({ duty: 'deliver' }));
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
  expect((await ok(['projects'])).stdout).toMatch(
    /export \(simulated\) +done +(\d+) of \1 tasks done/,
  );

  // A small fix in the same repo
  const here = { cwd: repo.path };
  const fix = ['new', 'Fix the typo in the README', '--quick', '--repo', '.', '--yes', '--wait'];
  expect((await run([...fix, '--deliver', 'feature'], here)).exitCode).toBe(2);
  await ok(fix, here);
  const { stdout: why } = await ok(['why', '--task', 'fix', '-p', 'fix-typo-readme']);
  expect(why).toMatch(/Asked for\s+“Fix the typo in the README”[^]*approved the fix/);
  expect(why).not.toContain('Requirements');

  expect(await json(['status', '--wait'], here)).toMatchObject([
    { name: 'export', status: 'done' },
    { name: 'fix-typo-readme', tally: '1 of 1 task done', caveats: expect.any(Array) },
  ]);
  const calls = (await json(['cost'], here)).map(({ total }) => total.calls);
  expect((await ok(['cost'], here)).stdout).toMatch(
    new RegExp(`^export .*\\nfix-typo-readme .*\\n\\(in all\\) +${calls[0] + calls[1]} `, 'm'),
  );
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
