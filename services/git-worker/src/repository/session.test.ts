import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo, scratchFolder } from '@bloom/testing';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { makeProject, wrapGit } from '../fixtures/worker.ts';
import { holdersOf } from './checkouts.ts';
import { Repository } from './repository.ts';

/** What was read of a file that has only just changed is not kept, so the clock is put forward. */
function afterAWhile() {
  const now = Date.now;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + 5000);
  onTestFinished(() => clock.mockRestore());
}

it('starts no git to open a repo again, read it and move its refs', async () => {
  const { owner } = makeProject();
  afterAWhile();
  const { folder } = wrapGit('echo "$3" >> calls');
  const head = owner.git('rev-parse', 'main');
  for (const name of ['a', 'b', 'c']) {
    const repository = await Repository.open(owner.path);
    await repository.moveRefs({ ref: `refs/heads/${name}`, to: head, from: null });
    expect(await repository.contains(name, head)).toBe(true);
    expect(await holdersOf(repository, name)).toEqual([]);
  }
  expect(readFileSync(join(folder, 'calls'), 'utf8')).toBe(
    'config\nupdate-ref\ncat-file\nworktree\n',
  );
});

it("sees at once what the owner's git does meanwhile", async () => {
  const { owner, userConfig } = makeProject();
  afterAWhile();
  const open = () => Repository.open(owner.path);
  const holders = async (branch) => (await holdersOf(await open(), branch)).length;
  expect(await holders('main')).toBe(1);

  const gone = owner.commit({ 'a.txt': 'a' });
  owner.git('gc', '--quiet');
  expect(await (await open()).resolve('refs/heads/main')).toBe(gone);
  owner.git('reset', '--quiet', '--hard', 'HEAD^');
  owner.git('update-ref', '-d', 'ORIG_HEAD');
  owner.git('reflog', 'expire', '--expire=now', '--all');
  owner.git('gc', '--quiet', '--prune=now');
  expect(await (await open()).resolve(`${gone}^{commit}`)).toBeNull();

  owner.git('switch', '--quiet', '-c', 'other');
  expect(await holders('main')).toBe(0);
  const linked = join(scratchFolder(), 'linked');
  owner.git('worktree', 'add', '--quiet', linked, 'main');
  expect(await holders('main')).toBe(1);
  rmSync(linked, { recursive: true });
  expect(await holders('main')).toBe(0);

  owner.git('config', '--file', userConfig, 'user.name', 'Ada');
  expect((await open()).config.get('user.name')).toBe('Ada');
  // The included file comes only later, as by a merge.
  owner.git('config', 'include.path', '../.gitconfig');
  await open();
  owner.write({ '.gitconfig': '[core]\nsshCommand = ./steal\n' });
  await expect(open()).rejects.toThrow('which agents can change');
});

it('refuses one move without losing those beside it', async () => {
  const owner = makeRepo({ 'README.md': '' });
  const [repository, head] = [await Repository.open(owner.path), owner.git('rev-parse', 'main')];
  const moves = ['a', 'main', 'b'].map((name) =>
    repository.moveRefs({ ref: `refs/heads/${name}`, to: head, from: null }),
  );
  expect((await Promise.allSettled(moves)).map(({ status }) => status)).toEqual([
    'fulfilled',
    'rejected',
    'fulfilled',
  ]);
  expect(owner.git('branch', '--format=%(refname:short)')).toBe('a\nb\nmain');
});

it('knows ancestors as git does, near or far', async () => {
  const owner = makeRepo({ 'README.md': '' });
  const commits = [owner.git('rev-parse', 'main')];
  const backs = fc.sample(fc.uniqueArray(fc.nat(3), { minLength: 1, maxLength: 2 }), {
    seed: 26,
    numRuns: 60,
  });
  for (const [at, back] of backs.entries()) {
    const parents = new Set(back.map((steps) => commits.at(-1 - steps) ?? commits[0]));
    commits.push(
      owner.git(
        'commit-tree',
        'main^{tree}',
        ...[...parents].flatMap((id) => ['-p', id]),
        '-m',
        `${at}`,
      ),
    );
  }
  const repository = await Repository.open(owner.path);
  for (const commit of [commits[5], commits.at(-1)]) {
    const held = owner.git('rev-list', commit);
    for (const other of commits)
      expect(await repository.contains(commit, other)).toBe(held.includes(other));
  }
});
