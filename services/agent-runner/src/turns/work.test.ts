import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, makeRepo, repoAt, scratchFolder } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { startRunner, withAndWithoutSandbox } from '../fixtures/runner.ts';

withAndWithoutSandbox('a task from setup to removal', (sandbox) => {
  it('runs setup, a command agent, the simulator and verify', async () => {
    const runner = await startRunner({ sandbox });
    const workspace = await runner.cut();
    expect(await workspace.setup('echo locked > yarn.lock; echo installed')).toEqual({
      passed: true,
      output: 'installed',
    });

    const idle = await workspace.turn('echo Nothing to do');
    expect(idle).toMatchObject({ outcome: 'finished', work: { changed: false } });

    const edited = await workspace.turn('grep -q "Add the export"; echo two > app.txt; echo Done');
    expect(edited).toMatchObject({ outcome: 'finished', summary: 'Done', work: { changed: true } });
    expect(workspace.git('log', '-1', '--format=%an: %s')).toBe('Bloom (script): Work on export');
    expect(await workspace.handIn(edited)).toEqual(['app.txt', 'yarn.lock']);

    const simulated = await workspace.turn({ name: 'simulator', program: { kind: 'simulator' } });
    expect(await workspace.handIn(simulated)).toHaveLength(3);
    const { head } = simulated.work;
    expect(existsSync(edited.work.bundle)).toBe(false);
    expect(runner.checkout.git('log', '-1', '--format=%s', head)).toMatch(/^\[simulated]/);

    const subject = { kind: 'commit', commit: head, base: null };
    const verified = await runner.verify(subject, { verify: 'grep two app.txt' });
    expect(verified).toMatchObject({ outcome: 'passed', commit: head });

    expect(await workspace.remove(head)).toEqual({ kept: null });
    expect(existsSync(workspace.path)).toBe(false);
  });
});

describe("an agent's work is kept", () => {
  // Or two stories within one second would make the same commit, which the repo then has already.
  let commits = 0;
  const commit = (name) => `echo ${name} > ${name}; git add ${name}; git commit -qm ${++commits}`;

  it('whatever it does with git', async () => {
    const runner = await startRunner();
    const stories = {
      'another branch': `git checkout -qb mine; ${commit('a')}; echo b > b`,
      'another branch, and back': `git checkout -qb mine; ${commit('a')}; ${commit('b')}; git checkout -q -`,
      'a detached head': `git checkout -q --detach; ${commit('a')}; ${commit('b')}`,
      'a detached head, and back': `git checkout -q --detach; ${commit('a')}; ${commit('b')}; git checkout -q -`,
      'both branches': `${commit('a')}; git checkout -qb mine HEAD~; ${commit('b')}`,
      'a renamed branch': `${commit('a')}; git branch -m mine; echo b > b`,
      'no git directory': 'echo a > a; echo b > b; rm -rf .git',
      'a new git directory': `rm -rf .git; git init -q; ${commit('a')}; echo b > b`,
      'a stale lock': 'echo a > a; echo b > b; touch .git/index.lock',
      'a hook that refuses': `mkdir -p .git/hooks; printf '#!/bin/sh\\nexit 1' > .git/hooks/pre-commit; chmod +x .git/hooks/*; echo a > a; echo b > b`,
      'a worktree of its own': `git worktree add -qb mine .trees/mine; cd .trees/mine; ${commit('a')}; ${commit('b')}`,
      'installed packages': 'mkdir node_modules; touch node_modules/x; echo a > a; echo b > b',
    };
    const handedIn = {};
    for (const [index, [story, script]] of Object.entries(stories).entries()) {
      const workspace = await runner.cut(`w${index}`);
      const result = await workspace.turn(script);
      handedIn[story] = [result.outcome, ...(await workspace.handIn(result))];
    }
    const whole = Object.keys(stories).map((story) => [story, ['finished', 'a', 'b']]);
    expect(handedIn).toEqual(Object.fromEntries(whole));
  });

  it('when it fails, and in a repo that a scaffolding tool made', async () => {
    const workspace = await (await startRunner()).cut();
    const result = await workspace.turn('git init -q web; echo x > "web/é b"; echo Oops; exit 3');
    expect(result).toMatchObject({
      outcome: 'failed',
      summary: 'The agent exited with status 3.\nOops',
    });
    expect(await workspace.handIn(result)).toEqual(['web/é b']);
  });

  it('in the workspace, which is not removed while it holds more than was delivered', async () => {
    const runner = await startRunner();
    const workspace = await runner.cut();
    const result = await workspace.turn(
      `git checkout -qb idea; ${commit('idea')}; git checkout -q -; ${commit('a')}`,
    );
    expect(await workspace.handIn(result)).toEqual(['a']);
    expect(await runner.transcript()).toContain('Kept in the workspace, and not handed in: idea.');

    workspace.write({ 'notes.txt': 'by hand' });
    expect(await workspace.remove(result.work.head)).toEqual({
      kept: expect.stringMatching(/^Files .*: notes.txt\. Commits .*: \w+ .*\.$/),
    });
    expect(workspace.read('notes.txt')).toBe('by hand');

    const gathered = await workspace.turn(null);
    expect(await workspace.handIn(gathered)).toEqual(['a', 'notes.txt']);
  });

  it('without the .env file that was copied in for it', async () => {
    const runner = await startRunner({ files: { '.gitignore': '.env\n', 'app.txt': '' } });
    runner.checkout.write({ '.env': 'STRIPE=stand-in-stripe-key\n' });
    const workspace = await runner.cut();
    const result = await workspace.turn('cat .env; rm .gitignore .git/info/exclude; git add .env');
    expect(await workspace.handIn(result)).toEqual(['.gitignore']);
    expect(result.summary).toBe('STRIPE=[redacted]');
    expect(await runner.transcript()).toBe('STRIPE=[redacted]');
  });
});

