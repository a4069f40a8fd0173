import { existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo, repoAt, scratchFolder } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { bareCloneOf, makeProject, refusal } from '../fixtures/worker.ts';

describe('a workspace', () => {
  it('is cut for eight tasks at once, a/b and a-b among them, even in an empty repo', async () => {
    const { owner, cut, handIn } = makeProject({});
    const branches = ['a/b', 'a-b', 'c', 'd', 'e', 'f', 'g', 'üñí/コード'];
    const agents = await Promise.all(branches.map((branch, n) => cut(`task-${n}`, { branch })));
    const heads = agents.map((agent) => agent.commit({ 'name.txt': agent.branch }));
    await Promise.all(agents.map((agent) => handIn(agent)));

    expect(new Set(agents.map(({ path }) => path)).size).toBe(8);
    expect(new Set(agents.map(({ base }) => base))).toEqual(
      new Set([owner.git('rev-parse', 'main')]),
    );
    expect(owner.git('rev-parse', ...branches).split('\n')).toEqual(heads);
  });

  it("has the repo's tags, and no remote or way to move the repo's branches", async () => {
    const { owner, cut } = makeProject();
    owner.git('tag', '-a', 'v1', '-m', 'First');
    owner.git('remote', 'add', 'origin', bareCloneOf(owner).path);
    const agent = await cut();
    expect(agent.git('describe')).toBe('v1');
    expect(agent.git('remote')).toBe('');

    agent.git('branch', '-f', 'main', agent.commit({ 'a.txt': 'a' }));
    expect(owner.git('rev-parse', 'main')).toBe(agent.base);
  });

  it('outlives the rewriting and pruning of its base', async () => {
    const { owner, cut } = makeProject();
    const agent = await cut();
    owner.git('commit', '--amend', '-m', 'Start again');
    owner.git('reflog', 'expire', '--expire=now', '--all');
    owner.git('gc', '--quiet', '--prune=now');
    expect(agent.git('log', '--format=%s')).toBe('Start the project');
  });

  it('starts from its branch, else its target, else its base, here or on the remote', async () => {
    const upstream = makeRepo({ 'from.txt': 'main' });
    for (const name of ['feature', 'release']) {
      upstream.git('switch', '-c', name, 'main');
      upstream.commit({ 'from.txt': name });
    }
    const clone = repoAt(scratchFolder());
    clone.git('clone', '--branch', 'main', upstream.path, '.');
    clone.git('tag', 'main', 'origin/release');
    const { cut } = makeProject({}, clone);
    const from = async (id, more) => (await cut(id, more)).read('from.txt');

    expect(await from('a', { branch: 'feature', target: 'release' })).toBe('feature');
    expect(await from('b', { target: 'release' })).toBe('release');
    expect(await from('c', { target: 'not-yet' })).toBe('main');
    await expect(from('d', { target: 'not-yet', base: 'typo' })).rejects.toMatchObject(
      refusal('setup', /no branch typo/),
    );
  });

  it.each(['--depth=1', '--filter=blob:none'])('works in a clone made with %s', async (option) => {
    const upstream = makeRepo({ 'a.txt': 'old' });
    upstream.commit({ 'a.txt': 'new' });
    upstream.git('config', 'uploadpack.allowFilter', 'true');
    const clone = repoAt(scratchFolder());
    clone.git('clone', '--bare', option, `file://${upstream.path}`, '.');
    const { cut, handIn, land, change } = makeProject({}, clone);

    const agent = await cut();
    expect(agent.read('a.txt')).toBe('new');
    agent.commit({ 'b.txt': 'b' });
    await land(change('b', { kind: 'work', head: (await handIn(agent)).head }));
    expect(clone.git('show', 'main:b.txt')).toBe('b');
  });

  it('is left as it is by a repeat, and never cut over a folder that is not its own', async () => {
    const { owner, cut } = makeProject();
    const agent = await cut();
    agent.write({ 'draft.txt': 'unsaved' });
    owner.commit({ 'later.txt': '' });
    expect((await cut()).base).toBe(agent.base);
    await expect(cut('task', { branch: 'other' })).rejects.toMatchObject(
      refusal('setup', /may hold work/),
    );
    expect(agent.read('draft.txt')).toBe('unsaved');
  });

  it('is refused a name that git or the disk cannot take', async () => {
    const { owner, cut } = makeProject();
    owner.git('branch', 'bloom');
    await expect(cut()).rejects.toMatchObject(
      refusal('setup', /bloom\/task beside bloom.*git branch -m/),
    );
    await expect(cut('../up')).rejects.toMatchObject(refusal('setup', /cannot name/));
  });
});

