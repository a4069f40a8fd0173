import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { aSession } from '../../../../libs/agents/src/fixtures/turn.ts';
import { givenPanes } from '../fixtures/panes.ts';
import { appears, startRunner } from '../fixtures/runner.ts';

const FILES = { 'app.txt': 'one\n', 'other.txt': 'other\n' };

function adasRepo(files = FILES) {
  const checkout = makeRepo(files);
  checkout.git('config', 'user.name', 'Ada');
  checkout.git('config', 'user.email', 'ada@example.com');
  return checkout;
}

async function givenRunner(files = FILES) {
  const runner = await startRunner({ checkout: adasRepo(files) });
  let prompts = 0;
  const open = async (id = 'export', how = {}) => {
    const workspace = await runner.cut(id, how);
    const turn = (script, approved, more = {}) =>
      workspace.turn(script, { person: { merged: [], approved, coauthor: 'script' }, ...more });
    return {
      ...workspace,
      say: (script) =>
        workspace.turn(script, { brief: aSession('Go on', { prompt: { number: ++prompts } }) }),
      merge: (approved) => turn(null, approved),
      rework: turn,
    };
  };
  return { runner, open };
}

/** All of git's state that is the person's. The index is compared byte for byte. */
function gitState({ path, git }) {
  const read = (name) =>
    existsSync(join(path, '.git', name)) && readFileSync(join(path, '.git', name), 'hex');
  const names = ['HEAD', 'index', 'index.lock', 'MERGE_HEAD', 'rebase-merge/git-rebase-todo'];
  return [git('for-each-ref', 'refs/heads', 'refs/stash'), ...names.map(read)];
}

const attempt = (workspace, ...args) => expect(() => workspace.git(...args)).toThrow();

function conflictOn(workspace, branch) {
  workspace.git('switch', '-qc', branch);
  workspace.commit({ 'app.txt': 'theirs\n' });
  workspace.git('switch', '-q', '-');
  workspace.commit({ 'app.txt': 'ours\n' });
}

describe("a turn in a person's workspace", () => {
  it('saves its result, and leaves whatever they were in the middle of', async () => {
    const { runner, open } = await givenRunner();
    const stories = {
      'half-done edits': (w) => {
        w.write({ 'app.txt': 'staged\n' });
        w.git('add', 'app.txt');
        w.write({ 'app.txt': 'half\n' });
      },
      'a private branch': (w) => {
        w.git('switch', '-qc', 'experiment');
        w.commit({ 'app.txt': 'spike\n' });
      },
      'a detached head': (w) => {
        w.git('switch', '-q', '--detach');
        w.commit({ 'app.txt': 'detached\n' });
      },
      'a rebase': (w) => {
        conflictOn(w, 'side');
        attempt(w, 'rebase', 'side');
      },
      'a merge': (w) => {
        conflictOn(w, 'side');
        attempt(w, 'merge', 'side');
      },
      'a commit in progress': (w) => w.write({ 'app.txt': 'half\n', '.git/index.lock': '' }),
    };
    for (const [index, [story, arrange]] of Object.entries(stories).entries()) {
      const workspace = await open(`w${index}`);
      arrange(workspace);
      const [before, text] = [gitState(workspace), workspace.read('app.txt')];
      const result = await workspace.say('echo new > new.txt');

      expect(gitState(workspace), story).toEqual(before);
      expect(workspace.read('app.txt'), story).toBe(text);
      expect(result.outcome, story).toBe('finished');
      expect(await workspace.handIn(result), story).toEqual(['app.txt', 'new.txt']);
      const branch = `bloom/w${index}`;
      expect(runner.checkout.git('rev-parse', branch), story).toBe(
        workspace.git('rev-parse', branch),
      );
    }
  });

  it('saves the files of a nested repo, and leaves that repo and a worktree as they are', async () => {
    const workspace = await (await givenRunner()).open();
    workspace.git('worktree', 'add', '-qb', 'mine', '.trees/mine');
    workspace.write({ '.trees/mine/half.txt': '' });
    const result = await workspace.say(
      'git init -q web; git init -q web/in; echo x | tee web/a web/in/b',
    );
    expect(await workspace.handIn(result)).toEqual(['web/a', 'web/in/b']);
    expect(existsSync(join(workspace.path, 'web/.git'))).toBe(true);
    expect(workspace.git('-C', '.trees/mine', 'status', '--porcelain')).toBe('?? half.txt');
  });

  it('gives a workspace that an older Bloom cut its target, as does reading its diff', async () => {
    const workspace = await (await givenRunner()).open();
    const forget = () => {
      for (const ref of ['refs/heads/main', 'refs/remotes/origin/main'])
        workspace.git('update-ref', '-d', ref);
    };
    workspace.write({ 'app.txt': 'two\n' });
    forget();
    expect((await workspace.say('git diff --name-only main')).summary).toBe('app.txt');
    forget();
    await workspace.diff();
    expect(workspace.git('diff', '--name-only', 'origin/main')).toBe('app.txt');
  });
});

