import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { repoAt, scratchFolder } from '@bloom/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { evaluatorOf } from '../fixtures/seatbelt.ts';
import { accessIn } from '../view/mounts.ts';
import { seatbeltProfile } from './profile.ts';

function policy({ view = {}, cwd = '/', reach = { kind: 'none' }, ...rest } = {}) {
  const whole = { read: [], write: [], hidden: [], ...view };
  return evaluatorOf(seatbeltProfile({ view: whole, cwd, reach, ...rest }));
}

describe("a profile's files", () => {
  it('are those that bubblewrap would show, for any view', () => {
    const root = scratchFolder();
    const names = ['a', 'a/b', 'a/b/c', 'a/bc', 'd', 'd/") (allow default) ("', 'd/e\\', 'é\n[*]'];
    const folders = names.map((name) => join(root, name));
    const files = folders.map((folder) => join(folder, 'file'));
    for (const folder of folders) mkdirSync(folder);
    for (const file of files) writeFileSync(file, '');
    const links = { 'a/to-d': '../d', 'd/to-c': join(root, 'a/b/c') };
    for (const [link, target] of Object.entries(links)) symlinkSync(target, join(root, link));
    const linked = Object.keys(links).map((link) => join(root, link));
    const some = fc.subarray([...folders, ...files, ...linked, join(root, 'missing')], {
      maxLength: 4,
    });

    fc.assert(
      fc.property(fc.record({ read: some, write: some, hidden: some, readOnly: some }), (view) => {
        const { allowsAt } = policy({ view });
        for (const path of [...files, ...linked.map((link) => join(link, 'file'))]) {
          const access = accessIn(view, path);
          const [reads, writes] = [['read', 'write'].includes(access), access === 'write'];
          const allowed = (operations) => operations.map((operation) => allowsAt(operation, path));
          expect(allowed(['file-read-data', 'file-clone', 'file-test-existence']), path).toEqual(
            Array(3).fill(reads),
          );
          expect(allowed(['file-write-data', 'file-link', 'network-outbound']), path).toEqual(
            Array(3).fill(writes),
          );
        }
      }),
      { seed: 20, numRuns: 400 },
    );
  });

  it('cannot be moved out from under their rules, nor the HOME be replaced by a link', () => {
    const top = repoAt(scratchFolder());
    top.write({
      'work/plan/tasks.yaml': '',
      'work/keys/old/key': '',
      'work/src/a': '',
      'home/a': '',
    });
    const at = (name) => join(top.path, name);
    const view = {
      write: [at('work'), at('home')],
      readOnly: [at('work/plan/tasks.yaml')],
      hidden: [at('work/keys/old')],
    };
    const { allowsAt } = policy({ view });
    const fixed = [
      'home',
      'work',
      'work/plan',
      'work/plan/tasks.yaml',
      'work/keys',
      'work/keys/old',
    ];
    const free = ['home/a', 'work/src', 'work/plan/notes.md', 'work/keys/new'];
    expect([...fixed, ...free].filter((name) => allowsAt('file-write-unlink', at(name)))).toEqual(
      free,
    );
  });

  it('show the names in the folders above the workspace, and nothing in those', () => {
    const top = repoAt(scratchFolder());
    top.write({ 'workspaces/mine/a': '', 'workspaces/other/a': '', 'caches/mine/a': '' });
    const at = (name) => join(top.path, name);
    const cwd = at('workspaces/mine');
    const { allowsAt } = policy({ view: { write: [cwd, at('caches/mine')] }, cwd });
    const paths = ['/', top.path, dirname(cwd), at('workspaces/other'), at('caches')];
    expect(paths.filter((path) => allowsAt('file-read-data', path))).toEqual(paths.slice(0, 3));
    expect(allowsAt('file-read-metadata', at('workspaces/other'))).toBe(false);
  });
});

