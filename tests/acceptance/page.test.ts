import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { blocksOf, describeWith, jobOf, makeRepo } from '@bloom/testing';
import { expect, it } from 'vitest';
import { connectClient, overStdio } from '../mcp/fixtures/client.ts';
import { givenProduct } from './fixtures/product.ts';

const SERVER = `require('http')
  .createServer((_, response) => response.setHeader('content-type', 'text/html').end(require('fs').readFileSync('index.html')))
  .listen(8080, () => console.log('ready'));
`;

const page = (next) =>
  `<h1>Cart</h1><output>1</output><button onclick="const o = document.querySelector('output'); o.value = ${next}">Add</button>`;

const CHECK = `#!/usr/bin/env node
import { spawn } from 'node:child_process';
import { once } from 'node:events';
const { withPage } = await import(process.env.BLOOM_BROWSER);
const server = spawn('node', ['server.js']);
await once(server.stdout, 'data');
const count = await withPage('http://localhost:8080/', async (page) => {
  if ((await page.getByRole('button').count()) === 0) return 'no button';
  await page.getByRole('button', { name: 'Add' }).click();
  return page.getByRole('status').textContent();
});
server.kill();
console.log('After one click the cart shows ' + count);
process.exitCode = count === '2' ? 0 : 1;
`;

describeWith('chromium', 'a page', () => {
  it('has its fault found in a real browser, and its proof is in a backup with the screenshot', async () => {
    const { bloom, repo, model } = await givenProduct({
      files: { 'server.js': SERVER, 'index.html': '<h1>Cart</h1><output>1</output>' },
      versions: {
        build: { 'index.html': page('o.value + 1') },
        'fix-r1': { 'index.html': page('Number(o.value) + 1') },
      },
      prd: ['Add puts one more in the cart.'],
      checks: [{ requirement: 'R1', name: 'add.mjs', text: CHECK }],
    });
    const ended = await bloom.run([
      'new',
      'A button',
      '--name',
      'cart',
      '--repo',
      repo.path,
      '--yes',
      '--wait',
    ]);
    expect(ended).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('cart is done: 1 of 1 requirement proven.'),
    });

    const judged = model.requests.find((request) => jobOf(request) === 'JudgeFailures');
    expect(JSON.stringify(judged)).toContain('After one click the cart shows 11');
    expect(
      judged.messages
        .flatMap(({ content }) => blocksOf(content))
        .filter(({ type }) => type === 'image'),
    ).toHaveLength(1);

    const file = join(bloom.cwd, 'bloom.backup');
    await bloom.ok(['backup', file]);
    await bloom.ok(['down']);
    rmSync(bloom.home, { recursive: true });
    await bloom.ok(['restore', file]);

    const { project, requirements, text } = await bloom.json(['report', 'cart']);
    expect(text).toMatch(
      /^- \*\*R1: proven\.\*\*.*\n.*After one click the cart shows 2.*Kept: `add\.png`/m,
    );
    const [{ content }] = requirements[0].checks[0].now.files;
    const image = await bloom.http(
      `/api/projects/${project}/check-files/${content.name.split('/').at(-1)}`,
    );
    expect(image.headers.get('content-type')).toBe('image/png');
    expect((await image.arrayBuffer()).byteLength).toBe(content.size);

    const printed = async (...args) => (await bloom.run(args, { cwd: repo.path })).stdout;
    expect(await printed('status', 'cart')).toMatch(/^Proof +1 of 1 requirement proven$/m);
    expect(await printed('report', 'cart')).toMatch(/^• R1: proven\. Add puts/m);
    expect(await printed('logs', 'tester')).toMatch(/bloom check add R1[^]*R1: add\.mjs passed/);
    expect(await printed('check', 'show', 'r1')).toMatch(
      /│ #!.*node[^]*Before the project.*failed\n.*no button[^]*Last run.*passed\n.*shows 2\n +Kept: add\.png/,
    );
    const { saved } = await bloom.json(['check', 'show', 'R1', '--save', 'kept']);
    expect(saved.at(-1)).toMatch(/kept\/R1\/add\.mjs\/now\/add\.png$/);
    expect(readFileSync(saved.at(-1))).toHaveLength(content.size);

    const { folder, checks } = await bloom.json(['check', 'export', 'ci']);
    expect(readFileSync(join(folder, checks[0].path), 'utf8')).toBe(CHECK);
    expect(readFileSync(join(folder, 'browser.mjs'), 'utf8')).toContain('function withPage');

    repo.commit({ 'index.html': page('0') }, 'Tidy up');
    expect(await bloom.run(['check'], { cwd: repo.path })).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(
        /add\.mjs failed when last run.*\n +│ After one click the cart shows 0/,
      ),
    });
    expect(await printed('report')).toMatch(
      /0 of 1 requirement proven, 1 failed[^]*Needs you[^]*R1 failed: Add puts/,
    );
    const { call } = await connectClient(overStdio(bloom));
    expect(await call('report', { project: 'cart' })).toMatchObject({
      requirements: [{ status: 'failed' }],
    });
    repo.commit({ 'index.html': page('2') }, 'Mend it');
    await expect.poll(async () => (await call('check_run', { project: 'cart' })).passed).toBe(true);

    // Another repo's checks are not this one's.
    expect(await bloom.run(['check'], { cwd: makeRepo({ 'a.txt': 'a' }).path })).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('No project has checks'),
    });
    expect((await bloom.run(['check', '--project', 'add'])).stderr).toContain(
      'No project is called "add"',
    );
  });
});
