import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describeWith, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { refusal } from '../fixtures/worker.ts';
import { commitProblems } from './commit-rules.ts';
import { connectedProject } from './fixtures/connected.ts';

const connecting = ({ ask, repo }, more = {}) =>
  ask.ConnectGitHub({
    name: 'acme/shop',
    account: 'owner',
    path: repo.path,
    webhook: null,
    ...more,
  });

it.each([
  ['ends_with', '@ACME.example', false, undefined],
  ['starts_with', 'bob', false, 'must start with bob'],
  ['contains', 'acme', true, 'must not contain acme'],
  ['regex', '^\\d+@', false, 'must match ^\\d+@'],
  ['regex', '(?P<name>x)', false, undefined],
])('judges an address by %s %s', (operator, pattern, negate, said) => {
  const config = new Map([['user.email', 'ada@acme.example']]);
  const problems = commitProblems({ config }, [{ addresses: [{ operator, pattern, negate }] }]);
  expect(problems).toEqual(said ? [expect.stringContaining(said)] : []);
});

it("pushes work as the owner's commit where addresses are ruled, and keeps a person's push", async () => {
  const project = await connectedProject();
  const { run, owner, remote, ada, issue, work, publishing, crashing } = project;
  remote.requireAuthors('@acme.example');
  await expect(connecting(project)).rejects.toMatchObject(refusal('setup', /must end with @acme/));
  expect(remote.labels).toEqual([]);
  const { head } = work('task', { 'task.txt': 'task' }).content;
  owner.git('config', 'user.email', 'owner@acme.example');
  expect((await connecting(project)).binding.ownersCommits).toBe(true);

  const input = publishing(await issue(), head);
  const first = await crashing('pulls/create', 'PublishWork', input);
  const added = () => remote.git('log', '--format=%ae', `main..${input.branch}`).split('\n');
  expect(first).toMatchObject({ carries: head, head: remote.head(input.branch) });
  expect(added()).toEqual(['owner@acme.example']);
  expect(owner.git('diff', head, first.head)).toBe('');

  const hers = ada.push(input.branch, { 'ada.txt': 'ada' });
  const again = { ...input, replaces: first.head };
  expect(await run('PublishWork', again)).toEqual({ outcome: 'diverged', theirs: hers });
  const both = owner.git('commit-tree', `${hers}^{tree}`, '-p', head, '-p', hers, '-m', 'Merge');
  const second = await run('PublishWork', { ...again, head: both });
  expect(owner.git('rev-parse', `${second.head}^@`)).toBe(hers);
  expect(await run('PublishWork', { ...again, head: both })).toEqual(second);
});

describeWith('ssh-keygen', 'a branch that takes only signed commits', (keygen) => {
  it('is refused at connecting until git signs, and then takes the work', async () => {
    const project = await connectedProject();
    const { run, owner, remote, issue, work, publishing, prepare, change, repo } = project;
    remote.protect('main', { signatures: true });
    await expect(connecting(project)).rejects.toMatchObject(refusal('setup', /commit.gpgSign/));

    const { content } = work('task', { 'task.txt': 'task' });
    const key = join(scratchFolder(), 'key');
    const settings = { 'gpg.format': 'ssh', 'user.signingKey': key, 'commit.gpgSign': 'true' };
    for (const setting of Object.entries(settings)) owner.git('config', ...setting);
    owner.git('config', 'user.email', 'owner@acme.example');
    await expect(connecting(project)).rejects.toMatchObject(refusal('setup', /could not sign/));
    execFileSync(keygen, ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
    remote.addSigner('owner@acme.example');
    await connecting(project);
    await expect(connecting(project, { account: 'ada', path: undefined })).rejects.toThrow(
      'operator',
    );

    // With no checkout yet, the operator's own settings are tried.
    const configure = (...setting) => owner.git('config', '--file', project.userConfig, ...setting);
    for (const setting of Object.entries(settings)) configure(...setting);
    await connecting(project, { path: undefined });
    configure('user.signingKey', `${key}-missing`);
    await expect(connecting(project, { path: undefined })).rejects.toMatchObject(
      refusal('setup', /could not sign/),
    );

    const { pull, head } = await run('PublishWork', publishing(await issue(), content.head));
    const offered = change('task', { ...content, head }, { pull: pull.number, task: 'task' });
    expect(await run('AdvanceBranch', await prepare(offered))).toMatchObject({
      outcome: 'advanced',
    });
    owner.git('branch', '--force', 'spent', content.head);
    const tidy = { repo, workspace: 'task', branches: ['spent'], target: 'main', merged: head };
    expect(await run('TidyBranches', tidy)).toEqual({ deleted: ['spent'] });
  });
});

it('names the permission that a change to a workflow needs', async () => {
  const { run, github, tokens, issue, work, publishing } = await connectedProject();
  tokens.set('shop01', github.tokenFor('bloom', { scopes: ['repo'] }));
  const { head } = work('task', { '.github/workflows/ci.yml': 'on: push\n' }).content;
  await expect(run('PublishWork', publishing(await issue(), head))).rejects.toMatchObject(
    refusal('setup', /Give a classic token the `workflow` scope/),
  );
});