describe("a person's merge", () => {
  it('is of their own change, where the target has dropped a commit under it', async () => {
    const { runner, open } = await givenRunner();
    runner.checkout.commit({ 'password.txt': 'oops' });
    const workspace = await open();
    workspace.write({ 'mine.txt': 'by hand\n' });
    runner.checkout.git('reset', '-q', '--hard', 'HEAD~');
    expect((await workspace.merge('nothing')).work.unapproved.files).toEqual(['mine.txt']);
  });

  it('commits the diff that they saw, in their name, once', async () => {
    const workspace = await (await givenRunner()).open();
    await workspace.say('echo two > app.txt');
    workspace.write({ 'mine.txt': 'by hand\n' });
    const { id } = await workspace.diff();
    const result = await workspace.merge(id);

    expect(await workspace.handIn(result)).toEqual(['app.txt', 'mine.txt']);
    expect(workspace.git('status', '--porcelain')).toBe('');
    expect(workspace.git('log', '--format=%H %an: %B', 'main..')).toBe(
      `${result.work.head} Ada: Add the export\n\nCo-authored-by: Bloom (script) <bloom@localhost>`,
    );
    expect((await workspace.merge(id)).work.head).toBe(result.work.head);
  });

  it('commits nothing where the files have changed since, and says how', async () => {
    const { runner, open } = await givenRunner({
      ...FILES,
      '.gitignore': '.env\n',
      '.gitattributes': '*.key filter=git-crypt\n',
    });
    runner.checkout.write({ '.env': 'STRIPE_KEY=stand-in-stripe-key\n' });
    const workspace = await open();
    workspace.write({ 'app.txt': 'two\n' });
    const { id } = await workspace.diff();
    await workspace.say('echo late > late.txt; cat .env >> late.txt; echo hidden > a.key');
    const before = gitState(workspace);

    const { unapproved } = (await workspace.merge(id)).work;
    expect(unapproved).toMatchObject({
      files: ['a.key', 'late.txt'],
      diff: (await workspace.diff()).id,
    });
    expect(unapproved.patch).not.toContain('hidden');
    expect(unapproved.patch).toContain('+late\n+STRIPE_KEY=[redacted]');
    expect(gitState(workspace)).toEqual(before);
  });

  it('takes the same change after they commit it, or merge the target into it', async () => {
    const { runner, open } = await givenRunner();
    const workspace = await open();
    workspace.write({ 'app.txt': 'two\n' });
    const { id } = await workspace.diff();
    workspace.git('commit', '-qam', 'Mine');
    workspace.git('merge', '-q', '--no-edit', runner.checkout.commit({ 'landed.txt': '' }));
    const { work } = await workspace.merge(id);
    expect(work.unapproved).toBeUndefined();
    expect(work.head).toBe(workspace.git('rev-parse', 'HEAD'));
  });

  it('takes the branch that they are on, and waits while they are in a rebase', async () => {
    const workspace = await (await givenRunner()).open();
    conflictOn(workspace, 'side');
    attempt(workspace, 'rebase', 'side');
    const before = gitState(workspace);
    expect((await workspace.merge('anything')).work.obstacle).toContain('the middle of a rebase');
    expect(gitState(workspace)).toEqual(before);

    workspace.git('rebase', '--abort');
    workspace.git('switch', '-qc', 'mine');
    workspace.write({ 'mine.txt': '' });
    const { work } = await workspace.merge((await workspace.diff()).id);
    expect(workspace.git('branch', '--show-current')).toBe('mine');
    expect(workspace.git('rev-parse', 'mine', 'bloom/export')).toBe(`${work.head}\n${work.head}`);
  });

  it('takes an attachment out of the commits, and leaves what setup made', async () => {
    const { runner, open } = await givenRunner();
    const workspace = await open();
    await workspace.setup('echo generated > made.txt');
    workspace.commit({ '.bloom/attachments/shot.png': '', 'app.txt': 'two\n' });
    workspace.git('rm', '-q', '--cached', '--ignore-unmatch', 'made.txt');
    const result = await workspace.merge((await workspace.diff()).id);
    expect(await workspace.handIn(result)).toEqual(['app.txt']);
    expect(runner.checkout.git('log', '--all', '--format=%s', '--', '.bloom')).toBe('');
  });

  it("asks about a hook's rewrite before it is committed", async () => {
    const { runner, open } = await givenRunner();
    const hook = join(runner.checkout.path, '.git/hooks/pre-commit');
    runner.checkout.write({ '.git/hooks/.keep': '' });
    writeFileSync(hook, '#!/bin/sh\necho TWO > app.txt; git add app.txt\n', { mode: 0o755 });
    const workspace = await open();
    workspace.write({ 'app.txt': 'two\n' });

    const { unapproved } = (await workspace.merge((await workspace.diff()).id)).work;
    expect(unapproved.patch).toContain('-two\n+TWO');
    expect(workspace.git('show', 'HEAD:app.txt')).toBe('two');
    const { work } = await workspace.merge(unapproved.diff);
    expect(work).toMatchObject({ passedHooks: true, head: workspace.git('rev-parse', 'HEAD') });
    expect(workspace.git('show', 'HEAD:app.txt')).toBe('TWO');
  });
});

