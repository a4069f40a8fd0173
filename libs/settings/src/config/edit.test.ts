import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { listRepo, setGitProtocol, unlistRepo } from './edit.ts';
import { givenFiles } from './fixtures/files.ts';

const ALIGNED = `# Ours.
repos:
  - name: backend
    setup: npm ci       # once
    verify: "npm test"  # always

agents:                 # extra
  opencode: { acp: [opencode, acp] }
budget_usd:   050
`;

it.each([
  ['LF', (text) => text],
  ['a BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('changes only the lines of the repo in a file with %s', async (_, resave) => {
  const { root, text } = givenFiles({ shared: resave(ALIGNED) });

  await listRepo(root, { name: 'web', path: 'a: b #c' });
  const added = '# always\n  - name: web\n    path: "a: b #c"\n';
  expect(text()).toBe(resave(ALIGNED.replace('# always\n', added)));

  await unlistRepo(root, 'web');
  expect(text()).toBe(resave(ALIGNED));
});

it.each([
  '',
  '# note\n',
  '# note\nrepos: []\n',
  'repos: # note\n',
  'repos:\n  # note\nmerge: auto',
])('lists the first repo in %j', async (shared) => {
  const { root, text, load } = givenFiles({ shared });
  await listRepo(root, { name: 'null', url: 'git@host:shop.git' });

  expect(load().repos).toMatchObject([{ name: 'null', url: 'git@host:shop.git' }]);
  expect(text().includes('# note')).toBe(shared !== '');
});

it('keeps the edit of each of several commands at once', async () => {
  const { root, load } = givenFiles({});
  await Promise.all(['a', 'b', 'c'].map((name) => listRepo(root, { name })));
  expect(
    load()
      .repos.map(({ name }) => name)
      .sort(),
  ).toEqual(['a', 'b', 'c']);
});

it('leaves the file alone rather than write one that it could not read', async () => {
  const { root, text } = givenFiles({ shared: ALIGNED });
  await expect(listRepo(root, { name: 'Backend' })).rejects.toThrow('already listed');
  expect(text()).toBe(ALIGNED);
});

it("sets the protocol in the user's file, making it if need be", async () => {
  const { home, userFile } = givenFiles({});
  await setGitProtocol(home, 'https');
  await setGitProtocol(home, 'ssh');
  expect(readFileSync(userFile, 'utf8')).toBe('git_protocol: ssh\n');
});