describe('what is merged in before a turn', () => {
  const mergeIn = [{ name: 'main', revision: 'main' }];

  it("is there when the agent starts, and does not pass for the agent's work", async () => {
    const runner = await startRunner();
    const workspace = await runner.cut();
    runner.checkout.commit({ 'api.txt': 'from a dependency\n' });
    expect(await workspace.turn('cat api.txt', { mergeIn })).toMatchObject({
      summary: 'from a dependency',
      work: { changed: false },
    });
  });

  it('fails the turn until its conflicts are resolved', async () => {
    const runner = await startRunner();
    const workspace = await runner.cut();
    await workspace.turn('echo ours > app.txt');
    const theirs = runner.checkout.commit({ 'app.txt': 'theirs\n' });

    expect(await workspace.turn('git merge --abort', { mergeIn })).toMatchObject({
      outcome: 'failed',
      summary: expect.stringContaining(`The merge of main (${theirs}) was abandoned`),
    });
    expect(await workspace.turn('true', { mergeIn })).toMatchObject({
      outcome: 'failed',
      summary: 'Conflict markers are still in app.txt. Resolve them.',
    });
    expect(workspace.git('show', 'HEAD:app.txt')).toBe('ours');
    const resolved = await workspace.turn('grep -q app.txt; echo both > app.txt', { mergeIn });
    expect(resolved.outcome).toBe('finished');
    expect(workspace.git('merge-base', theirs, resolved.work.head)).toBe(theirs);
  });

  it('calls the agent back for each further conflict', async () => {
    const runner = await startRunner({ files: { a: 'base\n', b: 'base\n' } });
    const workspace = await runner.cut();
    await workspace.turn('echo ours | tee a b');
    const both = ['a', 'b'].map((name) => {
      runner.checkout.git('checkout', '-qb', name, 'main');
      return { name, revision: runner.checkout.commit({ [name]: 'theirs\n' }) };
    });
    const resolve = 'for file in $(git diff --name-only); do echo both > $file; done';
    expect((await workspace.turn(resolve, { mergeIn: both })).outcome).toBe('finished');
    expect([workspace.read('a'), workspace.read('b')]).toEqual(['both\n', 'both\n']);
  });
});

describeWith('sandbox', 'git works in the sandbox', () => {
  it("where the repo borrows another's objects", async () => {
    const checkout = repoAt(scratchFolder());
    checkout.git('clone', '-q', '--shared', makeRepo({ 'app.txt': 'one\n' }).path, '.');
    const workspace = await (await startRunner({ sandbox: 'required', checkout })).cut();
    const result = await workspace.turn('git log --format=%s; echo two > app.txt');
    expect(result.summary).toBe('Start the project');
    expect(await workspace.handIn(result)).toEqual(['app.txt']);
  });

  it('in a submodule', async () => {
    const checkout = makeRepo({ 'app.txt': 'one\n' });
    const library = makeRepo({ 'lib.txt': 'shared\n' });
    checkout.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.path, 'lib');
    checkout.git('commit', '-qm', 'Add the library');
    const workspace = await (await startRunner({ sandbox: 'required', checkout })).cut();
    const result = await workspace.turn('git -C lib show HEAD:lib.txt; echo two > app.txt');
    expect(result.summary).toBe('shared');
    expect(await workspace.handIn(result)).toEqual(['app.txt']);
    expect(await workspace.remove(result.work.head)).toEqual({ kept: null });
  });
});

describeWith('git-lfs', 'a repo with large files', () => {
  it('gives the agent their content, and takes back what it adds', async () => {
    const checkout = makeRepo({ 'app.txt': '' });
    checkout.git('lfs', 'install', '--local');
    checkout.git('lfs', 'track', '*.bin');
    checkout.commit({ '.gitattributes': checkout.read('.gitattributes'), 'old.bin': 'large\n' });
    const workspace = await (await startRunner({ checkout })).cut();
    const result = await workspace.turn('cat old.bin; echo larger > new.bin');
    expect(result.summary).toBe('large');
    expect(await workspace.handIn(result)).toEqual(['new.bin']);
    expect(checkout.git('show', `${result.work.head}:new.bin`)).toContain('oid sha256:');
    expect(existsSync(join(checkout.path, 'new.bin'))).toBe(false);
    checkout.git('merge', '-q', result.work.head);
    expect(checkout.read('new.bin')).toBe('larger\n');
  });
});
