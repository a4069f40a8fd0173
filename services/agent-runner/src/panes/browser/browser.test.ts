import { once } from 'node:events';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { runningProcesses, describeWith, findProgram, repoAt, scratchFolder } from '@bloom/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { givenPanes } from '../../fixtures/panes.ts';

/** `pages` holds HTML, or a function that answers. */
async function serve(pages) {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    const page = pages[request.url] ?? '';
    if (typeof page === 'function') page(response, request);
    else response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(page);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, asked };
}

const FILLING = 'style="position:fixed;inset:0;width:100%;height:100%"';
const link = (href, more = '') => `<title>Link</title><a ${FILLING} href="${href}" ${more}>Go</a>`;
const redirect = (location) => (response) => response.writeHead(302, { location }).end();

async function givenBrowser(pages, options = {}) {
  const { url, asked } = await serve(pages);
  const given = await givenPanes({ grants: { network: [new URL(url).host] }, ...options });
  const ask = given.pane('web', `${url}/`);
  const act = (action, more = {}) => ask('DriveBrowser', { act: { action, ...more } });
  const running = () =>
    runningProcesses().filter(({ command }) =>
      command.includes(`${given.runner.home}/runner/places/visit.`),
    );
  return {
    ...given,
    ...{ url, asked, ask, act, running },
    go: (path) => act('go', { url: new URL(path, url).href }),
    click: () => act('click', { x: 20, y: 20 }),
    where: () => ask('DriveBrowser'),
    text: async () => (await ask('ReadPageText')).text,
  };
}

