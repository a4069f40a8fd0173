import { execFileSync } from 'node:child_process';
import { makeRepo } from '@bloom/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Repository } from './repository.ts';
import { changesIn, listChanges, listTree } from './trees.ts';

/** Names that sort differently as files and as folders, and two that differ only in a byte that is not UTF-8. */
const NAMES = ['a', 'a.b', 'a0', 'é', '\xff', '\xfe'].map((name) =>
  name === 'é' ? Buffer.from(name).toString('latin1') : name,
);
const files = fc.array(
  fc.record({
    path: fc
      .array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 3 })
      .map((it) => it.join('/')),
    mode: fc.constantFrom('100644', '100755', '120000', '160000'),
    text: fc.constantFrom('one', 'two'),
  }),
  { maxLength: 8 },
);

it('lists trees, their differences and what a merge changes, as git does', async () => {
  const owner = makeRepo({ 'README.md': '' });
  const repository = await Repository.open(owner.path);
  const commitOf = (name, entries, parents) =>
    `commit refs/heads/${name}\ncommitter A <a@b> 0 +0000\ndata 0\n${parents}deleteall\n` +
    entries
      .map(({ path, mode, text }) =>
        mode === '160000'
          ? `M ${mode} ${(text === 'one' ? '1' : '2').repeat(40)} ${path}\n`
          : `M ${mode} inline ${path}\ndata 3\n${text}\n`,
      )
      .join('');
  const rows = (...args) =>
    owner
      .git(...args, '-z')
      .split('\0')
      .filter(Boolean);
  const asRaw = (changes) => changes.flatMap(({ id, status, path }) => [`${id} ${status}`, path]);
  const raw = (...args) =>
    rows('diff-tree', '-r', '--no-commit-id', '--no-abbrev', ...args).map((field, at) =>
      at % 2 === 0 ? field.split(' ').slice(-2).join(' ') : field,
    );

  const agrees = fc.asyncProperty(files, files, files, async (one, two, both) => {
    const stream = [
      commitOf('one', one, ''),
      commitOf('two', two, ''),
      commitOf('both', both, 'from refs/heads/one\nmerge refs/heads/two\n'),
    ].join('\n');
    const options = { cwd: owner.path, input: Buffer.from(stream, 'latin1') };
    execFileSync('git', ['fast-import', '--quiet', '--force'], options);

    const listed = await listTree(repository, 'one');
    expect(listed.map(({ mode, id, path }) => `${mode} ${id}\t${path}`)).toEqual(
      rows('ls-tree', '-r', 'one').map((row) => row.replace(/ \w+/, '')),
    );
    expect(asRaw(await listChanges(repository, 'one', 'two'))).toEqual(raw('one', 'two'));
    expect(asRaw(await changesIn(repository, 'one'))).toEqual(raw('--root', 'one'));
    // For a merge, git calls a change of type an edit.
    const edits = (fields) => fields.map((field) => field.replaceAll('T', 'M'));
    expect(edits(asRaw(await changesIn(repository, 'both')))).toEqual(edits(raw('-c', 'both')));
  });
  await fc.assert(agrees, { seed: 26, numRuns: 60 });
});
