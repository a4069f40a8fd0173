import { once } from 'node:events';
import { createServer } from 'node:http';
import { repoAt, scratchFolder } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { bareCloneOf, makeProject, refusal } from '../fixtures/worker.ts';

function withRemotes(...names) {
  const project = makeProject();
  const { owner, repo, run } = project;
  const remotes = names.map((name) => {
    const remote = bareCloneOf(owner);
    owner.git('remote', 'add', name, remote.path);
    return remote;
  });
  const before = owner.git('rev-parse', 'main');
  const head = owner.commit({ 'a.txt': 'a' });
  const push = (remote?) => run('PushBranch', { repo: { ...repo, remote }, branch: 'main' });
  return { ...project, remotes, before, head, push };
}

const refsOf = (remote) => remote.git('for-each-ref', '--format=%(refname) %(objectname)');

it("pushes one branch to the configured remote, whatever the repo's settings say", async () => {
  const { owner, remotes, before, head, push } = withRemotes('origin', 'fork');
  owner.git('tag', '-a', 'v1', '-m', 'First');
  owner.git('branch', 'private');
  owner.git('config', 'push.followTags', 'true');
  owner.git('config', 'remote.pushDefault', 'origin');
  owner.git('config', 'remote.fork.mirror', 'true');

  expect(await push('fork')).toEqual({ remote: 'fork' });
  expect(remotes.map(refsOf)).toEqual([`refs/heads/main ${before}`, `refs/heads/main ${head}`]);
});

it('takes the only remote, and does not guess between two', async () => {
  const { owner, push } = withRemotes('work', 'home');
  await expect(push()).rejects.toMatchObject(refusal('setup', /one of: work, home/));
  owner.git('remote', 'remove', 'home');
  await expect(push('home')).rejects.toMatchObject(refusal('setup', /no remote named home/));
  expect(await push()).toEqual({ remote: 'work' });
});

it('tries a protected branch once, and says what to do', async () => {
  const { remotes, push } = withRemotes('origin');
  const hook =
    '#!/bin/sh\necho try >> tries\necho "Changes need a pull request; timeout"\nexit 1\n';
  remotes[0].write({ 'hooks/pre-receive': hook });
  await expect(push()).rejects.toMatchObject(
    refusal('setup', /may be protected.*open a pull request[^]*Changes need a pull request/),
  );
  expect(remotes[0].read('tries')).toBe('try\n');
});

it("never forces a push over someone's commits", async () => {
  const { remotes, push } = withRemotes('origin');
  const teammate = repoAt(scratchFolder());
  teammate.git('clone', remotes[0].path, '.');
  const theirs = teammate.commit({ 'b.txt': 'b' });
  teammate.git('push');
  await expect(push()).rejects.toMatchObject(refusal('setup', /never forces/));
  expect(refsOf(remotes[0])).toBe(`refs/heads/main ${theirs}`);
});

it.each([
  [503, 'environment'],
  [403, 'setup'],
  [401, 'setup'],
])('takes a %i for trouble with the %s, and shows no password', async (status, kind) => {
  const { owner, push } = withRemotes();
  const server = createServer((_, response) => response.writeHead(status).end()).listen(
    0,
    '127.0.0.1',
  );
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://owner:sesame@127.0.0.1:${server.address().port}/timeout-tools.git`;
  owner.git('remote', 'add', 'origin', url);

  const { failure } = await push().catch((error) => error);
  expect(failure.kind).toBe(kind);
  expect(failure.message).not.toContain('sesame');
});
