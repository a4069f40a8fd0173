import { existsSync } from 'node:fs';
import { sharedBloom } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { attemptsOf, eventually, makePlan, timeout } from './fixtures/plan.ts';

const bloom = sharedBloom();

describe('Lost work', { timeout }, () => {
  it('clean-up runs while a finished task waits to merge', async () => {
    const plan = makePlan(bloom, {
      git: { auto_cleanup_merged: true },
      settings: { merge: 'manual' },
      tasks: { early: { does: 'touch early' }, late: { does: 'touch late' } },
    });
    const { early, late } = await plan.run(3);
    const questions = await plan.command('questions');
    await plan.command('answer', questions.find(({ task }) => task === 'early').id, 'yes');
    await eventually(() => plan.repo.git('branch', '--list', early.branch)).toBe('');

    expect(existsSync(early.workspace)).toBe(false);
    expect(await plan.task('late')).toMatchObject({ status: 'in_progress' });
    expect(existsSync(late.workspace)).toBe(true);
    expect(plan.filesAt(late.branch)).toEqual(['app.js', 'late']);
    expect(plan.filesAt('main')).toEqual(['app.js', 'early']);
  });

  it('a person has uncommitted edits in their own checkout when a change merges', async () => {
    const plan = makePlan(bloom, {
      tasks: {
        beside: { does: 'touch beside' },
        over: { does: 'echo agent > app.js', keys: { depends_on: 'beside' } },
      },
    });
    plan.repo.write({ 'app.js': 'mine\n' });
    await plan.start();
    await eventually(async () => (await plan.task('over')).waitingFor).toContain('app.js');
    expect(plan.filesAt('main')).toEqual(['app.js', 'beside']);
    expect(plan.repo.read('app.js')).toBe('mine\n');
    expect(plan.repo.git('stash', 'list')).toBe('');

    plan.repo.git('restore', 'app.js');
    await eventually(async () => (await plan.task('over')).status).toBe('done');
    expect(plan.repo.read('app.js')).toBe('agent\n');
  });

  it('an agent leaves its branch before committing', async () => {
    const does = 'git checkout -q --detach; touch found; git add .; git commit -qm "Found again"';
    const plan = makePlan(bloom, { tasks: { stray: { does } } });
    await plan.run();
    expect(plan.repo.git('log', '--format=%s', 'main', '--', 'found')).toBe('Found again');
  });
});

describe('False done', { timeout }, () => {
  it('an agent edits, calls `bloom done`, and exits with nothing committed', async () => {
    const does = 'touch edit; bloom done --summary "All there"; signal claimed; await seen';
    const plan = makePlan(bloom, { tasks: { hasty: { does } } });
    await plan.start();
    await plan.signalled('claimed');
    expect((await plan.command('show', 'hasty')).status).toBe('in_progress');
    plan.signal('seen');
    expect((await plan.run()).hasty).toMatchObject({ status: 'done', summary: 'All there' });
    expect(plan.filesAt('main')).toEqual(['app.js', 'edit']);
  });

  it('an agent exits 0 having changed nothing', async () => {
    const plan = makePlan(bloom, {
      settings: { max_attempts: 2 },
      tasks: {
        idle: { does: 'echo "It is all done"' },
        heeds: { does: 'if grep -q "Nothing was changed"; then touch heeded; fi' },
      },
    });
    const tasks = await plan.run(3);
    expect([tasks.idle.status, tasks.heeds.status]).toEqual(['blocked', 'done']);
    expect(attemptsOf(tasks)).toEqual({ idle: 2, heeds: 2 });
    expect(await plan.read('/questions')).toMatchObject([
      { task: 'idle', text: expect.stringMatching(/2 attempts.*no change/) },
    ]);
  });
});

describe('Worktrees', { timeout }, () => {
  it('eight tasks start at once in one repo', async () => {
    const ids = [...'abcdefgh'];
    const meet = ids.map((id) => `await ${id}`).join('; ');
    const tasks = ids.map((id) => [id, { does: `signal ${id}; ${meet}; touch ${id}.txt` }]);
    const plan = makePlan(bloom, { settings: { max_agents: 8 }, tasks: Object.fromEntries(tasks) });
    expect(Object.values(attemptsOf(await plan.run()))).toEqual(ids.map(() => 1));
    expect(plan.filesAt('main')).toEqual(['app.js', ...ids.map((id) => `${id}.txt`)].sort());
  });

  it('branches `a/b` and `a-b`', async () => {
    const plan = makePlan(bloom, {
      tasks: {
        'a.b': { does: 'touch slash; signal one; await two', keys: { branch: 'a/b' } },
        'a-b': { does: 'touch dash; signal two; await one', keys: { branch: 'a-b' } },
      },
    });
    await plan.run();
    expect(['a/b', 'a-b', 'main'].map(plan.filesAt)).toEqual([
      ['app.js', 'slash'],
      ['app.js', 'dash'],
      ['app.js'],
    ]);
  });
});

describe('Dependencies', { timeout }, () => {
  it('A is approved and not yet merged', async () => {
    const plan = makePlan(bloom, {
      tasks: { a: { does: 'touch a' }, b: { does: 'cp a b', keys: { depends_on: 'a' } } },
    });
    plan.repo.write({ a: 'in the way of the merge\n' });
    await plan.start();
    await eventually(async () => (await plan.task('a')).stage).toBe('merging');
    expect(await plan.task('b')).toMatchObject({ status: 'todo', workspace: null });
    plan.repo.write({ a: null });
    await eventually(async () => (await plan.task('b')).status).toBe('done');
    expect(attemptsOf(await plan.run())).toEqual({ a: 1, b: 1 });
  });

  it("a diamond across branches, whose last worktree is cut without its dependencies' code", async () => {
    const plan = makePlan(bloom, {
      tasks: {
        top: { does: 'echo top > top', keys: { branch: 'top' } },
        left: { does: 'cp top left', keys: { branch: 'left', depends_on: 'top' } },
        right: { does: 'cp top right', keys: { branch: 'right', depends_on: 'top' } },
        tip: { does: 'cat left right > tip', keys: { depends_on: ['left', 'right'] } },
      },
    });
    expect(attemptsOf(await plan.run())).toEqual({ top: 1, left: 1, right: 1, tip: 1 });
    expect(plan.repo.read('tip')).toBe('top\ntop\n');
  });
});
