import { join } from 'node:path';
import { bloomHome, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { eventually, makePlan, timeout } from '../safety/fixtures/plan.ts';

// The agent is a shell script, and the second project's model is the fake one.

const LESSON = 'Keep money in whole cents.';
const CAVEAT = 'Not tried on Windows.';
const VERIFY = '! test -e export.js || test -e export.test.js';
const AGENT = `
  grep -q '${LESSON}' || exit 1
  if test -e export.js; then touch export.test.js; echo 'Added the type test.'
  else touch export.js; printf 'Built the export.\\n\\n\`\`\`caveats\\n${CAVEAT}\\n\`\`\`\\n'; fi`;

it('carries what one project learned, through a restore, to the next', { timeout }, async () => {
  const env = { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' };
  const bloom = bloomHome();
  const plan = makePlan(bloom, { tasks: { a: { does: AGENT } }, repo: { verify: VERIFY } });
  const inRepo = { cwd: plan.repo.path };
  const lesson = await bloom.json(['memory', 'add', LESSON], inRepo);

  const summary = 'Built the export.\n\nAdded the type test.';
  expect((await plan.run()).a).toMatchObject({ attempts: 2, summary, caveats: [CAVEAT] });
  expect(plan.repo.git('log', '-1', '--format=%b')).toContain(summary);
  for (const args of [['status'], ['show', 'a']])
    expect((await bloom.ok(args, { cwd: plan.cwd })).stdout).toContain(CAVEAT);

  const file = join(scratchFolder(), 'backup.gz');
  await bloom.ok(['backup', file]);
  await bloom.ok(['down']);
  const restored = bloomHome({ env });
  await restored.ok(['restore', file, '--elsewhere']);
  const repo = ['--repo', plan.repo.path];
  const { stdout } = await restored.ok(['memory', ...repo]);
  expect(stdout).toContain(`${lesson.id}  ${LESSON}`);
  expect(stdout).toContain(`verify: ${VERIFY}`);
  expect((await restored.ok(['doctor', ...repo])).stdout).toContain('passed in an earlier project');

  const repos = [{ name: 'shop', path: plan.repo.path }];
  const body = { message: 'Add an import', repos, settings: { autoApprove: true } };
  const { id } = await restored.api('/api/projects', body);
  await eventually(async () => (await restored.api(`/api/projects/${id}`)).repos[0]?.verify).toBe(
    VERIFY,
  );

  await restored.ok(['memory', 'remove', lesson.id]);
  const [{ entries }] = await restored.json(['memory'], inRepo);
  expect(entries.map(({ kind }) => kind)).toEqual(['commands', 'prd']);
});
