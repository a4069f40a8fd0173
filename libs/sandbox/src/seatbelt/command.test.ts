// What Bloom makes for a program on macOS. `sandbox-exec` is a stand-in that confines nothing.
import { once } from 'node:events';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describeWith, scratchFolder } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { makeOwner } from '../fixtures/owner.ts';
import { evaluatorOf, standInSandboxExec } from '../fixtures/seatbelt.ts';
import { seatbeltProblem } from './trial.ts';

function onMac(owner = makeOwner(), options = {}) {
  const workspace = owner.workspace(standInSandboxExec(), options);
  const { sandbox, connected } = workspace;
  onTestFinished(() => sandbox.endProcesses());
  /** What the next program would be started with. */
  async function next(program = {}) {
    await connected;
    const { argv, env } = sandbox.prepare({ argv: ['true'], ...program });
    return { argv, env, ...evaluatorOf(argv[2]) };
  }
  return { ...workspace, next };
}

it("lets a program write its workspace, git's own files included, and read nothing of the owner's", async () => {
  const owner = makeOwner({
    '.ssh/key': '',
    'Library/Keychains/login': '',
    '.bloom/server.json': '',
    notes: '',
  });
  const { next, cwd, home, cache } = onMac(owner, { grants: { read: ['~'] } });
  const { allowsAt } = await next();

  const own = ['.git/config', '.git/hooks/pre-commit', 'node_modules/a/.vscode/settings.json'];
  const written = [...own.map((name) => join(cwd, name)), join(home, 'a'), join(cache, 'a')];
  expect(written.filter((path) => !allowsAt('file-write-create', path))).toEqual([]);
  const owners = [
    'notes',
    '.ssh/key',
    'Library/Keychains/login',
    '.bloom/server.json',
    'code/shop/.git/HEAD',
  ];
  expect(owners.filter((name) => allowsAt('file-read-data', owner.at(name)))).toEqual(['notes']);
});

it('gives each program temporary folders of its own, short enough for a socket, until it has ended', async () => {
  const { next, sandbox } = onMac();
  const [first, second] = [await next(), await next()];
  const socket = join(first.env.TMPDIR, 'tsx-501/99999.pipe');

  expect(statSync(first.env.TMPDIR).mode & 0o777).toBe(0o700);
  expect(socket.length).toBeLessThan(60);
  for (const operation of ['file-write-create', 'network-bind', 'network-outbound'])
    expect([first, second].map(({ allowsAt }) => allowsAt(operation, socket))).toEqual([
      true,
      false,
    ]);
  expect([first.allowsAt('file-write-create', '/tmp/a'), sandbox.mayWrite('/tmp/a')]).toEqual([
    false,
    false,
  ]);
  await sandbox.endProcesses();
  expect([first, second].filter(({ env }) => existsSync(env.TMPDIR))).toEqual([]);
});

it('gives one temporary folder to the programs that share a /tmp on Linux', async () => {
  const { next, sandbox } = onMac();
  const view = { tmp: scratchFolder() };
  const [first, second] = [await next({ view }), await next({ view })];
  expect(second.env.TMPDIR).toBe(first.env.TMPDIR);
  await sandbox.endProcesses();
  expect(existsSync(first.env.TMPDIR)).toBe(false);
});

it('opens the keychain to the one program that is given it', async () => {
  const owner = makeOwner({ 'Library/Keychains/login': '' });
  const { next } = onMac(owner);
  const opened = ({ allows, allowsAt }) => [
    allows('mach-lookup', { 'global-name': 'com.apple.SecurityServer' }),
    allowsAt('file-read-data', owner.at('Library/Keychains/login')),
  ];
  const grants = { write: ['~/Library/Keychains'] };
  expect(opened(await next({ keychain: true, ownHome: scratchFolder(), grants }))).toEqual([
    true,
    true,
  ]);
  expect(opened(await next())).toEqual([false, false]);
});

it('bounds temporary files, and the count of processes', async () => {
  const { run, sandbox } = onMac(makeOwner(), { bounds: { tmpMb: 1, processes: 100 } });
  const limit = Number(await run('bash -c "ulimit -u"'));
  expect(limit).toBeGreaterThan(150);
  expect(limit).toBeLessThan(5000);

  const overrun = new Promise((resolve) => sandbox.onOverrun(resolve));
  await expect(run('head -c 2000000 /dev/urandom >$TMPDIR/a; sleep 600')).rejects.toThrow();
  expect(await overrun).toContain('1 MB of temporary files');
});

it("keeps the loader's variables from sandbox-exec, and every other value off the command line", async () => {
  const { next, run } = onMac();
  const env = { DYLD_LIBRARY_PATH: '/from workspace', KEY: 'stand-in-key' };
  const started = await next({ env });
  expect(started.env).not.toHaveProperty('DYLD_LIBRARY_PATH');
  expect(started.argv.join(' ')).not.toContain('stand-in-key');
  const argv = [process.execPath, '-p', 'process.env.DYLD_LIBRARY_PATH + process.env.KEY'];
  expect(await run('', { argv, env })).toBe('/from workspacestand-in-key');
});

