import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { makeRepo, repoAt } from '@bloom/testing';
import { describe, expect, it, vi } from 'vitest';
import { bareCloneOf, leaveLock, makeProject, wrapGit } from './fixtures/worker.ts';
import { ownRefs } from './repository/own-refs.ts';
import { Session } from './repository/session.ts';

const WRITES = 'init|clone|checkout|index-pack|commit-tree|merge|push';
const { moveRefs } = Session.prototype;

/** Ends the job just after its first write, its repeat after its second, and so on, then runs it once more. */
async function throughCrashes(job) {
  for (let crashes = 0; ; crashes++) {
    const git = wrapGit(`case $3 in ${WRITES})
      echo >> writes
      if [ $(wc -l < writes) -gt ${crashes} ]; then "$GIT" "$@"; kill -9 $$; fi
    esac`);
    // The git that moves refs stays running, so its writes are counted here.
    const moving = vi
      .spyOn(Session.prototype, 'moveRefs')
      .mockImplementation(async function (moves) {
        await moveRefs.call(this, moves);
        const writes = join(git.folder, 'writes');
        appendFileSync(writes, '\n');
        if (readFileSync(writes).length > crashes) throw new Error('git was ended by SIGKILL');
      });
    const result = await job().catch(
      (error) => expect(error.message).toMatch(/ended by SIGKILL/) && null,
    );
    git.restore();
    moving.mockRestore();
    if (result) {
      expect(crashes).toBeGreaterThan(0);
      return result;
    }
  }
}

describe('a job that dies after each of its writes', () => {
  it('takes effect once, from the first commit to the push', async () => {
    const { owner, repo, route, run, cut, bundle, change, prepare, reports } = makeProject({});
    const remote = bareCloneOf(owner);
    owner.git('remote', 'add', 'origin', remote.path);

    const agent = await throughCrashes(cut);
    expect(readdirSync(dirname(agent.path))).toEqual(['task']);
    const head = agent.commit({ 'a.txt': 'a' });
    const input = { ...route, branch: agent.branch, work: bundle(agent), copied: [] };
    await throughCrashes(() => run('ImportWork', input));
    const move = await throughCrashes(() => prepare(change('a', { kind: 'work', head })));
    expect(await throughCrashes(() => run('AdvanceBranch', move))).toEqual({ outcome: 'advanced' });
    await throughCrashes(() => run('PushBranch', { repo, branch: 'main' }));
    rmSync(agent.path, { recursive: true });
    const tidy = { repo, workspace: agent.id, branches: [agent.branch], target: 'main' };
    await throughCrashes(() => run('TidyBranches', tidy));

    expect(remote.git('log', '--first-parent', '--format=%s', 'main')).toBe(
      'Land a\nInitial commit',
    );
    expect(owner.git('for-each-ref', '--format=%(refname)')).toBe(
      'refs/heads/main\nrefs/remotes/origin/main',
    );
    expect([owner.read('a.txt'), owner.git('status', '--porcelain')]).toEqual(['a', '']);
    expect(readdirSync(join(owner.path, '.git'))).not.toContain('bloom-move');
    expect(reports).toEqual([]);
  });

  it('makes one whole repo', async () => {
    const { owner, open, home } = makeProject();
    await throughCrashes(() => open({}));
    const { path } = await throughCrashes(() => open({ url: owner.path }));
    expect(readdirSync(join(home, 'repos'))).toHaveLength(2);
    expect(repoAt(path).read('README.md')).toBe('Shop\n');
  });
});

