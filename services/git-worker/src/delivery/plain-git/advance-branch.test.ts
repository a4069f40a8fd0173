import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo, repoAt, scratchFolder } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { bareCloneOf, leaveLock, makeProject, waitsForPerson } from '../../fixtures/worker.ts';

const FILES = { '.gitignore': '*.log\n', 'a.txt': 'old', 'mine.txt': 'old' };
const CHANGED = { 'a.txt': 'new', 'new/file.txt': 'new', 'build.log': 'new' };
const ADVANCED = { outcome: 'advanced' };

async function ready(owner = makeRepo(FILES)) {
  const project = makeProject({}, owner);
  const move = await project.prepare(project.work('a', CHANGED));
  const advance = (options?) => project.run('AdvanceBranch', move, options);
  return { ...project, ...move, advance };
}

describe('with nothing in the way', () => {
  it("brings the checkout along, and leaves the person's other edits as they are", async () => {
    const { owner, to, advance } = await ready();
    owner.git('config', 'merge.autoStash', 'true');
    owner.git('config', 'branch.main.mergeOptions', '--squash');
    owner.write({ 'mine.txt': 'staged' });
    owner.git('add', 'mine.txt');
    owner.write({ 'mine.txt': 'edited', 'notes.txt': 'untracked' });

    expect(await advance()).toEqual(ADVANCED);
    expect(owner.git('rev-parse', 'HEAD')).toBe(to);
    expect(owner.git('status', '--porcelain')).toBe('MM mine.txt\n?? notes.txt');
    expect(['a.txt', 'mine.txt'].map(owner.read)).toEqual(['new', 'edited']);
    expect(owner.git('show', ':mine.txt')).toBe('staged');
    expect(owner.git('for-each-ref', 'refs/stash', 'refs/bloom')).toBe('');
  });

  it('moves only the ref of a branch that is not checked out', async () => {
    const { owner, to, advance } = await ready();
    owner.git('switch', '-c', 'side');
    expect(await advance()).toEqual(ADVANCED);
    expect(owner.git('rev-parse', 'main')).toBe(to);
    expect([owner.read('a.txt'), owner.git('status', '--porcelain')]).toEqual(['old', '']);
  });

  it("brings along a bare repo's worktree", async () => {
    const { owner, advance } = await ready(bareCloneOf(makeRepo(FILES)));
    const worktree = repoAt(join(scratchFolder(), 'main'));
    owner.git('worktree', 'add', worktree.path, 'main');
    expect(await advance()).toEqual(ADVANCED);
    expect([worktree.read('a.txt'), worktree.git('status', '--porcelain')]).toEqual(['new', '']);
  });

  it('lands nothing on a branch that has moved', async () => {
    const { owner, advance } = await ready();
    const theirs = owner.commit({ 'mine.txt': 'committed' });
    expect(await advance()).toEqual({ outcome: 'moved' });
    expect(owner.git('rev-parse', 'main')).toBe(theirs);
  });

  it('knows that it has landed, though a person has committed since', async () => {
    const { owner, advance } = await ready();
    await advance();
    const theirs = owner.commit({ 'mine.txt': 'committed' });
    expect(await advance()).toEqual(ADVANCED);
    expect(owner.git('rev-parse', 'main')).toBe(theirs);
  });
});

describe('with something in the way', () => {
  const file = (path, text) => ({
    put: (owner) => owner.write({ [path]: text }),
    clear: (owner) => owner.git('stash', '--all'),
    says: path,
  });
  const obstacles = {
    'an edit': file('a.txt', 'mine'),
    'a deletion': file('a.txt', null),
    'an untracked file': file('new/file.txt', 'mine'),
    'an ignored file': file('build.log', 'mine'),
    'a file where a folder goes': file('new', 'mine'),
    'an edit hidden from git status': {
      put(owner) {
        owner.git('update-index', '--skip-worktree', 'a.txt');
        owner.write({ 'a.txt': 'mine' });
      },
      clear(owner) {
        owner.git('update-index', '--no-skip-worktree', 'a.txt');
        owner.git('restore', 'a.txt');
      },
      says: 'a.txt',
    },
    'a rebase': {
      put: (owner) => owner.git('-c', 'sequence.editor=echo break >', 'rebase', '-i', 'HEAD'),
      clear: (owner) => owner.git('rebase', '--abort'),
      says: 'being rebased',
    },
    'a merge': {
      put: (owner) => owner.git('merge', '--no-ff', '--no-commit', 'bloom/a'),
      clear: (owner) => owner.git('merge', '--abort'),
      says: 'A merge is under way',
    },
    "a person's index lock, however old": {
      put: (owner) => leaveLock(join(owner.path, '.git/index.lock')),
      clear: (owner) => rmSync(join(owner.path, '.git/index.lock')),
      says: 'index.lock',
    },
  };

  const everything = (owner) => [
    owner.git('--no-optional-locks', 'status', '--porcelain', '--ignored'),
    owner.git('grep', '--no-index', ''),
  ];

  it.each(Object.entries(obstacles))(
    'waits for %s, and says so',
    async (_, { put, clear, says }) => {
      const { owner, to, advance } = await ready();
      put(owner);
      const before = everything(owner);

      await expect(advance()).rejects.toMatchObject(waitsForPerson(says));
      expect(everything(owner)).toEqual(before);

      clear(owner);
      expect(await advance()).toEqual(ADVANCED);
      expect(owner.git('rev-parse', 'HEAD')).toBe(to);
    },
  );
});
