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

/** The page, and all that it leads to: its script, styles, font, logo and layout worker. */
async function expectDashboard(url, project) {
  const files = new Map();
  async function fetchFrom(path) {
    if (files.has(path)) return;
    const response = await fetch(url + path);
    expect(response.status, path).toBe(200);
    expect(response.headers.get('content-security-policy'), path).toMatch(/^default-src 'none'/);
    const text = await response.text();
    files.set(path, text);
    for (const [named] of text.matchAll(/\/static\/[\w.-]+\.\w+/g)) await fetchFrom(named);
  }
  await fetchFrom(`/p/${project.id}/details`);

  const names = [...files.keys()].join('\n');
  for (const name of [/\.css$/m, /\.woff2$/m, /\.svg$/m, /layout-worker.*\.js$/m]) {
    expect(names).toMatch(name);
  }
  expect([...files.values()].some((text) => text.includes('Sign in to Bloom'))).toBe(true);
}

async function expectDemoToWork(program) {
  expect((await execa(program, ['--version'])).stdout).toMatch(/^\d+\.\d+\.\d+/);
  const bloom = bloomHome({ program });
  const project = await bloom.json(['demo']);
  expect(project.status).toBe('done');
  expect((await bloom.json(['report', project.id])).headline).toBe('5 of 5 requirements proven');
  const tests = await execa(process.execPath, ['--test'], { cwd: project.repos[0].path });
  expect(tests.stdout).toMatch(/pass [1-9]/);

  await expectDashboard(bloom.server().url, project);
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
