import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { bloomHome, repoAt, startTelegram } from '@bloom/testing';
import { expect, it } from 'vitest';
import { connectClient, overStdio, SIMULATED, timeout } from '../mcp/fixtures/client.ts';

const CONFIG = `
merge: manual
budget_usd: 7
default_agent: claude-code
agents: { mine: { command: [sh, agent.sh] } }
repos:
  - { name: shop, path: ., setup: 'true', verify: test -f web/index.js, grants: { read: [../sdk] } }
`;

/** A configured repo in the owner's home, and a Bloom that the first command will start. */
async function machine() {
  const telegram = await startTelegram();
  const env = { ...SIMULATED, ...telegram.env, BLOOM_TELEGRAM_ALLOWED_USERS: '11' };
  const bloom = bloomHome({ env });
  const repo = repoAt(join(bloom.env.HOME, 'code'));
  mkdirSync(repo.path);
  repo.git('init', '--quiet', '--initial-branch=main');
  repo.commit({ 'bloom.config.yaml': CONFIG, 'web/index.js': '' });
  await bloom.ok(['projects']);

  const { call } = await connectClient(overStdio(bloom));
  const owner = telegram.person('11');
  const doors = {
    cli: (name, path, cwd = bloom.cwd) => bloom.ok(['new', name, '--repo', path], { cwd }),
    inside: (name, path) => doors.cli(name, path, repo.path),
    api: (message, path) => bloom.api('/api/projects', { message, repos: [{ name: 'web', path }] }),
    mcp: (idea, path) => call('project_start', { idea, path }),
    async chat(idea, path) {
      await owner.command('new', `${idea} --repo ${path}`);
      const { text } = await owner.next(/Started\.|nothing at/);
      if (!text.includes('Started.')) throw new Error(text);
    },
  };
  async function settingsOf(name) {
    const { id } = (await bloom.json(['projects'])).find((project) => project.name === name);
    const { settings, repos } = await bloom.api(`/api/projects/${id}/settings`);
    return { settings, repos };
  }
  return { bloom, repo, doors, owner, settingsOf };
}

it(
  'gives a repo the same settings by every door, and refuses a wrong path at each',
  { timeout },
  async () => {
    const { bloom, repo, doors, owner, settingsOf } = await machine();
    for (const [door, start] of Object.entries(doors)) {
      await expect(start('lost', '~/cod'), door).rejects.toThrow('There is nothing at');
    }
    expect(await bloom.json(['projects'])).toEqual([]);

    for (const [door, start] of Object.entries(doors)) await start(door, '~/code/web/');
    const byCli = await settingsOf('cli');
    expect(byCli).toMatchObject({
      // As `bloom config` shows there: the variable outranks the file.
      settings: {
        merge: 'manual',
        budgetUsd: 7,
        defaultAgent: 'simulator',
        model: { provider: 'fake' },
      },
      repos: [
        {
          name: 'shop',
          path: repo.path,
          subfolder: 'web',
          verify: 'test -f web/index.js',
          grants: { read: [join(bloom.env.HOME, 'sdk')] },
        },
      ],
    });
    for (const door of Object.keys(doors)) expect(await settingsOf(door), door).toEqual(byCli);

    await owner.command('config', 'max_agents 2');
    await owner.next(/max_agents: 2/);
    await bloom.ok(['config', 'set', 'verify', 'make check', '--project', 'chat']);
    repo.write({ 'bloom.config.yaml': CONFIG.replace('manual', 'auto') });
    expect((await bloom.json(['config', 'apply', '-p', 'chat'])).changed).toEqual(['merge: auto']);
    expect((await bloom.json(['config', '--project', 'chat'])).settings).toMatchObject({
      max_agents: 2,
      merge: 'auto',
      default_agent: 'simulator',
      'repos.shop': { verify: 'make check' },
    });
  },
);

it("says what a Bloom that another shell started will run, and keeps that from this shell's projects", async () => {
  const { bloom, repo, settingsOf } = await machine();
  const shell = { env: { BLOOM_ENGINEER: '' }, cwd: repo.path };
  repo.write({ 'bloom.config.yaml': CONFIG.replace('claude-code', 'external') });
  const { settings, warnings } = await bloom.json(['config'], shell);
  expect(settings.default_agent.value).toBe('external');
  expect(warnings).toEqual([expect.stringContaining('started with BLOOM_ENGINEER=simulator')]);
  await bloom.ok(['new', 'other', '--repo', '.'], shell);
  expect((await settingsOf('other')).settings.defaultAgent).toBe('external');
});

it("starts from the owner's document, keeps its wording and leaves its file alone", async () => {
  const { bloom, repo } = await machine();
  const text = '---\nstatus: agreed\n---\n# Refunds\n\n- **FR-1**: Refunds take nine days.\n';
  repo.commit({ 'PRD.md': text, 'bloom.config.yaml': 'max_agents: 2\n' });
  const here = { cwd: repo.path };
  const done = await bloom.json(['new', 'PRD.md', '--repo', '.', '--yes', '--wait'], here);
  expect(done).toMatchObject({
    name: 'refunds',
    prd: { path: 'docs/prd/refunds.md', requirements: [{ text: 'Refunds take nine days.' }] },
  });
  expect(repo.read('PRD.md')).toBe(text);

  expect((await bloom.json(['new', '--from', '-'], { input: text })).name).toBe('refunds-2');
  const { id } = await bloom.json(['new', text, '--name', 'pasted']);
  expect((await bloom.api(`/api/projects/${id}/messages`)).items[0].text).toBe(text.trim());
});