describe('env files', () => {
  it('are copied if ignored, and stay out of a commit whatever .gitignore says', async () => {
    const { owner, cut } = makeProject({ '.gitignore': '.env*\nnode_modules\n', 'a [1]/x': '' });
    owner.write({
      '.env': 'KEY=1',
      'a [1]/.env.local': 'KEY=2',
      '.env.test': 'x'.repeat(1024 * 1024 + 1),
      'node_modules/lib/.env': 'KEY=3',
      'untracked.txt': '',
    });
    const agent = await cut();
    expect(agent.copied).toEqual(['.env', 'a [1]/.env.local']);
    expect(agent.read('a [1]/.env.local')).toBe('KEY=2');
    expect(statSync(join(agent.path, '.env')).mode & 0o777).toBe(0o600);

    agent.write({ '.gitignore': null });
    agent.git('add', '--all');
    expect(agent.git('ls-files')).toBe('a [1]/x');
  });

  it('are those of `copy`, in place of the usual ones, from ignored folders too', async () => {
    const ignored = '.env*\n*.vars\n/certs\nprivate/\nnode_modules\n';
    const { owner, repo, cut } = makeProject({ '.gitignore': ignored, 'api/x': '' });
    const others = ['.env', 'private/other.key', 'node_modules/lib/.dev.vars', 'untracked.key'];
    const chosen = ['.env.staging', 'api/.dev.vars', 'certs/a/dev.pem', 'private/dev.key'];
    owner.write(Object.fromEntries([...others, ...chosen].map((path) => [path, path])));
    repo.copy = ['.dev.vars', '.env.staging', 'certs/', '/private/dev.key', 'untracked.key'];
    const agent = await cut();
    expect([agent.copied, agent.withheld]).toEqual([chosen, ['.env']]);
    expect(chosen.map((path) => agent.read(path))).toEqual(chosen);

    repo.copy = [];
    expect((await cut('bare')).copied).toEqual([]);
  });

  it('are refused past a thousand', async () => {
    const { owner, repo, cut } = makeProject({ '.gitignore': 'data\n' });
    owner.write(Object.fromEntries(Array.from({ length: 1001 }, (_, n) => [`data/f${n}`, ''])));
    repo.copy = ['data/'];
    await expect(cut()).rejects.toMatchObject(refusal('setup', /1001 ignored files.*limit/));
  });

  it("come from the default branch's worktree of a bare repo", async () => {
    const bare = bareCloneOf(makeRepo({ '.gitignore': '.env\n' }));
    const worktree = repoAt(join(scratchFolder(), 'main'));
    bare.git('worktree', 'add', worktree.path, 'main');
    worktree.write({ '.env': 'KEY=1' });
    expect((await makeProject({}, bare).cut()).read('.env')).toBe('KEY=1');
  });

  it("are not written through a link on an agent's branch", async () => {
    const { owner, cut, handIn } = makeProject({ '.gitignore': '.env\n' });
    const outside = scratchFolder();
    const agent = await cut();
    symlinkSync(outside, join(agent.path, 'api'));
    agent.git('add', 'api');
    agent.git('commit', '-m', 'Link');
    await handIn(agent);
    owner.write({ 'api/.env': 'KEY=1' });

    expect((await cut('again', { branch: agent.branch })).copied).toEqual([]);
    expect(readdirSync(outside)).toEqual([]);
  });
});

describe('a checkout for verify', () => {
  it("is fresh each time, and never replaces a task's workspace", async () => {
    const { owner, repo, ask, cut } = makeProject();
    const commit = owner.git('rev-parse', 'main');
    const { path } = await ask.CutCheckout({ id: 'verify', repo, commit });
    mkdirSync(join(path, 'build'));
    await ask.CutCheckout({ id: 'verify', repo, commit });
    expect(readdirSync(path).sort()).toEqual(['.git', 'README.md']);

    const agent = await cut();
    await expect(ask.CutCheckout({ id: 'task', repo, commit })).rejects.toThrow(/task's workspace/);
    expect(existsSync(agent.path)).toBe(true);
  });

  it('names its target and the default branch as they were where the work left them', async () => {
    const { owner, repo, ask } = makeProject();
    const main = owner.git('rev-parse', 'main');
    owner.git('tag', 'v1');
    owner.git('switch', '-c', 'release/2');
    const release = owner.commit({ 'release.txt': '' });
    owner.git('switch', '-c', 'work');
    const commit = owner.commit({ 'work.txt': '' });
    for (const branch of ['release/2', 'main']) {
      owner.git('switch', branch);
      owner.commit({ 'later.txt': branch });
    }
    const resolve = async (more, ...names) => {
      const { path } = await ask.CutCheckout({ id: 'verify', repo, commit, ...more });
      return repoAt(path)
        .git('rev-parse', ...names)
        .split('\n');
    };
    const names = ['release/2', 'origin/release/2', 'main', 'origin/main', 'v1'];
    expect(await resolve({ targets: ['release/2'] }, ...names)).toEqual([
      release,
      release,
      main,
      main,
      main,
    ]);
    expect(await resolve({ targets: ['not-yet'] }, 'not-yet')).toEqual([main]);
    expect(await resolve({ base: release }, 'main')).toEqual([release]);
    // The checkout's own branch is bloom/checkout, beside which git can have no `bloom`.
    expect(await resolve({ targets: ['bloom'] }, 'origin/bloom')).toEqual([main]);
  });

  it('is of the first revision that exists, which is empty until it has code', async () => {
    const { owner, repo, ask } = makeProject({ 'README.md': '', LICENSE: '', '.gitignore': '' });
    const resolve = (...revisions) => ask.ResolveRevision({ repo, revisions });
    expect(await resolve('gone', 'f'.repeat(40))).toBeNull();
    expect(await resolve('gone', 'main')).toMatchObject({ empty: true });
    const commit = owner.commit({ 'CMakeLists.txt': '' });
    const [tree, parent] = ['main^{tree}', 'main^'].map((name) => owner.git('rev-parse', name));
    expect(await resolve(commit)).toEqual({ commit, tree, empty: false, parent });
  });
});

it("lists each branch to start from once, with the remote's and without Bloom's own", async () => {
  const { owner, repo, ask } = makeProject({ 'README.md': '' });
  owner.git('remote', 'add', 'origin', owner.path);
  const refs = ['heads/release/2', 'heads/bloom/tax', 'remotes/origin/main', 'remotes/origin/next'];
  for (const ref of [...refs, 'remotes/origin/HEAD'])
    owner.git('update-ref', `refs/${ref}`, 'main');
  expect(await ask.ListBranches({ repo })).toEqual({ branches: ['main', 'release/2', 'next'] });
});
