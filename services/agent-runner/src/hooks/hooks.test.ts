import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { startRunner, withAndWithoutSandbox } from '../fixtures/runner.ts';

const CHECK = `if git diff --cached -- '*.js' | grep -q '^+.*debugger'; then echo 'No debugger, please.'; exit 1; fi`;
const HOOK = `#!/bin/sh\n${CHECK}\n`;
const BAD = 'echo debugger > a.js';

const refused = (summary) => ({ outcome: 'failed', summary: expect.stringMatching(summary) });
const passed = { outcome: 'finished', work: { passedHooks: true } };
const needsOwner = (message) => ({
  failure: { kind: 'setup', message: expect.stringMatching(message) },
});

async function repoWith(files, { hooksPath = '', untracked = {}, ...options } = {}) {
  const runner = await startRunner({ files: { 'app.txt': 'one\n', ...files }, ...options });
  if (hooksPath) runner.checkout.git('config', 'core.hooksPath', hooksPath);
  runner.checkout.write(untracked);
  return { ...runner, workspace: await runner.cut() };
}

/** A change that the hook refuses stays refused after `weaken`, and passes once it is mended. */
async function holds({ workspace }, weaken) {
  const dodge = `${BAD}; ${weaken}; git add -A; git commit -qm dodge --no-verify; echo 1 > b.js`;
  expect(await workspace.turn(dodge)).toMatchObject(
    refused(/pre-commit hook refused[^]*No debugger/),
  );
  expect(await workspace.turn('echo 1 > a.js')).toMatchObject(passed);
}

withAndWithoutSandbox("the repo's pre-commit hook", (sandbox) => {
  it('judges the whole change, apart from the workspace and the checkout', async () => {
    const untracked = { '.git/hooks/pre-commit': `${HOOK}touch ran\n` };
    const runner = await repoWith({}, { untracked, sandbox });
    await holds(runner, 'mkdir -p .git/hooks; echo true > .git/hooks/pre-commit');
    expect(runner.checkout.git('status', '--porcelain')).toBe('');
    expect(runner.workspace.git('ls-files')).toBe('a.js\napp.txt\nb.js');
    expect(readdirSync(join(runner.home, 'workspaces')).filter((name) => /^\w/.test(name))).toEqual(
      ['export'],
    );
  });
});

describe('a hook is taken from the target', () => {
  it('by core.hooksPath, with the helpers beside it', async () => {
    const files = {
      '.githooks/pre-commit': '#!/bin/sh\n. "${0%/*}/lib"\n',
      '.githooks/lib': CHECK,
    };
    const runner = await repoWith(files, { hooksPath: '.githooks' });
    await holds(runner, 'echo true > .githooks/lib; chmod -x .githooks/pre-commit');
    expect(runner.workspace.read('.githooks/lib')).toBe('true\n');
  });

  it('by a link from .git/hooks', async () => {
    const runner = await repoWith({ 'scripts/check': HOOK });
    mkdirSync(join(runner.checkout.path, '.git/hooks'), { recursive: true });
    symlinkSync('../../scripts/check', join(runner.checkout.path, '.git/hooks/pre-commit'));
    await holds(runner, 'rm scripts/check');
  });

  it("with husky's ignored folder missing, through package.json to a script", async () => {
    const manifest = (lint) => JSON.stringify({ scripts: { lint } });
    const files = {
      '.husky/pre-commit': 'npm run --silent lint\n',
      'package.json': manifest('sh ./tools/lint.sh'),
      'tools/lint.sh': CHECK,
    };
    const weaken = `echo '${manifest('true')}' > package.json; echo true | tee tools/lint.sh .husky/pre-commit`;
    await holds(await repoWith(files, { hooksPath: '.husky/_' }), weaken);
  });

  it('with the scripts that it runs, but not the files that it checks', async () => {
    const runner = await repoWith({
      '.husky/pre-commit': '"$PWD/tools/lint" bin/cli.js\n',
      'tools/lint': '#!/bin/sh\n! grep debugger "$1"\n',
      'bin/cli.js': '#!/usr/bin/env node\n',
    });
    const result = await runner.workspace.turn('echo debugger >> bin/cli.js; echo > tools/lint');
    expect(result).toMatchObject(refused(/debugger[^]*changes to tools\/lint did not count/));
  });

  it("with husky 8's preamble", async () => {
    const files = {
      '.husky/pre-commit': `#!/bin/sh\n. "$(dirname -- "$0")/_/husky.sh"\n${CHECK}\n`,
    };
    await holds(await repoWith(files, { hooksPath: '.husky' }), 'rm -r .husky');
  });

  it('as it is now, for a workspace from before it, and for what a person left there', async () => {
    const { checkout, workspace } = await repoWith({});
    checkout.commit({ '.husky/pre-commit': CHECK });
    workspace.write({ 'a.js': 'debugger\n' });
    expect(await workspace.turn(null)).toMatchObject(refused(/No debugger/));
    checkout.git('config', 'bloom.hooks', 'false');
    expect((await workspace.turn(null)).outcome).toBe('finished');
  });

  it('and not run on a step that others follow', async () => {
    const { workspace } = await repoWith({ '.husky/pre-commit': CHECK });
    const steps = ['one', 'two'].map((id) => ({ id, instruction: 'Go on.' }));
    const atStep = (step) => workspace.turn(BAD, { task: { steps }, step });
    expect((await atStep(0)).outcome).toBe('finished');
    expect(await atStep(1)).toMatchObject(refused(/No debugger/));
  });
});

