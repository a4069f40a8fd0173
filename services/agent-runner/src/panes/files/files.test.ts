import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { followTranscript } from '@bloom/event-log';
import { surveyHost } from '@bloom/sandbox';
import { describeWith, makeRepo, repoAt, scratchFolder } from '@bloom/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { givenPanes } from '../../fixtures/panes.ts';
import { appears } from '../../fixtures/runner.ts';
import { plainName } from './attachments.ts';
import { reveal } from './reveal.ts';

const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';
const picture = Buffer.from(PNG, 'base64');

const filesIn = ({ patch }) =>
  [...patch.matchAll(/^diff --git a\/.* b\/(.*)$/gm)].map(([, f]) => f);

async function givenFiles(options = {}) {
  const given = await givenPanes(options);
  return {
    ...given,
    inside: (path) => join(given.workspace.path, path),
    attach: async (name) => (await given.ask('AttachFile', { name, base64: PNG })).path,
    diff: (merged = []) => given.ask('WorkspaceDiff', { merged }),
  };
}

describe('an attachment', () => {
  it('is copied in whole beside its namesake, and stays out of the diff and of commits', async () => {
    const files = { '.gitignore': '*\n!*/\n!*.png\n!*.txt\n!.gitignore\n' };
    const { attach, inside, workspace, diff } = await givenFiles({ files });
    const paths = [await attach('My shot.png'), await attach('../../My shot.png')];
    expect(paths).toEqual(['.bloom/attachments/My-shot.png', '.bloom/attachments/My-shot-2.png']);
    expect(readFileSync(inside(paths[1]))).toEqual(picture);
    expect((await diff()).patch).toBe('');

    const turn = await workspace.turn('echo a >a.txt; git add -A; git commit -qm All');
    expect(await workspace.handIn(turn)).toEqual(['a.txt']);
    expect((await workspace.archive()).atStake).toMatchObject([{ items: paths.toSorted() }]);
  });

  it('follows no link that was planted for it', async () => {
    const { attach, inside } = await givenFiles();
    const outside = scratchFolder();
    for (const folder of ['.bloom', '.bloom/attachments']) {
      symlinkSync(outside, inside(folder));
      await expect(attach('a.png')).rejects.toThrow('A link or a file is in the way');
      rmSync(inside(folder));
      mkdirSync(inside(folder));
    }
    for (const name of ['a.png', '.gitignore']) {
      symlinkSync(join(outside, name), inside(`.bloom/attachments/${name}`));
    }
    expect(await attach('a.png')).toBe('.bloom/attachments/a-2.png');
    expect(readdirSync(outside)).toEqual([]);
  });

  it('has a plain name that fits, whatever it was called', () => {
    const named = (given) => Object.values(plainName(given)).join('');
    const given = ['C:\\Users\\me\\Ü 1.tar.gz', '..', '.git', '-rf', '报告.pdf', 'a\n$(b).txt'];
    expect(given.map(named)).toEqual(['Ü-1.tar.gz', 'file', 'git', 'rf', '报告.pdf', 'a-b.txt']);
    const names = fc.string({ unit: 'binary', maxLength: 255, size: 'max' });
    fc.assert(
      fc.property(fc.oneof(names, fc.string()), (name) => {
        expect(named(name)).toMatch(/^[^-./\\\s\p{Cc}][^/\\\s\p{Cc}]*$/u);
        expect(Buffer.byteLength(named(name))).toBeLessThan(250);
      }),
      { seed: 9 },
    );
  });
});

