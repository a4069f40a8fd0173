import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { bloomHome, scratchFolder } from '@bloom/testing';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';

const checkout = fileURLToPath(new URL('..', import.meta.url));

// What `npm run` adds would tell the npm below that it is working in the checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|_prefix$|^VITEST/.test(name)),
);
const npm = (cwd, ...args) =>
  execa('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], {
    cwd,
    env,
    extendEnv: false,
  });

async function install(source) {
  const folder = scratchFolder();
  await npm(folder, 'install', '--prefix', folder, source);
  return join(folder, 'node_modules/.bin/bloom');
}

async function expectDemoToWork(program) {
  expect((await execa(program, ['--version'])).stdout).toMatch(/^\d+\.\d+\.\d+/);
  const bloom = bloomHome({ program });
  const project = await bloom.json(['demo']);
  expect(project.status).toBe('done');
  const tests = await execa(process.execPath, ['--test'], { cwd: project.repos[0].path });
  expect(tests.stdout).toMatch(/pass [1-9]/);

  const { url } = bloom.server();
  const page = await (await fetch(`${url}/p/${project.id}/details`)).text();
  const [, script] = /<script [^>]*src="(.*?)"/.exec(page);
  expect(await (await fetch(url + script)).text()).toContain('Sign in to Bloom');
}

describe('outside the checkout, the demo works', { timeout: 900_000 }, () => {
  it("from npm pack's tarball", async () => {
    const packed = scratchFolder();
    await npm(checkout, 'pack', '--pack-destination', packed);
    await expectDemoToWork(await install(join(packed, readdirSync(packed)[0])));
  });

  it('from a git URL, which installs what is committed', async () => {
    await expectDemoToWork(await install(`git+${pathToFileURL(checkout).href}`));
  });
});
