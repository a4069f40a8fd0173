import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Blame } from '@bloom/contracts';
import { makeRepo, repoAt, scratchFolder } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { makeProject, makeTripwire } from '../fixtures/worker.ts';

const lines = (name, count = 3) =>
  Array.from(
    { length: count },
    (_, at) => `export const ${name}${at} = compute('${name}', ${at});\n`,
  ).join('');

function project(files = { 'a.ts': lines('first') }) {
  const made = makeProject(files);
  const blame = async (path, more = {}) =>
    Blame.parse(await made.ask.Blame({ repo: made.repo, path, ...more }));
  const routes = async (path, more) =>
    (await blame(path, more)).ranges.map(({ from, to, wrote, through, landed }) => [
      `${from}-${to}`,
      wrote,
      ...through,
      landed,
    ]);
  return { ...made, blame, routes, start: made.owner.git('rev-parse', 'HEAD') };
}

describe('Blame', () => {
  it('follows a line through a rename and a move to the merge that landed it', async () => {
    const { owner, work, land, blame, routes, start } = project();
    const about = { task: 'export', requirements: ['R1', 'R2'] };
    const change = work('c1', { 'a "1".ts': lines('added', 6) }, about);
    const merge = await land(change);
    const { head } = change.content;
    owner.commit({ 'a "1".ts': null, 'src/b.ts': lines('added', 6) }, 'Rename');
    const moved = lines('added', 6).replaceAll('export', '  export');
    owner.commit({ 'src/b.ts': '', 'a.ts': lines('first') + moved }, 'Move and indent');

    expect(await routes('a.ts')).toEqual([
      ['1-3', start, start],
      ['4-9', head, merge],
    ]);
    const answer = await blame('./a.ts', { line: 5 });
    expect(answer).toMatchObject({
      text: "  export const added1 = compute('added', 1);",
      ranges: [{ from: 5, to: 5, origin: { path: 'a "1".ts', line: 2 }, wrote: head }],
    });
    expect(answer.commits[merge]).toMatchObject({
      subject: 'Land c1',
      trailers: { project: 'shop01', change: 'c1', ...about },
    });
    expect(answer.commits[head].trailers.change).toBeNull();
    expect(await routes('a.ts', { revision: start })).toEqual([['1-3', start, start]]);
    expect(await routes('a "1".ts', { revision: 'bloom/c1', branch: 'bloom/c1' })).toEqual([
      ['1-6', head, head],
    ]);
  });

  it('names the inner merge where a branch carried it, and none for unmerged work', async () => {
    const { owner, work, land, routes } = project();
    const change = work('c1', { 'b.ts': lines('inner') }, { target: 'feature' });
    const inner = await land(change);
    const { head } = change.content;
    expect(await routes('b.ts', { revision: 'feature' })).toEqual([['1-3', head, null]]);
    owner.commit({ 'c.ts': lines('meanwhile') });
    owner.git('merge', '--quiet', '--no-ff', '-m', 'Merge the feature', 'feature');
    const outer = owner.git('rev-parse', 'HEAD');
    expect(await routes('b.ts')).toEqual([['1-3', head, inner, outer]]);
  });

  it('finds the landing of a squash merge, and of each commit of a rebase merge', async () => {
    const { owner, blame, routes } = project();
    const message =
      'Squash (#1)\n\nBloom-Task: one\n\n---------\n\nCo-authored-by: A <a@example.com>';
    const squash = owner.commit({ 'b.ts': lines('squashed') }, message);
    expect((await blame('b.ts')).commits[squash].trailers.task).toBe('one');

    owner.git('switch', '--quiet', '-c', 'task');
    owner.commit({ 'b.ts': lines('squashed') + lines('early') }, 'Begin');
    const head = owner.commit({ 'c.ts': lines('late') }, 'Finish');
    owner.git('switch', '--quiet', 'main');
    const theirs = owner.commit({ 'd.ts': lines('theirs') }, "A person's commit");
    owner.git('cherry-pick', 'main..task');
    const [commit, copy] = owner.git('rev-list', '-2', 'main').split('\n');

    const merged = [
      { commit, head },
      { commit: squash, head: 'f'.repeat(40) },
    ];
    expect(await routes('b.ts', { merged })).toEqual([
      ['1-3', squash, squash],
      ['4-6', copy, commit],
    ]);
    expect(await routes('d.ts', { merged })).toEqual([['1-3', theirs, theirs]]);
    expect((await blame('a.ts', { merged })).outcome).toBe('blamed');
  });

  it('counts the lines of a working file, and runs nothing that the repo names', async () => {
    const { owner, routes, blame, start } = project({
      'a.ts': lines('first'),
      '.gitattributes': '*.ts filter=trap diff=trap\n*.bin filter=lfs\n',
      'b.bin': 'text\n',
    });
    const linked = repoAt(join(scratchFolder(), 'linked'));
    owner.git('worktree', 'add', '--quiet', linked.path);
    const tripwire = makeTripwire();
    for (const key of [
      'filter.trap.clean',
      'filter.lfs.clean',
      'diff.trap.textconv',
      'core.fsmonitor',
      'core.pager',
    ]) {
      owner.git('config', key, tripwire.path);
    }
    owner.git('config', 'blame.ignoreRevsFile', 'missing');
    linked.write({
      'a.ts': `// New\n${lines('first')}`.replaceAll('\n', '\r\n'),
      'new.ts': 'a\nb',
    });

    const checkout = linked.path;
    expect(await routes('a.ts', { checkout })).toEqual([
      ['1-1', null, null],
      ['2-4', start, start],
    ]);
    expect(await routes('new.ts', { checkout })).toEqual([['1-2', null, null]]);
    expect(await routes('b.bin', { checkout: owner.path })).toEqual([['1-1', start, start]]);
    expect(await blame('a.ts', { checkout, line: 5 })).toEqual({
      outcome: 'out_of_range',
      lines: 4,
    });
    expect(await blame('a.ts', { line: 4 })).toEqual({ outcome: 'out_of_range', lines: 3 });
    expect(tripwire.runs()).toBe('');
  });

  it('says why there is nothing to trace', async () => {
    const { owner, blame } = project({ 'src/a.ts': '', 'logo.png': 'PNG\0' });
    const other = makeRepo({ 'secret.txt': 'secret\n' });
    symlinkSync(other.path, join(owner.path, 'link'));
    const checkout = owner.path;
    for (const [path, more, message] of [
      ['gone.ts', {}, 'main has no file gone.ts.'],
      ['src/', {}, 'main has no file src.'],
      ['logo.png', {}, 'is not text'],
      ['src/a.ts', { revision: 'nope' }, 'shop has no commit or branch nope.'],
      ['../secret.txt', { checkout }, "Give a path from the repo's top."],
      ['.git/config', { checkout }, "Give a path from the repo's top."],
      ['link/secret.txt', { checkout }, 'has no file link/secret.txt.'],
      ['secret.txt', { checkout: other.path }, 'is not a checkout of shop.'],
    ]) {
      expect(await blame(path, more)).toEqual({
        outcome: 'unreadable',
        message: expect.stringContaining(message),
      });
    }
    expect(await blame('src/a.ts')).toMatchObject({ outcome: 'blamed', ranges: [] });
  });
});