describe("an agent's rework of a person's merge", () => {
  const mergeIn = [{ name: 'main', revision: 'main' }];

  async function givenMerged() {
    const { runner, open } = await givenRunner();
    const workspace = await open();
    workspace.write({ 'app.txt': 'two\n' });
    const { id } = await workspace.diff();
    await workspace.handIn(await workspace.merge(id));
    return { runner, workspace, id };
  }

  it('is shown, and not committed', async () => {
    const { workspace, id } = await givenMerged();
    const before = gitState(workspace);
    const { work } = await workspace.rework(
      'grep -q "A person works here"; echo three > app.txt',
      id,
    );
    expect(work.unapproved.patch).toContain('-two\n+three');
    expect(gitState(workspace)).toEqual(before);
  });

  it('needs no new yes for a clean merge of the target', async () => {
    const { runner, workspace, id } = await givenMerged();
    runner.checkout.commit({ 'landed.txt': '' });
    const result = await workspace.rework('test -f landed.txt', id, { mergeIn });
    expect(result.work.unapproved).toBeUndefined();
    expect(await workspace.handIn(result)).toEqual(['app.txt']);
  });

  it("shows a conflict's resolution, and commits the merge at the yes", async () => {
    const { runner, workspace, id } = await givenMerged();
    const head = workspace.git('rev-parse', 'HEAD');
    const theirs = runner.checkout.commit({ 'app.txt': 'theirs\n' });
    expect((await workspace.rework('git merge --abort', id, { mergeIn })).summary).toContain(
      'was abandoned',
    );
    expect((await workspace.rework('true', id, { mergeIn })).summary).toContain('Conflict markers');

    const { unapproved } = (await workspace.rework('echo both > app.txt', id, { mergeIn })).work;
    expect(unapproved).toMatchObject({
      files: ['app.txt'],
      patch: expect.stringContaining('+both'),
    });
    expect(workspace.git('rev-parse', 'HEAD')).toBe(head);

    expect(await workspace.handIn(await workspace.merge(unapproved.diff))).toEqual(['app.txt']);
    expect(workspace.git('log', '-1', '--format=%P')).toBe(`${head} ${theirs}`);
    expect(workspace.git('status', '--porcelain')).toBe('');
    expect(existsSync(join(workspace.path, '.git/MERGE_HEAD'))).toBe(false);
  });

  it('does not begin on their private branch, or over their edits', async () => {
    const { runner, workspace, id } = await givenMerged();
    runner.checkout.commit({ 'other.txt': 'landed\n' });
    workspace.write({ 'other.txt': 'half\n' });
    const rework = () => workspace.rework('touch ran', id, { mergeIn });
    await expect(rework()).rejects.toThrow('uncommitted edits are in the way: other.txt.');
    workspace.git('switch', '-qc', 'experiment');
    await expect(rework()).rejects.toThrow('git switch bloom/export');
    expect(workspace.git('status', '--porcelain')).toContain('M other.txt');
    expect(existsSync(join(workspace.path, 'ran'))).toBe(false);
  });
});