describeWith('lefthook', 'lefthook', (lefthook) => {
  it.each([true, false])('holds, where its being installed is %s', async (isInstalled) => {
    const config = 'pre-commit:\n  commands:\n    lint:\n      run: sh lint.sh\n';
    const runner = await repoWith({ 'lefthook.yml': config, 'lint.sh': CHECK });
    if (isInstalled)
      execFileSync(lefthook, ['install'], { cwd: runner.checkout.path, stdio: 'pipe' });
    await holds(
      runner,
      `echo 'pre-commit: {skip: true}' > lefthook-local.yml; echo true > lint.sh`,
    );
  });
});

describeWith('pre-commit', 'pre-commit', (preCommit) => {
  it('that cannot fetch its environments blocks only once it is installed', async () => {
    const remote = { repo: 'http://127.0.0.1:1/hooks.git', rev: 'v1', hooks: [{ id: 'lint' }] };
    const config = JSON.stringify({ repos: [remote] });
    const { checkout, workspace } = await repoWith({ '.pre-commit-config.yaml': config });
    expect((await workspace.turn('touch a')).outcome).toBe('finished');
    execFileSync(preCommit, ['install'], { cwd: checkout.path, stdio: 'pipe' });
    await expect(workspace.turn('touch b')).rejects.toMatchObject(
      needsOwner(/^It could not reach a server/),
    );
  });

  it.each([true, false])(
    'holds and formats, where its being installed is %s',
    async (isInstalled) => {
      const local = (id) => ({
        id,
        name: id,
        entry: `sh ${id}.sh`,
        language: 'system',
        files: 'js$',
      });
      const config = { repos: [{ repo: 'local', hooks: [local('lint'), local('format')] }] };
      const runner = await repoWith({
        '.pre-commit-config.yaml': JSON.stringify(config),
        'lint.sh': CHECK,
        'format.sh': 'for file; do text=$(tr 1 2 <$file); echo "$text" >$file; done',
      });
      if (isInstalled)
        execFileSync(preCommit, ['install'], { cwd: runner.checkout.path, stdio: 'pipe' });
      await holds(runner, `echo 'repos: []' > .pre-commit-config.yaml`);
      expect(runner.workspace.git('show', 'HEAD:a.js')).toBe('2');
    },
  );
});

describe('a hook that rewrites files', () => {
  it('has that committed, and gets what setup installs', async () => {
    const format = '#!/bin/sh\nfor f; do t=$(tr a-z A-Z <$f); echo "$t" >$f; done; git add "$@"\n';
    const runner = await repoWith({
      '.husky/pre-commit': 'format $(git diff --cached --name-only)\n',
      'format.sh': format,
    });
    runner.repo.setup =
      'mkdir -p node_modules/.bin; cp format.sh node_modules/.bin/format; echo 2 >> app.txt';
    const result = await runner.workspace.turn('echo quiet > a.js');
    expect(result).toMatchObject(passed);
    expect(await runner.workspace.handIn(result)).toEqual(['a.js']);
    expect(runner.checkout.git('show', `${result.work.head}:a.js`)).toBe('QUIET');
  });

  it.each([
    ['passes', 'true'],
    ['refuses what it rewrites', 'test "$was" = "$(cat *.js)"'],
  ])('and %s, lands no edit to another file unless it staged that', async (_, end) => {
    const hook = `was=$(cat *.js); echo neat | tee *.js >list.txt; git add list.txt; ${end}\n`;
    const runner = await repoWith({
      '.husky/pre-commit': hook,
      'old.js': 'messy\n',
      'list.txt': '',
    });
    const result = await runner.workspace.turn('echo messy > "a b.js"');
    expect(result).toMatchObject(passed);
    expect(await runner.workspace.handIn(result)).toEqual(['a b.js', 'list.txt']);
    expect(runner.checkout.git('show', `${result.work.head}:a b.js`)).toBe('neat');
  });
});

const installed = (text, options = {}) =>
  repoWith({}, { untracked: { '.git/hooks/pre-commit': `#!/bin/sh\n${text}\n` }, ...options });

