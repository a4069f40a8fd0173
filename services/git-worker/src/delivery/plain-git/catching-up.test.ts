import { describe, expect, it } from 'vitest';
import { makeProject } from '../../fixtures/worker.ts';
import { connectedProject } from '../../github/fixtures/connected.ts';

const ON_FEATURE = { target: 'feature' };

/** A feature's branch that has changed `goods.txt`. It starts from main, once `before` is committed there. */
async function givenFeature({ mergeStyle = undefined, before = undefined } = {}) {
  const project = makeProject({ 'goods.txt': 'teapots\n' });
  const { owner, repo, change, work, land } = project;
  repo.mergeStyle = mergeStyle;
  if (before) owner.commit(before);
  const head = await land(work('cups', { 'goods.txt': 'teapots, cups\n' }, ON_FEATURE));
  const catchUp = (id = 'catch-up') =>
    change(id, { kind: 'catch_up', revision: 'main' }, ON_FEATURE);
  const delivery = (more = {}) =>
    change(
      'deliver',
      { kind: 'work', head: owner.git('rev-parse', 'feature'), branch: 'feature', ...more },
      { from: 'feature' },
    );
  const entryOf = async (offered) => (await project.build(offered)).entries[0];
  const files = (commit) => owner.git('ls-tree', '--name-only', commit).split('\n');
  return { ...project, head, catchUp, delivery, entryOf, files };
}

describe.each(['merge', 'squash'])('a catch-up under merge_style: %s', (mergeStyle) => {
  it('merges the target in when that has moved, and is needless otherwise', async () => {
    const { owner, head, catchUp, entryOf, land, files } = await givenFeature({ mergeStyle });
    expect(await entryOf(catchUp())).toMatchObject({ outcome: 'needless' });

    const moved = owner.commit({ 'trays.txt': 'wooden\n' });
    const commit = await land(catchUp());
    expect(owner.git('rev-parse', 'feature^@', 'main')).toBe([head, moved, moved].join('\n'));
    expect(files('feature')).toEqual(['goods.txt', 'trays.txt']);
    expect(await entryOf(catchUp())).toMatchObject({ outcome: 'landed', commit });
    expect(await entryOf(catchUp('again'))).toMatchObject({ outcome: 'needless' });
  });

  it('takes out what the target has dropped, and keeps it out of the target', async () => {
    const before = { 'mistake.txt': 'oops\n' };
    const feature = await givenFeature({ mergeStyle, before });
    const { owner, catchUp, delivery, entryOf, land, files } = feature;
    const mistake = owner.git('rev-parse', 'main');
    owner.git('reset', '--quiet', '--hard', 'main^');

    await land(catchUp());
    expect(files('feature')).toEqual(['goods.txt']);
    expect(await entryOf(catchUp('again'))).toMatchObject({ outcome: 'needless' });
    owner.commit({ 'trays.txt': 'wooden\n' });
    await land(catchUp('later'));
    await land(delivery({ exact: true }));
    expect(files('main')).toEqual(['goods.txt', 'trays.txt']);
    expect(owner.git('rev-list', 'main')).not.toContain(mistake);
  });

  it('names what conflicts, and meets that no more once a task has resolved it', async () => {
    const feature = await givenFeature({ mergeStyle });
    const { owner, cut, handIn, blob, change, catchUp, delivery, entryOf, land } = feature;
    const theirs = owner.commit({ 'goods.txt': 'teapots, spoons\n', 'spoons.txt': 'silver\n' });
    expect(await entryOf(catchUp())).toMatchObject({ outcome: 'conflict', files: ['goods.txt'] });

    const agent = await cut('resolve', ON_FEATURE);
    expect(() => agent.git('merge', theirs)).toThrow();
    const head = agent.commit({ 'goods.txt': 'teapots, cups, spoons\n' });
    // The target's own changes are no part of what is reviewed, nor is what it has gained since.
    owner.commit({ 'trays.txt': 'wooden\n' });
    const imported = await handIn(agent, { ...ON_FEATURE, takesIn: 'main' });
    expect(imported.files).toEqual(['goods.txt']);
    expect(blob(imported.diff)).toMatch(/^-<{7} .*^\+teapots, cups, spoons$/ms);

    const resolution = change('resolve', { kind: 'work', head, takesIn: 'main' }, ON_FEATURE);
    // By a fingerprint of theirs, `bloom why` would give their lines to this task.
    const { fingerprints } = await entryOf({ ...resolution, task: 'resolve' });
    expect(fingerprints).toHaveLength(mergeStyle === 'squash' ? 1 : 0);
    const commit = await land(resolution);
    expect(owner.git('rev-parse', 'feature^')).toBe(feature.head);
    expect(owner.git('blame', '-l', 'feature', '--', 'spoons.txt')).toContain(theirs);
    expect(owner.git('merge-base', 'feature', 'main')).toBe(theirs);
    expect(await entryOf(resolution)).toMatchObject({ outcome: 'landed', commit });
    await land(catchUp('later'));
    await land(delivery({ exact: true }));
    expect(owner.read('goods.txt')).toBe('teapots, cups, spoons\n');
  });
});

it('lands exact work only where that gives its very tree', async () => {
  const { owner, catchUp, delivery, entryOf, land } = await givenFeature();
  owner.commit({ 'trays.txt': 'wooden\n' });
  expect(await entryOf(delivery())).toMatchObject({ outcome: 'built' });
  expect(await entryOf(delivery({ exact: true }))).toMatchObject({ outcome: 'behind' });

  await land(catchUp());
  owner.git('commit', '--allow-empty', '-m', 'Change no file');
  await land(delivery({ exact: true }));
  expect(owner.git('diff', 'feature', 'main')).toBe('');
});

it('catches up with what GitHub has now', async () => {
  const { ada, owner, repo, change, work, land } = await connectedProject();
  const onFeature = { ...ON_FEATURE, repo: { ...repo, delivery: 'git' } };
  await land(work('cups', { 'cups.txt': 'one\n' }, onFeature));
  const theirs = ada.push('main', { 'trays.txt': 'wooden\n' });
  await land(change('catch-up', { kind: 'catch_up', revision: 'main' }, onFeature));
  expect(owner.git('rev-parse', 'feature^2')).toBe(theirs);
});