describe("a task's own turn", () => {
  const WAITS = 'echo two > app.txt; touch .git/begun; until [ -f .git/go ]; do sleep 0.05; done';

  it.each([
    ['is left uncommitted once a person steps in, even while it runs', undefined],
    ['is committed as ever where only its agent has opened a pane', true],
  ])('%s', async (_, byAgent) => {
    const { workspace, record } = await givenPanes();
    const turn = workspace.turn(WAITS);
    await appears(workspace, '.git/begun');
    const layout = { tabs: [], selected: null };
    await record('LayoutChanged', { workspace: 'export', layout, byAgent });
    workspace.write({ 'half.txt': '', '.git/go': '' });

    const { work } = await turn;
    expect(work.unapproved?.files).toEqual(byAgent ? undefined : ['app.txt', 'half.txt']);
    expect(workspace.git('rev-parse', 'HEAD')).toBe(byAgent ? work.head : workspace.base);
  });
});

describe("a person's workspace that is archived with its branch", () => {
  it('is restored with their commits and the saved edits, which setup does not take for its own', async () => {
    const { runner, open } = await givenRunner();
    const workspace = await open();
    workspace.write({ 'mine.txt': '' });
    workspace.git('add', '.');
    workspace.git('commit', '-qm', 'Mine');
    const { commits, removed } = await workspace.archive({ findCommits: true });
    expect(removed).toBe(false);
    expect(await workspace.handIn({ work: commits })).toEqual(['mine.txt']);
    expect(runner.checkout.git('log', '-1', '--format=%s', 'bloom/export')).toBe('Mine');

    await workspace.handIn(await workspace.say('echo two > app.txt; echo new > new.txt'));
    const named = (await workspace.archive({ deleteBranch: true })).atStake;
    expect(named.flatMap(({ items }) => items)).toEqual(
      expect.arrayContaining(['app.txt', 'new.txt']),
    );
    expect(await workspace.archive({ findCommits: true })).toMatchObject({
      removed: true,
      atStake: [],
    });

    const restored = await open('export', { restoring: true });
    await restored.setup('true');
    expect(restored.git('status', '--porcelain')).toMatch(/M app.txt\n\?\? new.txt/);
    expect((await restored.diff()).patch).toMatch(/app\.txt[^]*mine\.txt[^]*new\.txt/);
    expect(restored.git('diff', '--name-only', 'main')).toBe('app.txt\nmine.txt');
  });
});

describe('a commit in a terminal', () => {
  it("bears another account's name, and not the operator's, unless they set their own", async () => {
    const { terminal, workspace, ask } = await givenPanes({ checkout: adasRepo() });
    const author = { name: 'Sam', email: 'sam@example.com' };
    const shell = await terminal('one', { author });
    await shell.enter(
      "git commit -q --allow-empty -m Mine && git log -1 --format='%s by %an' | cat",
    );
    await shell.shows(/Mine by Sam/);
    workspace.git('config', 'user.name', 'Samira');
    await ask('WorkspaceDiff', { merged: [], author });
    expect(workspace.git('config', 'user.name')).toBe('Samira');
  });

  it('bears the name of whoever typed it', async () => {
    const { terminal, workspace } = await givenPanes({ checkout: adasRepo() });
    workspace.git('branch', '-D', 'main');
    workspace.git('update-ref', '-d', 'refs/remotes/origin/main');
    const shell = await terminal();
    const commit = (n) =>
      `git commit -q --allow-empty -m ${n} && git log -1 --format='%s by %an' main.. | cat`;
    await shell.enter(commit(1));
    await shell.shows(/1 by Ada/);
    await shell.ask('WriteTerminal', { data: commit(2), key: 'enter', agent: 'codex' });
    await shell.shows(/2 by Bloom \(codex\)/);
    await shell.enter(commit(3));
    await shell.shows(/3 by Ada/);
  });
});