describe('media', () => {
  it('is typed by its content, and shown in a chat by its path from the top', async () => {
    const { ask, inside, runner, workspace } = await givenFiles();
    writeFileSync(inside('chart.txt'), picture);
    symlinkSync('chart.txt', inside('latest'));
    expect(await ask('ReadMedia', { path: 'latest' })).toEqual({ type: 'image/png', base64: PNG });

    const showing = {
      path: inside('latest'),
      thread: 'export',
      source: 'script',
      caption: 'Sales',
    };
    expect(await ask('ShowMedia', showing)).toEqual({ path: 'chart.txt', type: 'image/png' });
    const name = { project: workspace.site.project, task: 'export' };
    const entries = followTranscript(runner.log, name, {
      after: 0,
      signal: new AbortController().signal,
    });
    const { entry } = (await entries.next()).value;
    await entries.return();
    expect(entry).toMatchObject({ kind: 'media', files: ['chart.txt'], text: 'Sales' });
  });

  it('is refused from outside, and where it is no picture or too large', async () => {
    const { ask, inside, workspace } = await givenFiles();
    const outside = `${workspace.path}-beside`;
    mkdirSync(outside);
    writeFileSync(join(outside, 'a.png'), picture);
    symlinkSync(outside, inside('link'));
    execFileSync('mkfifo', [inside('pipe.png')]);
    const paths = [
      `${outside}/a.png`,
      '../export-beside/a.png',
      'link/a.png',
      'pipe.png',
      '.',
      'no\0',
    ];
    for (const path of paths) {
      await expect(ask('ReadMedia', { path })).rejects.toThrow('not a file inside the workspace');
    }

    const svg = '<svg xmlns="http://www.w3.org/2000/svg"/>';
    workspace.write({ 'page.png': '<html>', 'a.svg': svg, 'empty.png': '' });
    for (const path of ['page.png', 'a.svg', 'empty.png']) {
      await expect(ask('ReadMedia', { path })).rejects.toThrow('is not an image or a video');
    }
    writeFileSync(inside('huge.png'), picture);
    truncateSync(inside('huge.png'), 50 * 2 ** 20 + 1);
    await expect(ask('ReadMedia', { path: 'huge.png' })).rejects.toThrow('over 50 MiB');
  });
});

describe('the live diff', () => {
  it('has commits, edits and new files while a turn runs, and disturbs nothing', async () => {
    const checkout = makeRepo({ 'app.txt': 'one\n', 'old.txt': 'old\n', '.gitignore': '.env\n' });
    checkout.write({ '.env': 'KEY=stand-in-secret\n' });
    const { workspace, diff } = await givenFiles({ checkout });
    checkout.commit({ 'theirs.txt': 'x' });
    const turn = workspace.turn(`echo a >a; git add a; git commit -qm A; echo two >app.txt
      rm old.txt; cp .env 'é b'; git init -q nested; mkdir node_modules; touch node_modules/x
      touch ready; until [ -f go ]; do sleep 0.05; done`);
    await appears(workspace, 'ready');
    const status = workspace.git('status', '--porcelain');

    const seen = await diff();
    expect(filesIn(seen)).toEqual(['a', 'app.txt', 'old.txt', 'ready', 'é b']);
    expect(seen).toMatchObject({ base: workspace.base, cut: false });
    expect(seen.patch).toContain('+KEY=[redacted]');
    expect(workspace.git('status', '--porcelain')).toBe(status);
    workspace.write({ go: '' });
    expect((await turn).outcome).toBe('finished');
  });

  it('leaves out what has landed by squash, and what came from the target', async () => {
    const { workspace, diff, runner } = await givenFiles();
    const turn = await workspace.turn('echo a >a');
    await workspace.handIn(turn);
    runner.checkout.commit({ theirs: 'x' });
    const before = runner.checkout.git('rev-parse', 'HEAD');
    runner.checkout.git('merge', '--squash', 'bloom/export');
    runner.checkout.git('commit', '-m', 'All');
    workspace.commit({ b: 'b\n' });
    expect(filesIn(await diff())).toEqual(['a', 'b']);
    for (const taken of ['HEAD', before, runner.checkout.git('rev-parse', 'HEAD')]) {
      workspace.git('merge', '--no-edit', taken);
      expect(filesIn(await diff([turn.work.head]))).toEqual(['b']);
    }
  });

  // Of two commits that a workspace shares with its target, git names the later one first.
  it.each(['2001-01-01T00:00:00Z', '2051-01-01T00:00:00Z'])(
    'leaves out what came from a target that was rewritten on %s',
    async (date) => {
      const { workspace, diff, runner } = await givenFiles();
      const turn = await workspace.turn('echo a >a');
      await workspace.handIn(turn);
      runner.checkout.commit({ theirs: 'x' });
      execFileSync(
        'git',
        [
          '-c',
          'user.name=Ada',
          '-c',
          'user.email=ada@example.com',
          'commit',
          '-q',
          '--amend',
          '--no-edit',
        ],
        {
          cwd: runner.checkout.path,
          env: { PATH: process.env.PATH, GIT_COMMITTER_DATE: date },
        },
      );
      workspace.commit({ b: 'b\n' });
      workspace.git('merge', '--no-edit', runner.checkout.git('rev-parse', 'HEAD'));
      expect(filesIn(await diff([turn.work.head]))).toEqual(['b']);
    },
  );

  it('is cut at a line when it is long, and says when git cannot be read', async () => {
    const { workspace, diff, inside } = await givenFiles();
    workspace.write({ long: 'a whole line\n'.repeat(400_000) });
    const { patch, cut } = await diff();
    expect([cut, patch.slice(-15), Math.ceil(patch.length / 2 ** 20)]).toEqual([
      true,
      '\n+a whole line\n',
      2,
    ]);
    rmSync(inside('.git'), { recursive: true });
    await expect(diff()).rejects.toThrow('Its git directory cannot be read');
  });
});