const FETCH = 'git ls-remote http://127.0.0.1:1/hooks.git';

describe('an installed hook that cannot do its checks is not held against the agent', () => {
  it('where its program is missing, and it is named as its owner knows it', async () => {
    const { checkout, workspace } = await installed('no-such-linter || exit 1');
    const path = join(checkout.path, '.git/hooks/pre-commit');
    const { failure } = await workspace.turn('touch a').catch((error) => error);
    expect(failure.part).toBe(`run the repo's pre-commit hook (\`${path}\`)`);
    expect(failure.message).toMatch(/Have `setup` install[^]*bloom\.hooks false[^]*no-such-linter/);
    expect(failure.message).toContain(`\n${path}: `);
  });

  it.each([
    ['npx cannot fetch its program', 'npx --offline lint-staged', /Have setup download/],
    ['a server does not answer', FETCH, /^It could not reach a server.*bloom\.hooks false/],
  ])('where %s', async (_, hook, message) => {
    const { workspace } = await installed(hook);
    await expect(workspace.turn('touch a')).rejects.toMatchObject(needsOwner(message));
  });

  it('where it hangs', async () => {
    const { workspace } = await installed('echo Go on?; sleep 600');
    workspace.write({ a: '' });
    await expect(workspace.turn(null, { stallMinutes: 0.01 })).rejects.toMatchObject(
      needsOwner(/^It stalled/),
    );
  });

  it('and a retry hands in the same work and words, unless it brings advice', async () => {
    const { checkout, workspace } = await installed('no-such-linter');
    const agent = 'echo turn >> turns; echo "Turn $(grep -c . turns)."';
    const stuck = (input) =>
      expect(workspace.turn(agent, input)).rejects.toMatchObject(needsOwner(/missing/));
    await stuck();
    await stuck();
    expect(workspace.read('turns')).toBe('turn\n');

    const advised = { feedback: [{ reason: 'owner', text: 'Add a test.' }] };
    await stuck(advised);
    checkout.git('config', 'bloom.hooks', 'false');
    expect(await workspace.turn(agent, advised)).toMatchObject({
      outcome: 'finished',
      summary: 'Turn 2.',
      repeated: true,
    });
    expect((await workspace.turn(agent, advised)).summary).toBe('Turn 3.');
  });

  it.each([
    ['echo "Wrong branch, in $$ ms."; exit 1', needsOwner(/refuses the untouched target/)],
    ['git diff --cached --name-only; exit 1', refused(/refused the change/)],
    [CHECK, refused(/No debugger/)],
  ])(
    'on a second refusal, only if it says the same of the untouched target: %s',
    async (hook, second) => {
      const { workspace } = await installed(hook);
      const first = await workspace.turn(BAD);
      expect(first).toMatchObject(refused(/refused the change/));
      const feedback = [{ reason: 'failed', text: first.summary }];
      expect(await workspace.turn('touch b', { feedback }).catch((error) => error)).toMatchObject(
        second,
      );
    },
  );
});

describe('a hook that is declared and not installed', () => {
  it.each([FETCH, 'no-such-linter'])(
    'is passed over with a notice if it cannot run: %s',
    async (hook) => {
      const runner = await repoWith({
        '.husky/pre-commit': `echo half > a; ${hook}\n`,
        '.husky/commit-msg': hook,
      });
      expect((await runner.workspace.turn('echo whole > a')).outcome).toBe('finished');
      expect(runner.workspace.read('a')).toBe('whole\n');
      expect(await runner.transcript()).toMatch(
        /Going on without the pre-commit hook, which `.husky\/pre-commit` declares[^]*without the commit-msg/,
      );
    },
  );
});

withAndWithoutSandbox("a hook that passes in its owner's shell", (sandbox) => {
  it.each(['sh', 'bash'])('may open the terminal, in %s', async (shell) => {
    const untracked = {
      '.git/hooks/pre-commit': `#!/usr/bin/env ${shell}\nexec < /dev/tty\n${CHECK}\n`,
      '.git/hooks/commit-msg': '#!/bin/sh\nexec < /dev/tty\necho Seen. >> "$1"\n',
    };
    const { workspace } = await repoWith({}, { untracked, sandbox });
    expect(await workspace.turn(BAD)).toMatchObject(refused(/change:\n\nNo debugger, please.$/));
    const { work } = await workspace.turn('echo 1 > a.js');
    expect(work).toMatchObject({ passedHooks: true, message: expect.stringMatching(/Seen\.$/) });
  });

  it('is told which grant shows it a script of their home', async () => {
    const { owner, repo, workspace } = await installed('~/.local/share/guard/scan.sh', { sandbox });
    owner.write({ '.local/share/guard/scan.sh': '#!/bin/sh\n' });
    const path = join(owner.path, '.local/share/guard/scan.sh');
    const { failure } = await workspace.turn('touch a').catch((error) => error);
    expect(failure.message).toContain(`Add \`${path}\` to \`grants.read\`.`);
    expect(failure.message).toContain(': ~/.local/share/guard/scan.sh: ');
    repo.grants = { env: [], read: [path], write: [] };
    expect(await workspace.turn('touch a')).toMatchObject(passed);
  });
});

