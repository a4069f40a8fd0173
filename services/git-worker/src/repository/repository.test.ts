import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@bloom/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { ownersCheckout } from './checkouts.ts';
import { Repository } from './repository.ts';

/** A folder in which `script` has run, beside a repo `main` with one commit. */
function given(script) {
  const cwd = realpathSync(scratchFolder());
  const commit = 'git -c user.name=a -c user.email=a@example.test commit -qm a --allow-empty';
  const start = `git init -qb main main && (cd main && ${commit})`;
  const env = { PATH: process.env.PATH, HOME: cwd };
  execFileSync('sh', ['-ec', `${start}; ${script}`], { cwd, env, stdio: 'pipe' });
  return (path) => path && join(cwd, path);
}

const BARE = 'git clone -q --bare main it';

it.each([
  ['a plain repo', 'mv main it', ['it/.git', 'it/.git', 'it']],
  ['a link to a repo', 'ln -s main it', ['main/.git', 'main/.git', 'it']],
  [
    'a linked worktree',
    'git -C main worktree add -q ../it',
    ['main/.git/worktrees/it', 'main/.git', 'it'],
  ],
  ['a separate git directory', 'git clone -q --separate-git-dir=g main it', ['g', 'g', 'it']],
  ['a .git that is a link', 'mv main/.git g; mkdir it; ln -s ../g it/.git', ['g', 'g', 'it']],
  ['a bare repo', BARE, ['it', 'it', null]],
  [
    'a bare repo with a worktree',
    `${BARE}; git -C it worktree add -q ../w main`,
    ['it', 'it', 'w'],
  ],
  [
    'a bare repo in .git',
    `${BARE}/.git; git -C it worktree add -q ../w main`,
    ['it/.git', 'it/.git', 'w'],
  ],
  [
    'a repo that does not say whether it is bare',
    'mv main it; git -C it config --unset core.bare',
    ['it/.git', 'it/.git', 'it'],
  ],
  ['a repo with no config', 'mv main it; rm it/.git/config', ['it/.git', 'it/.git', 'it']],
  [
    'a submodule',
    'git init -q top; git -C top -c protocol.file.allow=always submodule add -q ../main sub; ln -s top/sub it',
    ['top/.git/modules/sub', 'top/.git/modules/sub', 'it'],
  ],
])("finds the git directories and the owner's checkout of %s", async (_, script, expected) => {
  const at = given(script);
  const repository = await Repository.open(at('it'));
  const checkout = await ownersCheckout(repository, 'main');
  expect([repository.gitDir, repository.commonDir, checkout]).toEqual(expected.map(at));
});

it.each([
  ['is gone', 'true', 'it'],
  ['was removed from inside another', 'mkdir main/it', 'main/it'],
  ['was emptied inside another', 'mkdir -p main/it/.git', 'main/it'],
  ['was removed from inside another, behind a link', 'mkdir main/in; ln -s main/in it', 'it'],
  [
    'was removed from inside another, with a colon in its path',
    'mkdir -p main/a:b/it',
    'main/a:b/it',
  ],
])('says what to do about a repo that %s', async (_, script, path) => {
  await expect(Repository.open(given(script)(path))).rejects.toThrow(/cannot open.*put it back/);
});

it("passes on git's refusal of another user's repo", async () => {
  const at = given('true');
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const bin = given(
    `printf '#!/bin/sh\\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec ${git} "$@"' >git; chmod +x git`,
  );
  vi.stubEnv('PATH', `${bin('.')}:${process.env.PATH}`);
  vi.stubEnv('GIT_CONFIG_GLOBAL', '/dev/null');
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(Repository.open(at('main'))).rejects.toThrow(/cannot open[^]*safe\.directory/);
});
