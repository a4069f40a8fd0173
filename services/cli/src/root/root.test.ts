import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bloomHome, repoAt } from '@bloom/testing';
import { expect, it } from 'vitest';

it('makes a root, and run again keeps what its owner changed', async () => {
  const { cwd, home, json, run } = bloomHome();
  const root = repoAt(cwd);
  root.write({ '.gitignore': 'mine' });

  await json(['init']);
  root.write({ 'template/PRD.md': 'Ours', 'repos/x/file': '' });

  expect(await json(['init'])).toEqual({ root: cwd, created: [] });
  expect(root.read('template/PRD.md')).toBe('Ours');
  expect(root.read('.gitignore')).toBe('mine\n/repos/\n');
  expect(root.git('status', '--porcelain')).toBe(
    '?? .gitignore\n?? bloom.config.yaml\n?? template/',
  );
  expect(await json(['config'])).toMatchObject({ root: cwd, warnings: [] });
  expect(await run(['init', 'inner'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('inside the root'),
  });
  expect(existsSync(join(home, 'server.json'))).toBe(false);
});

it('shows each setting with its source, and no credential', async () => {
  const { cwd, home, ok, json } = bloomHome({ env: { BLOOM_ENGINEER: 'codex' } });
  const repos = 'repos:\n  - { name: a, url: "https://me:secret@example.com/a" }\n';
  writeFileSync(join(cwd, 'bloom.config.yaml'), `max_agents: 2\nbudget: 3\n${repos}`);
  writeFileSync(join(home, 'config.yaml'), '# Mine.\nmerge: manual\n');
  mkdirSync(join(cwd, 'below'));

  await ok(['config', 'set-protocol', 'ssh']);
  const { stdout, stderr } = await ok(['config'], { cwd: join(cwd, 'below') });

  const user = join(home, 'config.yaml');
  expect(readFileSync(user, 'utf8')).toBe('# Mine.\nmerge: manual\ngit_protocol: ssh\n');
  expect(stdout).toMatch(/^max_agents +2 +bloom.config.yaml:1$/m);
  expect(stdout).toMatch(/^repos.a.url +https:\/\/example.com\/a +bloom.config.yaml:4$/m);
  expect(stderr).toMatch(/:2:1: warning: .*Did you mean "budget_usd"/);
  expect((await json(['config'])).settings).toMatchObject({
    git_protocol: { value: 'ssh', from: `${user}:3` },
    default_agent: { value: 'codex', from: 'BLOOM_ENGINEER' },
    max_attempts: { value: 3, from: 'default' },
  });
});

it('exits 2 on a bad config, naming the line', async () => {
  const { cwd, run } = bloomHome();
  writeFileSync(join(cwd, 'bloom.config.yaml'), '\nmerge: sometimes\n');
  const { exitCode, stderr } = await run(['config']);
  expect(exitCode).toBe(2);
  expect(stderr).toContain('bloom.config.yaml:2:1: error: merge: Found "sometimes".');
});