it("gives the window server to the machine's applications, and not to one in the workspace", async () => {
  const program = 'Chrome.app/Contents/MacOS/Chrome';
  const owner = makeOwner({ [program]: '#!/bin/sh\n' });
  const { next, write, cwd } = onMac(owner);
  write({ [program]: '#!/bin/sh\n' });
  const hasIt = async (file) =>
    (await next({ argv: [file] })).allows('mach-lookup', {
      'global-name': 'com.apple.windowserver.active',
    });
  expect([await hasIt(owner.at(program)), await hasIt(join(cwd, program))]).toEqual([true, false]);
});

it('has a version manager rewrite shims of its own, which is all that it may write', async () => {
  const owner = makeOwner({ '.pyenv/versions/3/name': 'three\n' }, { path: ['~/.pyenv/shims'] });
  // As pyenv's own, it names the home.
  const shim = `#!/bin/sh\nroot="${owner.at('.pyenv')}"; cat $root/versions/3/name; cp $root/shims/tool $root/shims/new\n`;
  owner.write({ '.pyenv/shims/tool': shim });
  const { run, next } = onMac(owner);

  expect(await run('tool; test "$(command -v new)" = $PYENV_ROOT/shims/new')).toBe('three');
  expect(readdirSync(owner.at('.pyenv/shims'))).toEqual(['tool']);
  const { env, allowsAt } = await next();
  const paths = ['shims/new', 'versions/3/name', 'other'].map((name) => join(env.PYENV_ROOT, name));
  expect(
    [...paths, owner.at('.pyenv/shims/tool')].filter((path) => allowsAt('file-write-data', path)),
  ).toEqual([paths[0]]);
  expect(allowsAt('file-read-data', paths[1])).toBe(true);
});

it('links what is granted beside the checkout beside the workspace, while any program needs it', async () => {
  const owner = makeOwner({ 'code/shared/a': 'shared\n' });
  const options = { grants: { read: ['~/code/shared'] } };
  const [first, second] = [onMac(owner, options), onMac(owner, options)];
  const link = owner.at('.bloom/workspaces/shared');

  expect(await first.run('cat ../shared/a')).toBe('shared');
  expect((await second.next()).allowsAt('file-read-data', join(link, 'a'))).toBe(true);
  expect((await onMac(owner).next()).allowsAt('file-read-data', join(link, 'a'))).toBe(false);
  await first.sandbox.endProcesses();
  expect(existsSync(link)).toBe(true);
  await second.sandbox.endProcesses();
  expect(readdirSync(owner.at('.bloom/workspaces'))).toEqual(['task']);
});

it('tries the sandbox, and says why it does not work', async () => {
  expect(await seatbeltProblem(standInSandboxExec())).toBeNull();
  const owner = makeOwner({
    refusing: '#!/bin/sh\necho "sandbox_apply: Operation not permitted" >&2; exit 71',
  });
  expect(await seatbeltProblem(owner.at('refusing'))).toMatch(
    /Operation not permitted.*within another/,
  );
});

describeWith('lsof', 'the ports that a program is kept from', () => {
  async function ownersServer() {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close());
    return server.address().port;
  }
  async function serverIn({ sandbox, connected }, port = 0, host = '127.0.0.1') {
    await connected;
    const script = `const server = require('net').createServer().listen(${port}, '${host}', () => console.log('%s', server.address().port))`;
    const { stdout } = sandbox.launch({ argv: [process.execPath, '-e', script] });
    return Number((await once(stdout, 'data'))[0]);
  }
  /** As when a turn, a terminal or the browser joins the workspace's network. */
  const afterJoining = async (workspace) => (
    await (await workspace.connected).allow([]),
    workspace.next()
  );
  const portOf = (url) => Number(new URL(url).port);
  const relayIn = async ({ connected }) =>
    portOf(await (await connected).relay({ to: 'http://127.0.0.1:1', headers: () => null }));

  it("are the owner's and other workspaces', however late they opened, and not its own or those granted", async () => {
    const granted = await ownersServer();
    const [mine, other] = [
      onMac(makeOwner(), { grants: { network: [`localhost:${granted}`] } }),
      onMac(),
    ];
    const [own, others, owners] = [
      await serverIn(mine),
      await serverIn(other),
      await ownersServer(),
    ];
    const { connects } = await afterJoining(mine);
    expect([granted, own, others, owners].filter((port) => connects('localhost', port))).toEqual([
      granted,
      own,
    ]);
  });

  it("include an owner's port that the workspace listens beside", async () => {
    const [mine, port] = [onMac(), await ownersServer()];
    await serverIn(mine, port, '::1');
    expect((await afterJoining(mine)).connects('localhost', port)).toBe(false);
  });

  it('include the proxies and relays that other workspaces open while it runs', async () => {
    const mine = onMac();
    const relay = await relayIn(mine);
    const running = await mine.next();
    const own = [relay, portOf(running.env.HTTPS_PROXY)];
    // Its relay's port is free again, and still open to it.
    (await mine.connected).leave();

    const later = onMac();
    const others = [await relayIn(later), portOf((await later.next()).env.HTTPS_PROXY)];
    expect([...own, ...others].filter((port) => running.connects('localhost', port))).toEqual(own);
  });
});
