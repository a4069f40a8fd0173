import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runningProcesses, describeWith, makeRepo, startBloom } from '@bloom/testing';
import { expect, it } from 'vitest';
import { servers } from '../../libs/sandbox/src/fixtures/servers.ts';

async function givenWorkspace(env = {}) {
  const bloom = await startBloom({
    env: { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator', ...env },
  });
  const shop = makeRepo({ 'README.md': '# Shop\n' });
  const workspace = await bloom.json(['workspace', 'start', shop.path, '--wait']);

  async function call(path, body = undefined) {
    const site = `/api/projects/${workspace.project}/workspaces/${workspace.id}`;
    const response = await bloom.http(site + path, body);
    return { status: response.status, ...(await response.json()) };
  }
  const open = async (pane) => (await call('/layout', { action: 'open', ...pane })).id;

  async function terminalWithServers() {
    const pane = await open({ kind: 'terminal' });
    const { script, started, living } = servers();
    expect(await call(`/terminals/${pane}/start`, {})).toEqual({ status: 200 });
    await call(`/terminals/${pane}/input`, { data: `${script}; echo "serv"ing\r` });
    await started();
    return { pane, living };
  }
  return { bloom, workspace, call, open, terminalWithServers };
}

it(
  'runs a terminal and takes the largest attachment, over HTTP',
  { timeout: 600_000 },
  async () => {
    const { workspace, call, terminalWithServers } = await givenWorkspace();
    const { pane, living } = await terminalWithServers();
    await expect.poll(async () => (await call(`/terminals/${pane}`)).data).toContain('serving\r\n');
    expect(await call(`/browsers/${pane}`)).toMatchObject({ status: 404 });
    await call('/layout', { action: 'close', pane });
    await expect.poll(living).toEqual([]);
    expect(await call(`/terminals/${pane}/start`, {})).toMatchObject({ status: 404 });

    const gif = Buffer.concat([Buffer.from('GIF89a'), randomBytes(20 * 2 ** 20 - 6)]);
    const base64 = gif.toString('base64');
    const { path } = await call('/attachments', { name: 'big.gif', base64 });
    expect(readFileSync(join(workspace.path, path)).equals(gif)).toBe(true);
    const media = await call(`/media?path=${path}`);
    expect([media.type, media.base64 === base64]).toEqual(['image/gif', true]);
    const over = await call('/attachments', { name: 'big.gif', base64: `AAAA${base64}` });
    expect(over.detail).toContain('within 20 MiB');
    expect(await call('/media?path=README.md')).toMatchObject({ status: 422 });
    expect(await call('/diff')).toMatchObject({ status: 200, patch: '' });
  },
);

describeWith('chromium', 'after a crash, with no sandbox to end them', () => {
  it(
    'nothing of a terminal or a browser is left, and both open again',
    { timeout: 600_000 },
    async () => {
      const { bloom, call, open, terminalWithServers } = await givenWorkspace({
        BLOOM_SANDBOX: 'off',
      });
      const { pane, living } = await terminalWithServers();
      const url = `${bloom.server().url}/healthz`;
      const browser = await open({ kind: 'browser', url });
      const seen = { status: 200, picture: { type: 'image/jpeg' } };
      expect(await call(`/browsers/${browser}`)).toMatchObject({ ...seen, url });
      const places = join(bloom.home, 'runner/places');
      const chromiums = () =>
        runningProcesses().filter(({ command }) => command.includes(`${places}/visit.`));
      expect(chromiums()).not.toEqual([]);

      process.kill(bloom.server().pid, 'SIGKILL');
      await expect.poll(chromiums).toEqual([]);
      expect(living()).not.toEqual([]);
      await bloom.ok(['up', '--detach']);
      expect(living()).toEqual([]);
      expect(readdirSync(places).filter((name) => name.startsWith('visit.'))).toEqual([]);

      await call(`/terminals/${pane}/start`, {});
      expect(await call(`/terminals/${pane}`)).toMatchObject({ running: true });
      expect(await call(`/browsers/${browser}`)).toMatchObject(seen);
    },
  );
});