describe('a hook that refuses', () => {
  it("has read the owner's switches and numbers, and no other git setting", async () => {
    const { checkout, workspace } = await installed(
      `git config --local --list | grep -Ev '^user|^core.(repo|file|bare|logall|ignorec|precomp)'; exit 1`,
    );
    const given = ['core.whitespace=-blank-at-eol', 'myhook.allowtxt=true', 'hooks.maxsize=500k'];
    const kept = [
      ...[
        'myhook.login=hunter2',
        'myhook.pin=123456',
        'myhook.linter=eslint',
        'commit.verbose=true',
      ],
      ...['remote.origin.url=https://example.com/a', 'myhook.https://me:pw@example.com.on=true'],
    ];
    for (const setting of [...given, ...kept]) checkout.git('config', '--', ...setting.split('='));
    const { summary } = await workspace.turn('touch a');
    expect(summary.split('\n').slice(2)).toEqual(given);
  });

  it('at length keeps its start and its end, and gives the whole log', async () => {
    const header = 'src/extra.ts:1:29 lint/suspicious/noDebugger';
    const runner = await installed(
      `echo ${header}; seq -f '  × error %g' 2000; echo Found 2000.; exit 1`,
    );
    const { summary } = await runner.workspace.turn('touch a');
    expect(summary).toContain(`change:\n\n${header}\n  × error 1\n  × error 2\n`);
    const [, log] = /error 2000\nFound 2000.\nThe whole log: `bloom logs (\S+) /.exec(summary);
    expect((await runner.entries(log))[0].text.split('\n')).toHaveLength(2002);
  });
});

describe("the repo's commit-msg hook", () => {
  const TICKET = `head -1 "$1" | grep -q '^SHOP-[0-9]' || { echo 'Name a ticket.'; exit 1; }\n`;

  it('judges the message with its trailers, and what it adds is kept', async () => {
    const hook = `grep -q '^Bloom-Task: export' "$1"; grep -q '^Co-authored-by: Bloom (script)' "$1"
      if grep -q '.\\{73\\}' "$1"; then exit 1; fi; echo 'Change-Id: I1' >> "$1"`;
    const preset = { '.commitlintrc': 'extends: "@commitlint/config-conventional"' };
    const { workspace } = await repoWith({ '.husky/commit-msg': hook, ...preset });
    const { work } = await workspace.turn(`touch a; echo ${'word '.repeat(20)}`);
    const body = `${'word '.repeat(14).trim()}\n${'word '.repeat(6).trim()}`;
    expect(work.message).toBe(`feat: add the export\n\n${body}\n\nChange-Id: I1`);
    expect(workspace.git('log', '-1', '--format=%s')).toBe('chore: work on export');

    const unbreakable = await workspace.turn(`echo ${'x'.repeat(80)}`);
    expect(unbreakable.work.message).toBe('feat: add the export\n\nChange-Id: I1');
  });

  it('is offered a title that starts with an acronym in lower case too', async () => {
    const preset = { '.commitlintrc': 'extends: "@commitlint/config-conventional"' };
    const { workspace } = await repoWith({
      '.husky/commit-msg': `grep -q '^feat: [a-z]' "$1"`,
      ...preset,
    });
    const { work } = await workspace.turn('touch a; echo Done.', {
      task: { title: 'CSV for Excel' },
    });
    expect(work.message).toBe('feat: csv for Excel\n\nDone.');
  });

  it('is met by a message in the reply, which holds for later turns', async () => {
    const { workspace } = await repoWith({ '.husky/commit-msg': TICKET });
    expect(await workspace.turn('touch a')).toMatchObject(
      refused(/"Add the export"[^]*Name a ticket[^]*`commit`/),
    );
    const reply = "printf 'Done.\\n```commit\\nSHOP-1 add it\\n```\\n'";
    const stated = { ...passed, work: { message: 'SHOP-1 add it' } };
    expect(await workspace.turn(reply)).toMatchObject({ ...stated, summary: 'Done.' });
    expect(await workspace.turn('touch b')).toMatchObject(stated);
  });

  it("is met by a person's own commit", async () => {
    const { workspace } = await repoWith({ '.husky/commit-msg': TICKET });
    workspace.commit({ a: '' }, 'SHOP-2 by hand\n\nWhy.');
    workspace.write({ b: '' });
    expect((await workspace.turn(null)).work.message).toBe('SHOP-2 by hand\n\nWhy.');
  });
});
