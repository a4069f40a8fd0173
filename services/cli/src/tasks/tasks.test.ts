import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo, sharedBloom } from '@bloom/testing';
import { expect, it } from 'vitest';
import { givenPlan } from './fixtures/plan-folder.ts';

const bloom = sharedBloom();

const TWO = `tasks:
  - id: schema # first
    title: Add the schema
  - id: routes
    title: Add the routes
    depends_on: schema
`;

const configFor = (repo, rest) => ({
  'bloom.config.yaml': `review: none\nrepos: [{ name: shop, path: ${repo.path} }]\n${rest}`,
});

it('works on a plan file that was never run, takes in edits and writes changes back', async () => {
  const { json, text, run, read, write } = givenPlan(bloom, TWO);

  expect(await json('next')).toMatchObject([{ id: 'schema', status: 'ready_for_agent' }]);
  expect(await json('block', 'schema', 'needs', 'a', 'key')).toMatchObject({
    status: 'blocked',
    waitingFor: expect.stringContaining('needs a key'),
  });
  expect(read('tasks.yaml')).toMatch(/# first[^]*status: blocked/);
  expect(await json('reset', 'schema')).toMatchObject({ status: 'ready_for_agent' });
  expect(await json('done', 'schema')).toMatchObject({ status: 'done', attempts: 0 });
  expect(await json('assign', 'routes', 'codex')).toMatchObject({ status: 'assigned' });

  write({ 'tasks.yaml': `${read('tasks.yaml')}  - { id: ünï, title: Late }\n` });
  await json('note', 'ünï', 'plain \u001b[2Jtext');
  expect(await text('show', 'ünï')).toContain('owner: plain text');
  await json('cancel', 'ünï');
  expect(await json('list', 'Cancelled')).toMatchObject([{ id: 'ünï' }]);

  expect((await run('show', 'shema')).stderr).toContain('Did you mean "schema"?');
  expect((await run('list', 'sleeping')).exitCode).toBe(2);
});

it('names a damaged record of the last import, and loses no work when that is deleted', async () => {
  const { json, run, read, write } = givenPlan(bloom, 'tasks: [{ id: recalled, title: Once }]');
  const unrun = read('tasks.yaml');
  await json('done', 'recalled');
  const folder = join(bloom.home, 'plans');
  const record = readdirSync(folder)
    .map((name) => join(folder, name))
    .find((file) => readFileSync(file, 'utf8').includes('recalled'));
  writeFileSync(record, '');
  write({ 'tasks.yaml': unrun });

  expect((await run('list')).stderr).toContain(`${record} is damaged. Delete it`);

  rmSync(record);
  expect(await json('list')).toMatchObject([{ id: 'recalled', status: 'done' }]);
  expect(read('tasks.yaml')).toContain('status: done');
});

it('labels simulated work, follows its logs to the end, and reverts it', async () => {
  const repo = makeRepo({ 'README.md': 'Shop' });
  const tasks = TWO.replaceAll('    title:', '    repo: shop\n    title:');
  const { json, text, run } = givenPlan(bloom, tasks, configFor(repo, 'default_agent: simulator'));
  await json('list');

  const following = run('logs', 'routes', '--follow', '--json');
  await json('run');

  const followed = (await following).stdout.split('\n').map((line) => JSON.parse(line));
  expect(followed).toEqual(await json('logs', 'routes'));
  expect(await text('list')).toMatch(/^schema +done \(simulated\)/m);
  expect(await text('revert', 'schema')).toMatch(/revert-schema[^]*routes/);
  await expect.poll(async () => (await json('show', 'revert-schema')).status).toBe('done');

  const { id } = await json('status');
  expect((await run('revert', '--all')).stderr).toContain('Say which project');
  expect((await run('revert', 'routes', '--all', '-p', id)).stderr).toContain('Either name a task');
  expect(await text('revert', '--all', '--project', id)).toContain('Reverting all of');
  expect(await json('status', '--wait')).toMatchObject({ status: 'reverted' });
  expect(await text('status')).toMatch(/^Tasks +0 of 2 tasks done, 2 reverted$/m);
  expect(await text('list')).toMatch(/^routes +reverted \(simulated\)/m);
  expect(await text('show', 'routes')).toMatch(/^Reverted by +revert-all$/m);
  expect(await text('why', '--task', 'routes')).toMatch(
    /^routes is reverted[^]*Reverted by revert-all/,
  );
  expect((await run('revert', '--all', '-p', id)).stderr).toContain('is reverted already');
});

it('serves an agent inside its worktree, which can ask but cannot answer or cancel', async () => {
  const script = `set -e
# The answer that it did not wait for brings a second turn.
if [ -e colour.txt ]; then cat > told.txt; exit; fi
bloom note "$BLOOM_TASK_ID" "I see $(bloom list --json | grep -o '"waitingFor"' | wc -l | tr -d ' ')"
bloom show > shown.txt
bloom cancel "$BLOOM_TASK_ID" || echo refused > cancel.txt
question=$(bloom ask me Tabs? --type yes_no --json | cut -d'"' -f4)
bloom answer "$question" yes 2> answer.txt || true
bloom ask me Colour? --choices red,blue --wait > colour.txt
bloom done --summary Painted
`;
  const repo = makeRepo({ 'agent.sh': script });
  const config = configFor(repo, 'agents: { me: { command: [sh, agent.sh] } }\ndefault_agent: me');
  const { json, run } = givenPlan(
    bloom,
    'tasks: [{ id: paint, title: Paint, repo: shop }]',
    config,
  );
  const asked = () => json('questions', '-f', 'tasks.yaml');
  await json('list');

  await run('run');
  await expect.poll(asked).toHaveLength(2);
  const [tabs, colour] = await asked();
  await json('answer', tabs.id, 'no');
  await json('answer', colour.id, 'Blue');
  await expect
    .poll(async () => (await json('show', 'paint')).notes)
    .toContainEqual(expect.objectContaining({ text: 'I see 1' }));
  await expect.poll(async () => (await json('show', 'paint')).status).toBe('done');

  expect(repo.read('colour.txt')).toBe('blue\n');
  expect(repo.read('told.txt')).toContain('You asked: Tabs?');
  expect(repo.read('shown.txt')).toContain('paint: Paint');
  expect(repo.read('cancel.txt')).toBe('refused\n');
  expect(repo.read('answer.txt')).toContain('Only a person can');
});
