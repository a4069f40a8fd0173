import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo, repoAt, scratchFolder } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { bareCloneOf, makeProject, makeWorker, refusal } from '../fixtures/worker.ts';

const FILES = { 'README.md': 'Shop\n', 'apps/web/index.js': '1\n' };

describe('a repo on disk', () => {
  it('is the same repo from its checkout, a linked worktree, a link and its git directory', async () => {
    const { open } = makeWorker();
    const owner = makeRepo(FILES);
    const folder = scratchFolder();
    owner.git('worktree', 'add', '-b', 'side', join(folder, 'side'));
    symlinkSync(owner.path, join(folder, 'link'));
    const paths = [`${owner.path}/`, `${folder}/side`, `${folder}/link`, `${owner.path}/.git`];
    for (const path of paths) {
      expect(await open({ path })).toMatchObject({ path: owner.path, defaultBranch: 'main' });
    }
  });

  it('is the bare repo, from itself and from its worktrees', async () => {
    const { open } = makeWorker();
    const bare = bareCloneOf(makeRepo(FILES, { branch: 'release/2' }));
    const worktree = join(scratchFolder(), 'side');
    bare.git('worktree', 'add', '-b', 'main', worktree);
    for (const path of [bare.path, worktree]) {
      expect(await open({ path })).toMatchObject({ path: bare.path, defaultBranch: 'release/2' });
    }
  });

  it('has its default branch wherever the owner happens to be', async () => {
    const { open } = makeWorker();
    const upstream = makeRepo(FILES, { branch: '開発' });
    const clone = repoAt(scratchFolder());
    clone.git('clone', upstream.path, '.');
    clone.git('switch', '-c', 'main');
    const local = makeRepo(FILES, { branch: 'master' });
    local.git('switch', '-c', 'feature');

    expect((await open({ path: upstream.path })).defaultBranch).toBe('開発');
    expect((await open({ path: clone.path })).defaultBranch).toBe('開発');
    expect((await open({ path: local.path })).defaultBranch).toBe('master');
    expect((await open({ path: makeRepo({}, { branch: 'dev' }).path })).defaultBranch).toBe('dev');
  });

  it('is refused, with a remedy, where it is not what was asked for', async () => {
    const { open } = makeWorker();
    const { path } = makeRepo(FILES);
    const cases = [
      [{ path: join(path, 'gone') }, /does not exist/],
      [{ path: scratchFolder() }, /not a git repo.*git init/],
      [{ path: join(path, 'apps/web') }, /--path apps\/web/],
      [{ path, subfolder: 'apps/api' }, /no committed folder apps\/api/],
      [{ path, subfolder: 'README.md' }, /no committed folder/],
      [{ path, subfolder: '../other' }, /not inside the repo/],
      [{ path, remote: 'upstream' }, /has no remote/],
    ];
    for (const [source, message] of cases) {
      await expect(open(source)).rejects.toMatchObject(refusal('setup', message));
    }
    expect((await open({ path, subfolder: './apps/web/' })).path).toBe(path);
  });

  it('is not taken for empty when its code is on no branch', async () => {
    const { owner, cut } = makeProject();
    owner.git('switch', '--detach');
    owner.git('branch', '-D', 'main');
    await expect(cut()).rejects.toMatchObject(refusal('setup', /no branch main/));
    expect(owner.git('branch', '--list', 'main')).toBe('');
  });
});

describe("a repo of Bloom's own", () => {
  it('is made once for each project, and takes work', async () => {
    const { open, cut, land, change } = makeProject();
    const repo = await open({});
    expect(await open({})).toEqual(repo);
    expect((await open({}, { aggregate: 'project.other1' })).path).not.toBe(repo.path);

    await land(change('prd', { kind: 'document', path: 'PRD.md', text: 'Goals\n' }, { repo }));
    expect(repoAt(repo.path).git('status', '--porcelain')).toBe('');
    expect((await cut('task', { repo })).read('PRD.md')).toBe('Goals\n');
  });

  it('is cloned once for a URL, and catches up for the next project', async () => {
    const { open } = makeWorker();
    const upstream = makeRepo(FILES, { branch: 'trunk' });
    const url = `file://${upstream.path}`;
    const [first, second] = await Promise.all([open({ url }), open({ url })]);
    expect(second).toEqual(first);
    expect(first.defaultBranch).toBe('trunk');

    upstream.commit({ 'README.md': 'Newer\n' });
    await open({ url }, { aggregate: 'project.other1' });
    expect(repoAt(first.path).read('README.md')).toBe('Newer\n');
  });

  it("finds the code of a remote whose HEAD names a branch that it doesn't have", async () => {
    const { open, cut } = makeProject();
    const remote = bareCloneOf(makeRepo(FILES));
    remote.git('symbolic-ref', 'HEAD', 'refs/heads/master');
    const repo = await open({ url: remote.path });
    expect(repo.defaultBranch).toBe('main');
    expect(repoAt(repo.path).read('README.md')).toBe('Shop\n');
    expect((await cut('task', { repo })).read('README.md')).toBe('Shop\n');
  });

  it('leaves nothing behind when a clone fails, and reads no URL as an option', async () => {
    const { open, home } = makeWorker();
    mkdirSync(join(home, 'repos'));
    for (const url of [`file://${home}/missing.git`, '--upload-pack=true']) {
      await expect(open({ url })).rejects.toMatchObject(refusal('setup', /Check the URL/));
    }
    expect(readdirSync(join(home, 'repos'))).toEqual([]);
  });
});
