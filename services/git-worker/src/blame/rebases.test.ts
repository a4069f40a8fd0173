import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { likenessesOf } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { makeProject } from '../fixtures/worker.ts';

const text = (name) => `export const ${name} = compute('${name}');\n`;

/** Task `a` has landed with two commits, then a person's commit, then task `b`. */
async function landed(style = {}) {
  const project = makeProject();
  const { owner, repo, cut, handIn, change, build, run, ask } = project;
  const start = owner.git('rev-parse', 'main');
  async function task(id, ...files) {
    const agent = await cut(id);
    for (const file of files) agent.commit({ [`${file}.ts`]: text(file) }, `Write ${file}`);
    const { head } = await handIn(agent);
    const offered = change(id, { kind: 'work', head }, { task: id, repo: { ...repo, ...style } });
    // One build for both: a second one could be authored a second later, and have other fingerprints.
    const { base, entries } = await build(offered);
    const [{ commit, fingerprints }] = entries;
    await run('AdvanceBranch', { repo: offered.repo, target: 'main', from: base, to: commit });
    return { commit, head, fingerprints };
  }
  const a = await task('a', 'a1', 'a2');
  owner.commit({ 'own.ts': text('own') }, "A person's commit");
  const b = await task('b', 'b');

  /** The tasks whose fingerprints, as the log has them, are like the writer's of a file. */
  async function tasksOf(path) {
    const { ranges, fingerprints } = await ask.Blame({ repo, path });
    const keys = likenessesOf(fingerprints[ranges[0].wrote]);
    const isAlike = (task) =>
      task.fingerprints.flatMap(likenessesOf).some((key) => keys.includes(key));
    return Object.entries({ a, b }).flatMap(([id, task]) => (isAlike(task) ? id : []));
  }
  function pullRebase() {
    owner.git('switch', '--quiet', '--create', 'upstream', start);
    owner.commit({ 'theirs.ts': text('theirs') }, 'Upstream');
    owner.git('switch', '--quiet', 'main');
    owner.git('pull', '--quiet', '--rebase', '.', 'upstream');
  }
  function collectGarbage() {
    const refs = owner.git('for-each-ref', '--format=%(refname)').split('\n');
    for (const ref of refs) if (ref !== 'refs/heads/main') owner.git('update-ref', '-d', ref);
    owner.git('reflog', 'expire', '--expire=now', '--all');
    owner.git('gc', '--quiet', '--prune=now');
    expect(() => owner.git('cat-file', '-e', a.commit)).toThrow();
  }
  const undo = ({ commit, fingerprints }) =>
    change('undo', { kind: 'revert', commit, fingerprints });
  return { ...project, a, b, start, tasksOf, pullRebase, collectGarbage, undo };
}

describe('after `git pull --rebase` has flattened the merges', () => {
  it('tells each line by its fingerprint and reverts, though git has dropped the originals', async () => {
    const { owner, a, tasksOf, pullRebase, collectGarbage, land, undo } = await landed();
    pullRebase();
    collectGarbage();
    expect(owner.git('log', '--format=%B')).not.toContain('Bloom-');
    const files = ['a1', 'a2', 'b', 'own', 'theirs'];
    const tasks = await Promise.all(files.map((name) => tasksOf(`${name}.ts`)));
    expect(tasks).toEqual([['a'], ['a'], ['b'], [], []]);

    await land(undo(a));
    expect(owner.git('ls-files')).toBe('README.md\nb.ts\nown.ts\ntheirs.ts');
  });

  it('goes by the originals for a landing that was stored with no fingerprints', async () => {
    const { owner, repo, ask, a, b, pullRebase, land, undo } = await landed();
    pullRebase();
    const merged = [a, b].map(({ commit, head }) => ({ commit, head }));
    const landing = async (path) => (await ask.Blame({ repo, path, merged })).ranges[0].landed;
    expect(await Promise.all(['a1.ts', 'a2.ts', 'b.ts', 'own.ts'].map(landing))).toEqual([
      ...[a.commit, a.commit, b.commit],
      owner.git('rev-parse', 'main^'),
    ]);

    await land(undo({ commit: a.commit }));
    expect(owner.git('ls-files')).toBe('README.md\nb.ts\nown.ts\ntheirs.ts');
  });

  it('reverts no part of a change whose other commits it cannot find', async () => {
    const { owner, a, pullRebase, collectGarbage, build, undo } = await landed();
    pullRebase();
    owner.git('reset', '--quiet', '--soft', 'main~3');
    owner.git('commit', '--quiet', '--message', 'The rest, as one');
    collectGarbage();
    expect((await build(undo(a))).entries).toMatchObject([{ outcome: 'conflict' }]);
  });
});

describe.each([{}, { mergeStyle: 'squash' }])('with %o', (style) => {
  it('follows a landing whose message was replaced', async () => {
    const { owner, tasksOf } = await landed(style);
    owner.git('commit', '--quiet', '--amend', '--message', 'In my own words');
    expect(await tasksOf('b.ts')).toEqual(['b']);
  });

  it('reverts an amended landing, and keeps what the person added to it', async () => {
    const { owner, b, land, undo } = await landed(style);
    writeFileSync(join(owner.path, 'added.ts'), text('added'));
    owner.git('add', '.');
    owner.git('commit', '--quiet', '--amend', '--no-edit');
    await land(undo(b));
    expect(owner.git('ls-files')).toBe('README.md\na1.ts\na2.ts\nadded.ts\nown.ts');
  });

  it('makes no commit to revert what a person has dropped', async () => {
    const { owner, b, build, undo } = await landed(style);
    owner.git('reset', '--quiet', '--hard', 'main^');
    expect((await build(undo(b))).entries).toEqual([{ outcome: 'needless', change: 'undo' }]);
  });

  it('names the commit that landed work which is offered again after a restore', async () => {
    const { a, change, build } = await landed(style);
    const again = change('other-id', { kind: 'work', head: a.head }, { task: 'a' });
    expect((await build(again)).entries).toMatchObject([{ outcome: 'landed', commit: a.commit }]);
  });
});
