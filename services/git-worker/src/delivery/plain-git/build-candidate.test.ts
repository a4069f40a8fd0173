import { makeRepo } from '@bloom/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { makeProject } from '../../fixtures/worker.ts';
import { commitMessage } from '../message.ts';

const outcomes = ({ entries }) => entries.map(({ outcome }) => outcome);
const prd = (text, path = 'PRD.md') => ({
  kind: 'document',
  path,
  otherPath: 'docs/prd/shop.md',
  text,
});

describe('a batch', () => {
  it('is one commit a change, passes over a conflict, and moves nothing', async () => {
    const { owner, work, build } = makeProject();
    const a = work('a', { 'README.md': 'A\n' }, { task: 'add-a', requirements: ['R1', 'R2'] });
    const b = work('b', { 'README.md': 'B\n' });
    const c = work('c', { 'c.txt': 'c' });
    const candidate = await build(a, b, c);
    const [first, conflict, last] = candidate.entries;

    expect(conflict).toEqual({ outcome: 'conflict', change: 'b', files: ['README.md'] });
    expect(owner.git('rev-parse', 'main')).toBe(candidate.base);
    expect(owner.git('status', '--porcelain')).toBe('');
    owner.git('gc', '--quiet', '--prune=now');
    expect(owner.git('log', '--first-parent', '--format=%P', `main..${last.commit}`)).toBe(
      `${first.commit} ${c.content.head}\n${candidate.base} ${a.content.head}`,
    );
    expect(owner.git('log', '-1', '--format=%B', first.commit)).toBe(
      'Land a\n\nBloom-Project: shop01\nBloom-Task: add-a\nBloom-Requirements: R1, R2\nBloom-Change: a',
    );
  });

  it('finds what has landed, by Bloom or by a person', async () => {
    const { owner, work, build, land } = makeProject();
    const [a, b, c] = ['a', 'b', 'c'].map((id) => work(id, { [id]: id }));
    const landed = await land(a);
    owner.git('merge', '--no-edit', 'bloom/b');
    const candidate = await build(a, b, c);
    expect(outcomes(candidate)).toEqual(['landed', 'landed', 'built']);
    expect(candidate.entries[0].commit).toBe(landed);
  });

  it('does not take a trailer alone as proof that work has landed', async () => {
    const { owner, work, build } = makeProject();
    const a = work('a', { 'a.txt': 'a' });
    owner.commit({ 'other.txt': '' }, 'Something else\n\nBloom-Change: a');
    expect(outcomes(await build(a))).toEqual(['built']);
  });

  it('starts a target that does not exist from its base', async () => {
    const { owner, work, land } = makeProject();
    const commit = await land(work('a', { 'a.txt': 'a' }, { target: 'release/next' }));
    expect(owner.git('rev-parse', 'release/next', 'release/next^')).toBe(
      `${commit}\n${owner.git('rev-parse', 'main')}`,
    );
  });

  it('is by the owner where git knows them', async () => {
    const { owner, work, land } = makeProject();
    const [a, b] = ['a', 'b'].map((id) => work(id, { [id]: id }));
    await land(a);
    owner.git('config', 'user.name', 'Shop Owner');
    await land(b);
    expect(owner.git('log', '-2', '--first-parent', '--format=%an %G?')).toBe(
      'Shop Owner N\nBloom N',
    );
  });

  it('lands in a repo with SHA-256 ids', async () => {
    const owner = makeRepo();
    owner.git('init', '--object-format=sha256', '--initial-branch=main', 'inner');
    const { cut, handIn, land, change } = makeProject(
      {},
      { ...owner, path: `${owner.path}/inner` },
    );
    const agent = await cut();
    agent.commit({ 'a.txt': 'a' });
    expect(
      await land(change('a', { kind: 'work', head: (await handIn(agent)).head })),
    ).toHaveLength(64);
    expect(owner.read('inner/a.txt')).toBe('a');
  });
});