describe("a profile's network", () => {
  const RESOLVER = { path: '/private/var/run/mDNSResponder' };
  const open = ({ connects, allows }) =>
    Object.entries({
      loopback: connects('localhost', 3000),
      closedPort: connects('localhost', 5432),
      elsewhere: connects('example.invalid', 443),
      serving: allows('network-bind', {
        local: { protocol: 'tcp', host: 'localhost', port: 3000 },
      }),
      localResolver: connects('localhost', 53) || connects('localhost', 5300, 'udp'),
      systemResolver:
        allows('network-outbound', RESOLVER) ||
        allows('mach-lookup', { 'global-name': 'com.apple.dnssd.service' }),
      certificateFetcher: allows('mach-lookup', { 'global-name': 'com.apple.trustd.agent' }),
    }).flatMap(([name, isOpen]) => (isOpen ? name : []));

  it('is nothing, loopback less its closed ports, or everything', () => {
    expect(open(policy())).toEqual([]);
    expect(open(policy({ reach: { kind: 'loopback', closedPorts: [5432] } }))).toEqual([
      'loopback',
      'serving',
    ]);
    const granted = { kind: 'loopback', closedPorts: [5432], checksCertificates: true };
    expect(open(policy({ reach: granted }))).toEqual(['loopback', 'serving', 'certificateFetcher']);
    expect(open(policy({ reach: { kind: 'all' } }))).toHaveLength(7);
  });
});

describe.each([
  ['a program', {}],
  ['one with every host', { reach: { kind: 'all' } }],
  ['an application', { isApplication: true }],
  ['one with the keychain', { keychain: true }],
])('%s', (_, how) => {
  const { allows } = policy(how);
  const service = (name) => allows('mach-lookup', { 'global-name': `com.apple.${name}` });

  it('cannot have anything outside the sandbox act for it', () => {
    const operations = [
      'appleevent-send',
      'lsopen',
      'job-creation',
      'user-preference-read',
      'user-preference-write',
    ];
    expect(operations.filter((operation) => allows(operation))).toEqual([]);
    expect(
      [
        'coreservices.appleevents',
        'pasteboard.1',
        'nsurlsessiond',
        'cfprefsd.agent',
        'xpc.smd',
      ].filter(service),
    ).toEqual([]);
    const sockets = [
      '/private/var/run/docker.sock',
      '/Users/ada/.docker/run/docker.sock',
      '/private/tmp/com.apple.launchd.abc/Listeners',
    ];
    expect(sockets.filter((path) => allows('network-outbound', { path }))).toEqual([]);
  });

  it('has the keychain and the window server only if it was given them', () => {
    expect(['SecurityServer', 'securityd.xpc'].map(service)).toEqual(
      Array(2).fill('keychain' in how),
    );
    expect(service('windowserver.active')).toBe('isApplication' in how);
  });

  it("can look at its own processes and terminals, and not the owner's", () => {
    for (const operation of ['process-info-pidinfo', 'signal']) {
      expect(['same-sandbox', 'others'].map((target) => allows(operation, { target }))).toEqual([
        true,
        false,
      ]);
    }
    const names = ['hw.ncpu', 'kern.procargs', 'kern.procargs2', 'kern.proc.all'];
    expect(names.filter((name) => allows('sysctl-read', { 'sysctl-name': name }))).toEqual([
      'hw.ncpu',
    ]);
    const terminal = { path: '/dev/ttys003' };
    expect(allows('file-read-data', terminal)).toBe(false);
    expect(allows('file-read-data', { ...terminal, extension: 'com.apple.sandbox.pty' })).toBe(
      true,
    );
  });

  it("lets Chromium's processes find each other, and nothing pose as the system", () => {
    const registers = (name) => allows('mach-register', { 'global-name': name });
    expect(registers('org.chromium.Chromium.MachPortRendezvousServer.4711')).toBe(true);
    expect(registers('com.google.chrome.for.testing.MachPortRendezvousServer.4711')).toBe(true);
    expect(registers('com.apple.SecurityServer')).toBe(false);
  });
});
