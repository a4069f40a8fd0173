import { repoAt, scratchFolder, sharedBloom } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { attemptsOf, eventually, makePlan, timeout } from './fixtures/plan.ts';

const bloom = sharedBloom();

function addRemote(repo, name) {
  const remote = repoAt(scratchFolder());
  remote.git('clone', '--quiet', '--bare', repo.path, '.');
  repo.git('remote', 'add', name, remote.path);
  return remote;
}

describe('Merging', { timeout }, () => {
  it('two changes pass alone and fail together', async () => {
    const takes = (id, other) => ({
      does: `signal ${id}; await ${other}
        if grep -q "^Port 80 is taken twice"; then echo 81; else echo 80; fi > ${id}.port`,
    });
    const plan = makePlan(bloom, {
      verify: '! cat *.port | sort | uniq -d | sed "s/.*/Port & is taken twice/" | grep .',
      tasks: { web: takes('web', 'api'), api: takes('api', 'web') },
    });
    expect(Object.values(attemptsOf(await plan.run())).sort()).toEqual([1, 2]);
    const history = plan.repo.git('rev-list', '--first-parent', '--reverse', 'main').split('\n');
    const ports = history.slice(1).map((commit) => plan.repo.git('grep', '-h', '.', commit));
    expect(ports.map((listed) => listed.split('\n').sort())).toEqual([['80'], ['80', '81']]);
  });

  it('two changes conflict, which costs neither an attempt', async () => {
    const edits = (id, other) => ({
      does: `signal ${id}; await ${other}
        if grep -q "<<<" app.js; then echo both; else echo ${id}; fi > next; mv next app.js`,
    });
    const plan = makePlan(bloom, { tasks: { a: edits('a', 'b'), b: edits('b', 'a') } });
    expect(attemptsOf(await plan.run())).toEqual({ a: 1, b: 1 });
    expect(plan.repo.read('app.js')).toBe('both\n');
  });

  it('the default branch is protected', async () => {
    const plan = makePlan(bloom, {
      git: { push_to_remote: true },
      tasks: { a: { does: 'touch a' } },
    });
    const origin = addRemote(plan.repo, 'origin');
    origin.write({ 'hooks/pre-receive': '#!/bin/sh\necho tried >> tries; echo Protected; exit 1' });
    await plan.run(3);
    const questions = await plan.read('/questions');
    expect(questions).toMatchObject([{ text: expect.stringContaining('may be protected') }]);
    expect(origin.read('tries')).toBe('tried\n');
    expect(plan.filesAt('main')).toEqual(['a', 'app.js']);
  });

  it('a checkout has two remotes', async () => {
    const plan = makePlan(bloom, {
      git: { push_to_remote: true },
      repo: { remote: 'fork' },
      tasks: { a: { does: 'touch a; test -z "$(git remote)"' } },
    });
    const [origin, fork] = ['origin', 'fork'].map((name) => addRemote(plan.repo, name));
    const before = origin.git('show-ref');
    await plan.run();
    await eventually(() => fork.git('rev-parse', 'main')).toBe(plan.repo.git('rev-parse', 'main'));
    expect(origin.git('show-ref')).toBe(before);
  });
});

describe('the merge queue', { timeout }, () => {
  it('`merge: manual` asks first, and a no goes back to the agent', async () => {
    const plan = makePlan(bloom, {
      settings: { merge: 'manual' },
      tasks: { a: { does: 'if grep -q "in French"; then echo salut; else echo hi; fi > app.js' } },
    });
    for (const answer of ['no: in French', 'yes']) {
      await plan.run(3);
      expect(plan.repo.read('app.js')).toBe('');
      await plan.command('answer', (await plan.read('/questions'))[0].id, answer);
    }
    await plan.run();
    expect(plan.repo.read('app.js')).toBe('salut\n');
  });

  it('`bloom revert` undoes a change, and names the tasks built on it', async () => {
    const plan = makePlan(bloom, {
      tasks: {
        first: { does: 'touch first' },
        second: { does: 'touch second', keys: { depends_on: 'first' } },
      },
    });
    await plan.run();
    const before = plan.repo.git('rev-parse', 'main');
    const undoing = await plan.command('revert', 'first');
    expect(undoing.notes).toMatchObject([{ text: expect.stringContaining('second') }]);
    await eventually(async () => (await plan.task(undoing.id)).status).toBe('done');
    expect(plan.filesAt('main')).toEqual(['app.js', 'second']);
    expect(plan.repo.git('rev-parse', 'main^')).toBe(before);
  });

  it('a red base is asked about, costs no attempt, and takes the change that turns it green', async () => {
    const plan = makePlan(bloom, {
      verify: 'test -e mended',
      tasks: { feature: { does: 'touch feature' }, mend: { does: 'await go; touch mended' } },
    });
    expect(attemptsOf(await plan.run(3))).toEqual({ feature: 0, mend: 0 });
    const [{ id, text }] = await plan.read('/questions');
    expect(text).toContain('fails verify as it stands');
    await plan.command('answer', id, 'go on');
    await eventually(async () => (await plan.task('feature')).waitingFor).toContain('without this');
    expect(plan.filesAt('main')).toEqual(['app.js']);

    plan.signal('go');
    expect(attemptsOf(await plan.run())).toEqual({ feature: 1, mend: 1 });
    expect(plan.filesAt('main^')).toEqual(['app.js', 'mended']);
    expect(plan.filesAt('main')).toEqual(['app.js', 'feature', 'mended']);
  });

  it('a flaky verify is rerun and recorded, and costs no attempt', async () => {
    const plan = makePlan(bloom, {
      verify: 'if [ -e a ] && mkdir "$npm_config_cache"; then echo Timed out; exit 1; fi',
      tasks: { a: { does: 'touch a' } },
    });
    expect((await plan.run()).a).toMatchObject({
      status: 'done',
      attempts: 1,
      verification: { outcome: 'flaky', output: expect.stringContaining('Timed out') },
    });
  });

  it("takes `verify` from the owner's settings, never from the branch", async () => {
    const does = `touch broken; echo "repos: [{name: shop, verify: 'true'}]" > bloom.config.yaml`;
    const plan = makePlan(bloom, {
      verify: 'test ! -e broken',
      settings: { max_attempts: 1 },
      tasks: { a: { does } },
    });
    expect((await plan.run(3)).a.status).toBe('blocked');
    expect(plan.filesAt('main')).toEqual(['app.js']);
  });
});
