import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo, simulate } from '@bloom/testing';
import { expect, it } from 'vitest';

const NOTE = 'simulated/abc123/export.md';
const block = (info, text) => `\`\`\`${info}\n${text}\`\`\``;
const told = (reason) => ({ brief: { feedback: [{ reason, text: 'Try\nagain' }] } });
const shop = () => makeRepo({ 'README.md': 'Shop\n' });
const commits = (repo) => Number(repo.git('rev-list', '--count', 'HEAD'));

it('commits a note, and is labelled wherever it shows', async () => {
  const repo = makeRepo({ '.gitignore': '*.md\n' });
  const { outcome, summary, said } = await simulate(repo.path, {});

  expect(outcome).toBe('finished');
  const subject = repo.git('log', '-1', '--format=%s');
  for (const text of [summary, said[0].text, subject, repo.git('show', `HEAD:${NOTE}`)]) {
    expect(text).toMatch(/simulated/i);
  }
  expect(repo.git('status', '--porcelain')).toBe('');
});

it('changes something for a second project, for each step and for any feedback', async () => {
  const repo = shop();
  const steps = ['one', 'two'].map((id) => ({ id, instruction: id }));
  const turns = [{}, { project: 'second' }, { brief: { step: 1 } }, told('review'), told('review')];
  for (const turn of turns) await simulate(repo.path, { steps }, turn);
  expect(commits(repo)).toBe(1 + turns.length);
});

it("reworks a task in that task's note, and removes it with a removal", async () => {
  const repo = shop();
  await simulate(repo.path, {});
  await simulate(repo.path, { id: 'rework-export', follows: 'export' });
  expect(repo.read(NOTE)).toMatch(/took up export\n.*took up rework-export\n$/);

  const removal = { id: 'remove-export', kind: 'removal', follows: 'export', paths: ['README.md'] };
  expect((await simulate(repo.path, removal)).summary).toBe(`Simulated: removed ${NOTE}.`);
  expect(repo.git('ls-tree', '-r', '--name-only', 'HEAD')).toBe('README.md');
  await simulate(repo.path, removal, told('review'));
  expect(repo.git('show', '--format=', '--name-only')).toBe('simulated/abc123/remove-export.md');
});

it('hands in the draft first, the file after feedback, and never the draft again', async () => {
  const repo = shop();
  const instructions = [
    block('js file="src/a $(b).js"', 'final\n'),
    block('js draft="src/a $(b).js"', 'draft\n'),
    block('sh', 'only an example\n'),
  ].join('\nThen:\n');
  const versions = [];
  for (const turn of [{}, told('review'), {}]) {
    await simulate(repo.path, { instructions: instructions.replaceAll('\n', '\r\n') }, turn);
    versions.push(repo.git('show', 'HEAD:src/a $(b).js'));
  }
  expect(versions).toEqual(['draft', 'final', 'final']);
  expect(repo.git('diff', '--name-only', 'HEAD~3', 'HEAD~')).toBe('src/a $(b).js');
});

it.each([
  ['a note', {}, {}],
  ['feedback', {}, told('verify_failed')],
  ['a file', { instructions: block('file=a.txt', 'a\n') }, {}],
])('does %s once, when a crash makes it run again', async (_, task, turn) => {
  const repo = shop();
  await simulate(repo.path, task, turn);
  const tree = repo.git('rev-parse', 'HEAD^{tree}');

  await simulate(repo.path, task, { ...turn, interrupted: true });
  expect(commits(repo)).toBe(2);
  // As if it had died before its commit.
  repo.git('reset', 'HEAD~');
  await simulate(repo.path, task, { ...turn, interrupted: true });
  expect(repo.git('rev-parse', 'HEAD^{tree}')).toBe(tree);
});

it.each(['merge', 'diff3'])('resolves %s conflicts by keeping both sides', async (style) => {
  const repo = makeRepo({ 'list.txt': 'top\nold\n', 'gone.txt': 'old\n' });
  repo.git('branch', 'task');
  repo.commit({ 'list.txt': 'top\ntheirs é\n', 'gone.txt': null });
  repo.git('switch', 'task');
  repo.commit({ 'list.txt': 'top\nours\n', 'gone.txt': 'edited\n' });
  expect(() => repo.git('-c', `merge.conflictStyle=${style}`, 'merge', 'main')).toThrow();

  await simulate(repo.path, {}, { ...told('conflict'), conflicts: ['gone.txt', 'list.txt'] });
  expect(repo.read('list.txt')).toBe('top\nours\ntheirs é\n');
  expect(repo.git('rev-parse', 'HEAD^2')).toBe(repo.git('rev-parse', 'main'));
  expect(repo.git('status', '--porcelain')).toBe('');
});

it("commits nothing for a task with no repo, though the project's folder lies in one", async () => {
  const root = shop();
  mkdirSync(join(root.path, 'project'));
  await simulate(join(root.path, 'project'), { repo: undefined });
  expect(root.read(`project/${NOTE}`)).toContain('# Export');
  expect(commits(root)).toBe(1);
});

it.each(['../out.txt', '.git/config'])('refuses to write %s', async (path) => {
  const repo = shop();
  mkdirSync(join(repo.path, 'inner'));
  const task = { instructions: block(`file=${path}`, 'x\n') };
  const ending = await simulate(join(repo.path, 'inner'), task);
  expect(ending).toMatchObject({ outcome: 'failed', summary: expect.stringContaining(path) });
  expect(repo.git('status', '--porcelain')).toBe('');
});