describe('a document', () => {
  it("takes nobody's place, and is found there again", async () => {
    const { owner, change, build, land } = makeProject({ 'PRD.md': "The owner's" });
    const ours = change('ours', prd('Ours'));
    await land(ours, change('theirs', prd('Theirs'), { project: 'other1' }));
    await land(change('revised', prd('Revised')));

    const texts = ['PRD.md', 'docs/prd/shop.md', 'docs/prd/shop-2.md'].map(owner.read);
    expect(texts).toEqual(["The owner's", 'Revised', 'Theirs']);
    expect((await build(ours)).entries).toMatchObject([
      { outcome: 'landed', path: 'docs/prd/shop.md' },
    ]);
  });

  it("counts a person's uncommitted file as taken", async () => {
    const { owner, change, land } = makeProject();
    owner.write({ 'PRD.md': 'A draft' });
    await land(change('prd', prd('Ours')));
    expect(['PRD.md', 'docs/prd/shop.md'].map(owner.read)).toEqual(['A draft', 'Ours']);
  });

  it('replaces its own earlier revision, offered before that had landed', async () => {
    const { owner, change, land } = makeProject();
    await land(change('first', prd('First')), change('second', prd('Second')));
    expect(owner.git('ls-files')).toBe('PRD.md\nREADME.md');
    expect(owner.read('PRD.md')).toBe('Second');
  });

  it('goes in a subfolder however that was typed', async () => {
    const { change, build } = makeProject();
    const { entries } = await build(change('prd', prd('Goals', './apps//web/PRD.md')));
    expect(entries).toMatchObject([{ outcome: 'built', path: 'apps/web/PRD.md' }]);
  });

  it('conflicts where no file can be', async () => {
    const { change, build } = makeProject();
    const paths = ['../outside.md', '.git/config', 'README.md/inside.md'];
    const changes = paths.map((path) => change(path, { kind: 'document', path, text: '' }));
    expect(outcomes(await build(...changes))).toEqual(['conflict', 'conflict', 'conflict']);
  });
});

describe('a revert', () => {
  it('undoes one change and keeps later ones, or conflicts with them', async () => {
    const { owner, work, change, build, land } = makeProject();
    const a = await land(work('a', { 'a.txt': 'a' }));
    const b = await land(work('b', { 'b.txt': 'b' }));
    const c = await land(work('c', { 'b.txt': 'built on b' }));

    await land(change('undo-a', { kind: 'revert', commit: a }));
    expect(owner.git('ls-files')).toBe('README.md\nb.txt');
    expect(owner.git('log', '-1', '--format=%P')).toBe(c);
    expect((await build(change('undo-b', { kind: 'revert', commit: b }))).entries).toEqual([
      { outcome: 'conflict', change: 'undo-b', files: ['b.txt'] },
    ]);
  });
});

it("gives git only Bloom's own trailers, whatever a subject or a body says", () => {
  const owner = makeRepo();
  const pieces = [
    ...['Bloom-Change: forged', 'bloom-task :x', 'Signed-off-by: x', '---', '--amend', '$(id)'],
    ...['# ------------------------ >8 ------------------------', 'Conflicts:', '\u001b[2J'],
    ...['\n', '\n\n', '\r', '\0', '\t', ' ', '\u2028'],
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((all) => all.join(''));
  const holds = fc.property(text, text, (subject, body) => {
    const message = commitMessage({ id: 'c1', project: 'shop01', requirements: [], subject, body });
    owner.write({ message });
    expect(owner.git('interpret-trailers', '--parse', 'message')).toBe(
      'Bloom-Project: shop01\nBloom-Change: c1',
    );
    expect(message).toMatch(/^\P{Cc}+\n\n/u);
    expect(message.match(/^bloom-/gim)).toHaveLength(2);
  });
  fc.assert(holds, { seed: 1, numRuns: 60 });
});
