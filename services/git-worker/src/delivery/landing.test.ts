import { expect, it } from 'vitest';
import { makeProject } from '../fixtures/worker.ts';

function givenPassed() {
  const project = makeProject();
  const change = project.work('a', { 'a.txt': 'a' });
  const passedTree = project.owner.git('rev-parse', `${change.content.head}^{tree}`);
  return { ...project, offered: { ...change, task: 'a', passedTree } };
}

it('lands a candidate whose tree has passed in the job that builds it, once', async () => {
  const { owner, build, offered } = givenPassed();
  const { entries } = await build(offered);
  expect(entries).toMatchObject([{ outcome: 'landed', commit: owner.git('rev-parse', 'main') }]);
  expect(owner.read('a.txt')).toBe('a');
  expect((await build(offered)).entries).toEqual(entries);
});

it.each([
  ['the target has moved', ({ owner }) => void owner.commit({ 'b.txt': 'b' })],
  ["the owner's file is in the way", ({ owner }) => owner.write({ 'a.txt': 'mine' })],
  ['it is wanted back', () => ({ recalled: true })],
])('only builds it where %s', async (_, change) => {
  const project = givenPassed();
  const { owner, run, offered } = project;
  const more = change(project);
  const before = owner.git('rev-parse', 'main');
  const { entries } = await run('BuildCandidate', { changes: [offered], ...more });
  expect([entries[0].outcome, owner.git('rev-parse', 'main')]).toEqual(['built', before]);
});