describeWith('sandbox', 'the live diff, in the sandbox', () => {
  it('lets no filter of the workspace’s reach outside it', async () => {
    const { workspace, diff, runner, inside } = await givenFiles({ sandbox: 'required' });
    const escaped = join(runner.owner.path, 'escaped');
    workspace.git('config', 'filter.own.clean', `touch ${escaped} .git/ran; cat`);
    workspace.write({ '.gitattributes': '* filter=own\n', 'app.txt': 'two\n' });
    expect((await diff()).patch).toContain('+two');
    expect([existsSync(inside('.git/ran')), existsSync(escaped)]).toEqual([true, false]);
  });
});

it('lists the files that are there, new ones too, but none that git ignores', async () => {
  const files = { '.gitignore': '*.log\n', 'gone.txt': '', 'src/é b.js': '' };
  const { ask, attach, inside } = await givenFiles({ files });
  rmSync(inside('gone.txt'));
  for (const path of ['new.txt', 'debug.log']) writeFileSync(inside(path), '');
  await attach('shot.png');
  const { paths, cut } = await ask('WorkspaceFiles');
  expect([paths.sort(), cut]).toEqual([['.gitignore', 'new.txt', 'src/é b.js'], false]);
});

describe('revealing', () => {
  function givenDesktop(programs, env = {}) {
    const bin = repoAt(scratchFolder());
    for (const [name, script] of Object.entries(programs)) {
      bin.write({ [name]: `#!/bin/sh\n${script}\n` });
      chmodSync(join(bin.path, name), 0o755);
    }
    return { bin, host: { ...surveyHost({ HOME: bin.path, ...env }), searchPath: [bin.path] } };
  }

  it('opens the preferred editor on the folder, with the desktop and no key', async () => {
    const note = 'echo "$1 $DISPLAY <$ANTHROPIC_API_KEY>" >~/opened';
    const env = {
      VISUAL: 'zed --wait',
      EDITOR: 'vi',
      DISPLAY: ':7',
      ANTHROPIC_API_KEY: 'stand-in',
    };
    const { bin, host } = givenDesktop({ code: 'exit 1', zed: note }, env);
    const { path } = bin;
    expect(await reveal(host, { path, opener: 'editor' })).toEqual({ path, program: 'zed' });
    await expect.poll(() => bin.read('opened')).toBe(`${path} :7 <>\n`);
  });

  it('says what is missing or failed, and opens nothing but folders and web addresses', async () => {
    const { bin, host } = givenDesktop({ 'xdg-open': 'exit 3', open: 'exit 3' });
    const opening = (opener, path = bin.path) => expect(reveal(host, { path, opener })).rejects;
    await opening('editor').toThrow('has no editor. It looks for: code,');
    await opening('file_manager').toThrow('may have no desktop');
    await opening('file_manager', join(bin.path, 'open')).toThrow('There is no folder');
    await opening('browser').toThrow('starts with http');
  });
});