describe('a git that is killed while it writes the checkout', () => {
  const BIG = 'x'.repeat(300_000);

  /** The limit on a file's size kills git in the middle of `big.txt`, with no chance to clean up. */
  async function halfMerged() {
    const project = makeProject({
      'a.txt': 'old',
      'gone.txt': 'old',
      'mine.txt': 'old',
      'z.txt': 'old',
    });
    const { owner, prepare, work, run } = project;
    const files = {
      'a.txt': 'new',
      'added.txt': 'new',
      'big.txt': BIG,
      'gone.txt': null,
      'z.txt': 'new',
    };
    const move = await prepare(work('a', files));
    owner.write({ 'mine.txt': 'edited' });

    const git = wrapGit('if [ $3 = merge ]; then ulimit -c 0; ulimit -f 64; fi');
    await expect(run('AdvanceBranch', move)).rejects.toThrow(/ended by SIGXFSZ/);
    git.restore();
    expect(['a.txt', 'z.txt'].map(owner.read)).toEqual(['new', 'old']);
    expect(existsSync(join(owner.path, '.git/index.lock'))).toBe(true);
    return { ...project, advance: () => run('AdvanceBranch', move) };
  }

  it('is cleared up after, and the merge is finished', async () => {
    const { owner, advance } = await halfMerged();
    expect(await advance()).toEqual({ outcome: 'advanced' });
    expect(owner.git('status', '--porcelain')).toBe(' M mine.txt');
    expect(owner.read('big.txt')).toBe(BIG);
  });

  it('costs a person no edit that they have made since', async () => {
    const { owner, advance } = await halfMerged();
    owner.write({ 'a.txt': 'new, and mine' });
    await expect(advance()).rejects.toThrow(/uncommitted work.*: a.txt\./);
    expect(owner.read('a.txt')).toBe('new, and mine');
    owner.write({ 'a.txt': 'old' });
    expect(await advance()).toEqual({ outcome: 'advanced' });
  });
});

it('takes back a merge that git gave up half way, as on a full disk', async () => {
  const { owner, prepare, work, run } = makeProject({ 'a.txt': 'old' });
  const move = await prepare(work('a', { 'a.txt': 'new', 'big.txt': 'x'.repeat(300_000) }));
  const git = wrapGit('if [ $3 = merge ]; then trap "" XFSZ; ulimit -f 64; fi');
  await expect(run('AdvanceBranch', move)).rejects.toThrow(/unable to write file big.txt/);
  expect([owner.read('a.txt'), owner.git('status', '--porcelain')]).toEqual(['old', '']);
  git.restore();
  expect(await run('AdvanceBranch', move)).toEqual({ outcome: 'advanced' });
});

describe('locks', () => {
  it('that a killed git left on refs are removed', async () => {
    const { owner, repo, run, work, prepare } = makeProject();
    const change = work('a', { 'a.txt': 'a' });
    await prepare(change);
    const refs = ['HEAD', 'ORIG_HEAD', 'packed-refs', 'refs/heads/main', 'refs/heads/bloom/a'];
    const locks = [...refs, ownRefs.candidate('main')].map((ref) =>
      join(owner.path, '.git', `${ref}.lock`),
    );
    locks.forEach(leaveLock);

    const move = await prepare(change);
    expect(await run('AdvanceBranch', move)).toEqual({ outcome: 'advanced' });
    await run('TidyBranches', { repo, workspace: 'a', branches: ['bloom/a'], target: 'main' });
    expect(locks.filter(existsSync)).toEqual([]);
    expect(owner.git('status', '--porcelain')).toBe('');
  });

  it('that a live git holds are waited for', async () => {
    const { owner, run, work, prepare } = makeProject();
    const move = await prepare(work('a', { 'a.txt': 'a' }));
    owner.git('switch', '--detach');
    const lock = join(owner.path, '.git/refs/heads/main.lock');
    writeFileSync(lock, 'held');
    const git = wrapGit(
      'if [ $3 = update-ref ]; then "$GIT" "$@" && exit; touch refused; exit 128; fi',
    );

    const waiting = run('AdvanceBranch', move);
    await expect.poll(() => existsSync(join(git.folder, 'refused'))).toBe(true);
    expect(readFileSync(lock, 'utf8')).toBe('held');
    rmSync(lock);
    expect(await waiting).toEqual({ outcome: 'advanced' });
  });

  it("on the index are a person's once Bloom's own merge has finished", async () => {
    const { owner, run, work, prepare } = makeProject({}, makeRepo({ 'README.md': '' }));
    const first = await prepare(work('a', { 'a.txt': 'a' }));
    const git = wrapGit('if [ $3 = merge ]; then "$GIT" "$@"; kill -9 $$; fi');
    await expect(run('AdvanceBranch', first)).rejects.toThrow(/SIGKILL/);
    git.restore();

    const second = await prepare(work('b', { 'b.txt': 'b' }));
    const lock = join(owner.path, '.git/index.lock');
    writeFileSync(lock, '');
    await expect(run('AdvanceBranch', second)).rejects.toThrow('index.lock');
    expect(existsSync(lock)).toBe(true);
    rmSync(lock);
    expect(await run('AdvanceBranch', second)).toEqual({ outcome: 'advanced' });
  });
});
