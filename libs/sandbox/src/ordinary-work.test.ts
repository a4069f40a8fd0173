// The same stories under bubblewrap and under macOS's sandbox, whichever this machine has.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { describeWith, scratchFolder } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { makeOwner } from './fixtures/owner.ts';

function workspaceOf(confiner, files = {}, { owner = makeOwner(), ...options } = {}) {
  const workspace = owner.workspace(confiner, options);
  onTestFinished(() => workspace.sandbox.endProcesses());
  workspace.write(files);
  return workspace;
}

describeWith('sandbox', 'with no grant, a program', (confiner) => {
  it('talks to itself by a socket in its temporary folder, as tsx does', async () => {
    const script = `
      const [net, path] = [require('net'), require('os').tmpdir() + '/tsx-501/' + process.pid + '.pipe'];
      require('fs').mkdirSync(require('path').dirname(path));
      const server = net.createServer((client) => client.end('heard') && server.close());
      server.listen(path, () => net.connect(path).pipe(process.stdout));`;
    expect(await workspaceOf(confiner, { 'a.cjs': script }).run('node a.cjs')).toBe('heard');
  });

  it('makes git repositories, with their settings and hooks, wherever it may write', async () => {
    const script = `for folder in inner "$(mktemp -d)"; do (
      git init -q $folder; cd $folder; git config user.name A; git config user.email a@example.com
      echo 'echo hooked' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit; git commit -q --allow-empty -m a
    ) done`;
    expect(await workspaceOf(confiner).run(script)).toBe('hooked\nhooked');
  });

  describeWith('pnpm', 'with pnpm', (pnpm) => {
    it("installs a package that holds an editor's settings", async () => {
      const files = {
        'package.json': JSON.stringify({ dependencies: { part: 'file:part.tgz' } }),
        'package/package.json': JSON.stringify({ name: 'part', version: '1.0.0' }),
        'package/.vscode/settings.json': '{}',
      };
      const { run } = workspaceOf(confiner, files, {
        owner: makeOwner({}, { path: [dirname(pnpm)] }),
      });
      const install = 'tar czf part.tgz package; pnpm install --offline --silent';
      expect(await run(`${install}; cat node_modules/part/.vscode/settings.json`)).toBe('{}');
    });
  });

  describeWith('a headless browser', 'with Playwright', (browser) => {
    it('shows a page of its own server', async () => {
      const playwright = dirname(createRequire(import.meta.url).resolve('playwright-core'));
      const script = `
        const server = require('http').createServer((_, response) => response.end('<h1>Shop</h1>'));
        server.listen(0, '127.0.0.1', async () => {
          const browser = await require(process.argv[2]).chromium.launch({ executablePath: process.argv[3] });
          const page = await browser.newPage();
          await page.goto('http://127.0.0.1:' + server.address().port);
          console.log(await page.textContent('h1'));
          await browser.close();
          process.exit();
        });`;
      // These two stand for what the repo's own setup would have installed.
      const grants = { read: [playwright, dirname(browser)] };
      const { run } = workspaceOf(confiner, { 'a.cjs': script }, { grants });
      expect(await run(`node a.cjs '${playwright}' '${browser}'`)).toBe('Shop');
    });
  });
});

describeWith(
  'sandbox',
  'what an unconfined program can, and a confined one cannot,',
  (confiner) => {
    const bothWays = (files, script) =>
      Promise.all([null, confiner].map((one) => workspaceOf(one, files).run(script)));

    it("is to use the owner's sockets, as Docker's and ssh-agent's are", async () => {
      const socket = join(scratchFolder(), 's');
      const server = createServer((client) => client.end('heard')).listen(socket);
      onTestFinished(() => void server.close());
      await once(server, 'listening');
      const client = `require('net').connect(process.argv[2]).on('error', () => console.log('refused')).pipe(process.stdout)`;
      expect(await bothWays({ 'a.cjs': client }, `node a.cjs ${socket}`)).toEqual([
        'heard',
        'refused',
      ]);
    });

    it("is to read another process's environment", async () => {
      const other = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 600000)'], {
        env: { KEY: 'stand-in' },
      });
      onTestFinished(() => void other.kill());
      // On macOS, sysctl's KERN_PROCARGS2.
      const reader = `
      my ($name, $bytes, $size) = (pack('i3', 1, 49, $ARGV[0]), "\\0" x 262144, pack('Q', 262144));
      if ($^O eq 'darwin') { syscall(202, $name, 3, $bytes, $size, 0, 0) }
      elsif (open my $file, '<', "/proc/$ARGV[0]/environ") { $bytes = <$file> }
      print $bytes =~ /KEY=stand-in/ ? 'read' : 'refused';`;
      expect(await bothWays({ 'a.pl': reader }, `perl a.pl ${other.pid}`)).toEqual([
        'read',
        'refused',
      ]);
    });
  },
);