describeWith('chromium', 'a browser', () => {
  it('opens at its address, and is driven, read and seen', async () => {
    const { url, ask, act, go, click, where, text } = await givenBrowser(
      {
        '/': `<title>Shop</title><form action="/found"><input name="q" ${FILLING}></form>`,
        '/found?q=t%C3%A9a': '<title>Found</title><p>Tea <i hidden>no</i>stand-in-secret',
        '/tall': '<body style="height:9000px" onscroll="document.title = scrollY">',
        '/long': 'word '.repeat(30_000),
      },
      { env: { SHOP_TOKEN: 'stand-in-secret' } },
    );
    expect(await where()).toEqual({ url: `${url}/`, title: 'Shop' });
    await click();
    for (const text of ['t', 'éa']) await act('type', { text });
    await act('press', { key: 'Enter' });
    await expect.poll(text).toBe('Tea [redacted]');
    await expect(act('press', { key: 'Nonsense' })).rejects.toThrow('Unknown key');

    const first = await ask('ViewBrowser', { waitSeconds: 0 });
    expect(first.picture).toEqual({ type: 'image/jpeg', base64: expect.stringMatching(/^\/9j\//) });
    const since = (waitSeconds) => ask('ViewBrowser', { seen: first.version, waitSeconds });
    expect((await since(0)).picture).toBeNull();
    const waiting = since(25);
    await act('resize', { width: 600, height: 400 });
    expect((await waiting).version).not.toBe(first.version);

    expect((await act('back')).title).toBe('Shop');
    expect((await act('forward')).title).toBe('Found');
    await go('/tall');
    await act('scroll', { y: 700 });
    await expect.poll(where).toMatchObject({ title: '700' });
    await go('/long');
    const long = await ask('ReadPageText');
    expect([long.url, long.text.length, long.cut]).toEqual([`${url}/long`, 50_000, true]);
  });

  it('keeps the address of a server that is down, and reloads it once it is up', async () => {
    const pages = { '/': (response) => response.destroy() };
    const { url, act, go, where } = await givenBrowser(pages);
    expect((await where()).url).toBe(`${url}/`);
    await expect(go('/')).rejects.toThrow('could not load that address. net::ERR_EMPTY_RESPONSE');
    pages['/'] = '<title>Up</title>';
    expect(await act('reload')).toEqual({ url: `${url}/`, title: 'Up' });
  });

  it("reaches no server of the machine's that was not granted, and says so", async () => {
    const { go, ask } = await givenBrowser({});
    const other = await serve({});
    await expect(go(other.url)).rejects.toThrow(`localhost:${new URL(other.url).port}`);
    await expect(go('http://shop.invalid')).rejects.toThrow('refused a connection to shop.invalid');
    expect(other.asked).toEqual([]);
    expect((await ask('ViewBrowser', { waitSeconds: 0 })).closedHosts).toContain('shop.invalid');
  });

  it("shows a terminal's dev server, which the owner can open too", async () => {
    const { terminal, pane } = await givenPanes();
    const shell = await terminal();
    // The machine has this port taken, and the workspace does not.
    const { port } = new URL((await serve({})).url);
    const server = `require('http').createServer((_, r) => r.end('mine')).listen(process.env.PORT)`;
    await shell.enter(
      `echo "port $PORT"; node -e "${server}; ${server.replace('process.env.PORT', port)}"`,
    );
    await shell.shows(/port \d+/);
    const [, own] = /port (\d+)/.exec(await shell.text());

    const fromOutside = () => fetch(`http://127.0.0.1:${own}`).then((answer) => answer.text());
    await expect.poll(fromOutside).toBe('mine');
    expect((await pane('web', `http://localhost:${port}/`)('ReadPageText')).text).toBe('mine');
  });

  it('shows a popup until it is left, and gives each pane cookies of its own', async () => {
    const { url, act, go, click, where, text, pane } = await givenBrowser({
      '/': `${link('/cookie', 'target="_blank"')}<script>document.cookie = 'a=1'; alert('Hi')</script>`,
      '/cookie': (response, { headers }) => response.end(`Cookie: ${headers.cookie}`),
    });
    await go('/');
    await click();
    await expect.poll(text).toBe('Cookie: a=1');
    await act('back');
    await expect.poll(where).toEqual({ url: `${url}/`, title: 'Link' });
    expect((await pane('other', `${url}/cookie`)('ReadPageText')).text).toBe('Cookie: undefined');
  });

  it('reaches no file and no page of its own, downloads nothing and starts no program', async () => {
    const folder = repoAt(scratchFolder());
    const started = join(folder.path, 'started');
    const opener = `#!/bin/sh\necho "$1" >>${started}\n`;
    folder.write({
      'diary.js': 'document.title = "Dear diary"',
      'xdg-open': opener,
      'xdg-email': opener,
    });
    const file = `file://${folder.path}/diary.js`;
    const blob = "URL.createObjectURL(new Blob(['Made up'], { type: 'text/html' }))";
    const { url, runner, asked, act, go, click, where, text } = await givenBrowser(
      {
        '/to-file': redirect(file),
        '/to-chrome': redirect('chrome://version'),
        '/to-mail': redirect('mailto:owner@example.com'),
        '/mail': link('mailto:owner@example.com'),
        '/file': link(file),
        '/chrome': link('chrome://version', 'target="_blank"'),
        '/parts': `<title>Parts</title><script src="${file}"></script><iframe src="${file}"></iframe>
          <script>fetch('${file}').catch(() => document.body.append('Refused'))</script>`,
        '/blob': `<script>onload = () => setTimeout(() => (location = ${blob}))</script>`,
        '/download': (response) =>
          response
            .writeHead(200, { 'content-disposition': 'attachment; filename=got.bin' })
            .end('x'),
      },
      { env: { PATH: `${folder.path}:${process.env.PATH}` } },
    );
    for (const other of [file, 'chrome://version', 'javascript:1', `view-source:${url}`]) {
      await expect(act('go', { url: other })).rejects.toThrow('starts with http');
    }
    for (const path of ['/to-file', '/to-chrome', '/to-mail', '/download']) {
      await expect(go(path)).rejects.toThrow('could not load that address');
      expect((await where()).url).toMatch(/^http:/);
    }
    for (const path of ['/file', '/chrome']) {
      await go(path);
      await click();
      await expect.poll(where).toEqual({ url: url + path, title: 'Link' });
    }
    await go('/mail');
    await click();
    await expect.poll(text).toContain('blocked');
    await go('/parts');
    await expect.poll(text).toBe('Refused');
    expect((await where()).title).toBe('Parts');
    await go('/blob');
    await expect.poll(where).toMatchObject({ url: 'about:blank' });

    expect(asked).not.toContain('/');
    expect(readdirSync(runner.home, { recursive: true }).join()).not.toContain('got.bin');
    expect(existsSync(started) && folder.read('started')).toBe(false);
  });

  it('ends with its pane, its workspace and its runner, and starts again after a crash', async () => {
    const { runner, workspace, where, running, leaveOpen, pane } = await givenBrowser({
      '/': '<title>Shop</title>',
    });
    await where();
    const isMain = ({ command }) =>
      /^[^=]*chrom/i.test(command) && !/--type=|bwrap|crashpad_/.test(command);
    process.kill(running().find(isMain).pid, 'SIGKILL');
    await expect.poll(running).toEqual([]);
    await expect.poll(where).toMatchObject({ title: 'Shop' });

    for (const end of [
      () => leaveOpen([]),
      () => runner.stop().then(runner.start),
      () => workspace.archive(),
    ]) {
      await pane('web')('DriveBrowser');
      expect(running()).not.toEqual([]);
      await end();
      await expect.poll(running).toEqual([]);
    }
    expect(readdirSync(join(runner.home, 'runner/places'))).toEqual(['export']);
  });
});

it('says how to get a browser where there is no Chromium', async () => {
  const { runner, pane } = await givenPanes();
  await runner.stop();
  const bin = scratchFolder();
  symlinkSync(findProgram('git'), join(bin, 'git'));
  vi.stubEnv('PATH', bin);
  await runner.start();
  await expect(pane('web')('DriveBrowser')).rejects.toThrow('sudo apt install chromium');
});
