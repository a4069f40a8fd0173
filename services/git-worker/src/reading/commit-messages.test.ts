import { expect, it } from 'vitest';
import { makeProject } from '../fixtures/worker.ts';

it('reads the messages of the commits asked for, and leaves out one that is lost', async () => {
  const { owner, repo, ask } = makeProject({ 'README.md': 'Shop\n' });
  const message = 'feat: add tax\n\nIt is rounded per line.';
  owner.git('commit', '--allow-empty', '-m', message);
  const commit = owner.git('rev-parse', 'HEAD');
  const read = (...commits) => ask.ReadMessages({ project: 'shop01', repo, commits });
  expect(await read('a'.repeat(40), commit)).toEqual([{ commit, message }]);
  expect(await read('a'.repeat(40))).toEqual([]);
});
