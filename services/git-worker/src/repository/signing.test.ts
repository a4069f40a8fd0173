import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describeWith, makeRepo, repoAt, scratchFolder } from '@bloom/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { makeProject, makeTripwire, refusal } from '../fixtures/worker.ts';

const DOCUMENT = { kind: 'document', path: 'PRD.md', text: 'Goals\n' };

function signingWith(settings, project = makeProject()) {
  const { owner } = project;
  const all = { 'user.name': 'Owner', 'user.email': 'owner@example.com', ...settings };
  for (const setting of Object.entries(all)) owner.git('config', ...setting);
  owner.git('config', '--file', project.userConfig, 'commit.gpgSign', 'true');
  return project;
}

describeWith('ssh-keygen', 'an owner who signs with ssh', (keygen) => {
  function signer({ passphrase = '', project = undefined } = {}) {
    const keys = repoAt(scratchFolder());
    const key = join(keys.path, 'key');
    execFileSync(keygen, ['-q', '-t', 'ed25519', '-N', passphrase, '-f', key]);
    keys.write({ signers: `owner@example.com ${keys.read('key.pub')}` });
    const allowed = { 'gpg.ssh.allowedSignersFile': join(keys.path, 'signers') };
    const made = signingWith({ 'gpg.format': 'ssh', 'user.signingKey': key, ...allowed }, project);
    for (const name of ['SSH_AUTH_SOCK', 'DISPLAY', 'SSH_ASKPASS']) vi.stubEnv(name, undefined);
    const marks = (range) => made.owner.git('log', '--format=%G? %an', range).split('\n');
    return { ...made, marks };
  }

  it.each([
    [undefined, 3],
    ['merge', 4],
  ])('gets only signed commits, with merge_style %s', async (mergeStyle, commits) => {
    const { repo, owner, work, land, change, marks } = signer();
    repo.mergeStyle = mergeStyle;
    const start = owner.git('rev-parse', 'main');
    const commit = await land(work('c1', { a: 'one\n' }, { task: 'a', agent: 'codex' }));
    await land(change('c2', DOCUMENT), change('c3', { kind: 'revert', commit }));
    expect(marks(`${start}..main`)).toEqual(Array(commits).fill('G Owner'));
    expect(owner.git('log', '--format=%(trailers)')).toContain('Co-authored-by: Bloom (codex)');
  });

  it('keeps the signed commits of a named branch that goes on', async () => {
    const { owner, work, land, change, marks } = signer();
    const start = owner.git('rev-parse', 'main');
    const head = await land(work('c1', { a: 'one\n' }, { target: 'feature' }));
    await land(change('c2', { kind: 'work', head }, { from: 'feature', subject: 'Land c1' }));
    expect(marks(`${start}..main`)).toEqual(['G Owner', 'G Owner']);
    expect(owner.git('log', '--topo-order', '--format=%s', `${start}..main`)).toBe(
      "Merge branch 'feature' into main\nLand c1",
    );
  });

  it("gets an empty repo's first commit signed", async () => {
    const { cut, marks } = signer({ project: makeProject({}, makeRepo()) });
    await cut();
    expect(marks('main')).toEqual(['G Owner']);
  });

  it('is told what to do about a key that needs a passphrase', async () => {
    const { work, build } = signer({ passphrase: 'open sesame' });
    await expect(build(work('c1', { a: '' }))).rejects.toMatchObject(refusal('setup', /ssh-add/));
  });

  it("lends no key to another account's clone", async () => {
    const { owner, work, land, marks } = signer();
    owner.git('config', 'bloom.guest', 'true');
    await land(work('c1', { a: '' }));
    expect(marks('main^!')).toEqual(['N Owner']);
  });

  it('has no program run that is on PATH by way of the checkout', async () => {
    const { owner, work, land, marks } = signer();
    const tripwire = makeTripwire();
    owner.commit({ 'bin/ssh-keygen': tripwire.script });
    vi.stubEnv('PATH', ['bin', join(owner.path, 'bin'), process.env.PATH].join(delimiter));
    await land(work('c1', { a: '' }));
    expect([tripwire.runs(), marks('main^!')]).toEqual(['', ['G Owner']]);
  });

  it('cannot have signing turned off by a file that agents can change', async () => {
    const { owner, work, land, marks } = signer();
    owner.commit({ '.gitconfig': '[commit]\ngpgSign = false\n[bloom]\nguest = true\n' });
    owner.git('config', 'include.path', '../.gitconfig');
    await land(work('c1', { a: '' }));
    expect(marks('main^!')).toEqual(['G Owner']);
  });
});

