import { describeWith, makeRepo, sharedBloom } from '@bloom/testing';
import { expect, it } from 'vitest';
import { filesOn, givenRoot, stderrOf } from './fixtures/root.ts';

const bloom = sharedBloom();

const PLAN = `# The shop
tasks:
  - id: slow   # takes a while
    title: Slow
    status: todo

  - id: dropped
    title: Dropped
    depends_on: slow

  - id: kept
    title: 'Kept'
    depends_on: slow
`;

it('takes in edits during a run, survives a slip, and repeats nothing afterwards', async () => {
  const { run, ok, json, edit, folder, statuses, open, trace, desk } = givenRoot(bloom, {
    tasks: PLAN,
    scripts: { slow: 'wait_for go' },
  });
  const running = run('run');
  const told = stderrOf(running);
  await expect.poll(statuses).toMatchObject({ slow: 'in_progress' });

  edit((text) => text.replace('depends_on: slow', 'depends_on: slwo'));
  await expect.poll(told).toContain('Did you mean "slow"?');
  expect(await json('list')).toHaveLength(3);
  edit((text) =>
    text
      .replace(/ {2}- id: dropped[^]*?slwo/, '  - id: added\n    title: Added')
      .replace("'Kept'", "'Kept'\n    instructions: Paint it green"),
  );
  await expect.poll(statuses).toMatchObject({ added: 'done' });
  open('go');

  expect(await running).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('1 cancelled'),
  });
  expect(desk.read('kept.prompt')).toContain('Paint it green');
  const finished = `# The shop
tasks:
  - id: slow   # takes a while
    title: Slow
    status: done

  - id: added
    title: Added
    status: done

  - id: kept
    title: 'Kept'
    status: done
    instructions: Paint it green
    depends_on: slow
`;
  expect(folder.read('tasks.yaml')).toBe(finished);

  // An editor that was left open puts the old statuses back.
  edit((text) => text.replaceAll('status: done', 'status: todo'));
  expect((await ok('run')).stderr).toContain('has slow as todo, but it is done');
  expect(folder.read('tasks.yaml')).toBe(finished);
  expect(trace()).toHaveLength(6);

  edit((text) => `${text}  - { id: later, title: Later }\n`);
  expect(await json('next')).toMatchObject([{ id: 'later' }]);
  expect(await json('status')).toMatchObject({ status: 'paused' });
});

it('starts nothing twice for two runs at once, pauses at Ctrl-C, and resumes with the work kept', async () => {
  const repo = makeRepo({ 'README.md': 'Shop' });
  const { run, ok, json, has, open, trace, statuses } = givenRoot(bloom, {
    repos: { api: repo },
    scripts: { a: 'echo turn >> a.txt; touch "$desk/begun"; wait_for go' },
    tasks: `tasks:
  - { id: a, title: A, repo: api }
  - { id: b, title: B, repo: api, depends_on: a }
`,
  });
  const runs = [run('run'), run('run')];
  const told = runs.map(stderrOf);
  await expect
    .poll(() => has('begun') && told.every((text) => text().includes('a: working')))
    .toBe(true);

  runs[0].kill('SIGINT');

  expect(await runs[0]).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('is paused'),
  });
  expect((await runs[1]).exitCode).toBe(3);
  expect(await json('status')).toMatchObject({ status: 'paused' });
  expect(trace()).toEqual(['start a']);

  const resumed = Promise.all([ok('run'), ok('run')]);
  await expect.poll(trace).toHaveLength(2);
  open('go');
  await resumed;

  expect(trace()).toEqual(['start a', 'start a', 'end a', 'start b', 'end b']);
  expect(repo.read('a.txt')).toBe('turn\nturn\n');
  expect(filesOn(repo, 'main')).toEqual(['a.txt', 'b.txt']);
  expect(statuses()).toEqual({ a: 'done', b: 'done' });
});

describeWith('sandbox', 'a task with no repo', () => {
  it('cannot write the plan files, even after Bloom has replaced one', async () => {
    const { run, statuses, open, has, folder } = givenRoot(bloom, {
      files: { 'PRD.md': 'Mine' },
      scripts: {
        a: `touch "$desk/begun"; wait_for go
for file in tasks.yaml PRD.md; do echo "# agent" >> $file || true; done
echo ok > report.md
echo "merge: auto" > bloom.config.yaml`,
      },
      tasks: 'tasks:\n  - { id: a, title: A }\n',
    });
    const running = run('run');
    await expect.poll(() => has('begun')).toBe(true);
    await run('note', 'a', 'Written while the agent runs');
    open('go');
    await running;

    expect((await run('run')).stderr).toContain('A bloom.config.yaml has appeared');
    folder.write({ 'bloom.config.yaml': null });
    await run('run');
    expect(statuses()).toEqual({ a: 'done' });
    expect(folder.read('report.md')).toBe('ok\n');
    expect(folder.read('PRD.md')).toBe('Mine');
    expect(folder.read('tasks.yaml')).not.toContain('# agent');
  });
});