describeWith('gpg', 'an owner who signs with gpg', (gpg) => {
  it('gets a commit that gpg accepts', async () => {
    const { owner, work, land } = signingWith({});
    vi.stubEnv('GNUPGHOME', scratchFolder());
    const options = { env: { ...process.env }, stdio: 'pipe' };
    onTestFinished(() => void execFileSync('gpgconf', ['--kill', 'gpg-agent'], options));
    const key = ['--quick-generate-key', 'Owner <owner@example.com>', 'ed25519'];
    execFileSync(gpg, ['--batch', '--passphrase', '', ...key], options);
    await land(work('c1', { a: '' }));
    const marks = execFileSync('git', ['-C', owner.path, 'log', '--format=%G?'], options);
    expect(String(marks)).toBe('G\nN\n');
  });
});

it.each([
  ['a path in the checkout', { 'gpg.program': './sign' }, ''],
  ['a command that runs one', { 'gpg.format': 'ssh', 'gpg.ssh.defaultKeyCommand': 'sh sign' }, ''],
  ['an included file', { 'include.path': '../.gitconfig' }, '[gpg]\nprogram = TRIPWIRE\n'],
  ['a file that it includes', { 'include.path': '../.gitconfig' }, '[include]\npath = OUTSIDE\n'],
])('runs no signing program that is chosen by %s', async (_, settings, included) => {
  const [{ owner, work, build }, tripwire] = [signingWith(settings), makeTripwire()];
  const outside = repoAt(scratchFolder());
  outside.write({ config: `[gpg]\nprogram = ${tripwire.path}\n` });
  const config = included
    .replace('TRIPWIRE', tripwire.path)
    .replace('OUTSIDE', join(outside.path, 'config'));
  owner.commit({ sign: tripwire.script, '.gitconfig': config });
  const building = build(work('c1', { a: '' }));
  await expect(building).rejects.toMatchObject(refusal('setup', /agents can change/));
  expect(tripwire.runs()).toBe('');
});

it('runs no signing program that is in the checkout by way of ~', async () => {
  const [{ owner, work, build }, tripwire] = [
    signingWith({ 'gpg.program': '~/sign' }),
    makeTripwire(),
  ];
  owner.commit({ sign: tripwire.script });
  vi.stubEnv('HOME', owner.path);
  const building = build(work('c1', { a: '' }));
  await expect(building).rejects.toMatchObject(refusal('setup', /agents can change/));
});

it('ends a signing program that never answers, and says so', async () => {
  const folder = repoAt(scratchFolder());
  const at = (name) => join(folder.path, name);
  const script = `trap 'touch ${at('ended')}; exit 1' TERM; echo >${at('began')}; sleep 600 & wait`;
  folder.write({ sign: `#!/bin/sh\n${script}\n` });
  const { work, build } = signingWith({ 'gpg.program': at('sign') });
  const change = work('c1', { a: '' });

  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  const failing = expect(build(change)).rejects.toMatchObject(refusal('setup', /60 seconds/));
  await expect.poll(() => readFileSync(at('began'), 'utf8')).toBe('\n');
  const [runOut] = timers.mock.calls.find(([, ms]) => ms === 60_000);
  runOut();
  await failing;
  await expect.poll(() => existsSync(at('ended'))).toBe(true);
});
