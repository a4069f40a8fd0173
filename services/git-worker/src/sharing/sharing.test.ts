import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { putBlob, savedWorkIn } from '@bloom/event-log';
import { describeWith, makeRepo, repoAt, scratchFolder, startNats } from '@bloom/testing';
import { expect, it } from 'vitest';
import { bareCloneOf, makeWorker, refusal, stepsOn } from '../fixtures/worker.ts';
import { connectedProject } from '../github/fixtures/connected.ts';

/** Gives a function that adds a host, with a disk of its own, to one NATS server. */
async function cluster(settings = {}) {
  const log = await (await startNats()).connect();
  const store = (aggregate, content) => putBlob(log, aggregate, content);
  const savedWork = savedWorkIn(log);
  const addHost = (id) => makeWorker(settings, { id, isOneOfSeveral: true, savedWork, store });
  const bundles = async () => {
    const objects = await log.objects.list();
    const contents = await Promise.all(objects.map(({ name }) => log.objects.getBlob(name)));
    return objects.filter((_, at) => Buffer.from(contents[at]).includes('git bundle'));
  };
  return { log, addHost, bundles };
}

async function twoHosts() {
  const person = makeRepo({ 'README.md': 'Shop\n' });
  const remote = bareCloneOf(person);
  const { addHost, ...rest } = await cluster();
  const first = addHost('one');
  const repo = await first.open({ url: pathToFileURL(remote.path).href });
  const [one, two] = [first, addHost('two')].map((host) => stepsOn(host, person, repo));
  const push = (files) => {
    person.git('pull', '--quiet', '--ff-only', remote.path, 'main');
    const commit = person.commit(files);
    person.git('push', '--quiet', remote.path, 'main');
    return commit;
  };
  const another = (id) => stepsOn(addHost(id), person, repo);
  return { ...rest, one, two, another, repo, remote, person, push };
}

async function worked(host, id = 'task', files = { [`${id}.txt`]: 'one\n' }) {
  const agent = await host.cut(id);
  const head = agent.commit(files);
  await host.handIn(agent);
  return { agent, head, change: host.change(id, { kind: 'work', head }) };
}

const branchesOf = (repo) => repo.git('for-each-ref', '--format=%(refname)').split('\n');

it('knows a squash on any host, and merges what follows it', async () => {
  const { one, two, another, repo, remote, bundles } = await twoHosts();
  repo.mergeStyle = 'squash';
  const { agent, change } = await worked(one);
  const commit = await two.land(change);
  const { entries } = await another('three').build(change);
  expect(entries).toEqual([{ outcome: 'landed', change: 'task', commit }]);

  const head = agent.commit({ 'task.txt': 'two\n' });
  await one.handIn(agent);
  await another('four').land(one.change('more', { kind: 'work', head }));
  expect(remote.git('log', '--format=%s', 'main')).toBe('Land more\nLand task\nStart the project');
  const tidy = { repo, workspace: 'task', branches: ['bloom/task'], target: 'main' };
  expect(await another('five').run('TidyBranches', tidy)).toEqual({ deleted: ['bloom/task'] });
  expect(await bundles()).toEqual([]);
});

it('takes each step of a task on another host, and leaves nothing behind', async () => {
  const { one, two, another, repo, remote, bundles } = await twoHosts();
  expect(repo).toMatchObject({ host: 'any', defaultBranch: 'main' });
  const { agent, head } = await worked(one);
  const second = agent.commit({ 'task.txt': 'two\n' });
  await one.handIn(agent);
  expect(await bundles()).toHaveLength(1);
  expect(branchesOf(remote)).toEqual(['refs/heads/main']);
  rmSync(one.home, { recursive: true });

  const moved = await two.cut();
  expect(moved).toMatchObject({ host: 'two', base: second });
  expect(moved.git('rev-parse', 'HEAD^')).toBe(head);
  const last = moved.commit({ 'task.txt': 'three\n' });
  await two.handIn(moved);

  const move = await another('three').prepare(two.change('task', { kind: 'work', head: last }));
  const checkout = await two.ask.CutCheckout({ id: 'verify', repo, commit: move.to });
  expect(repoAt(checkout.path).read('task.txt')).toBe('three\n');
  for (const host of [another('four'), two]) {
    expect(await host.run('AdvanceBranch', move)).toEqual({ outcome: 'advanced' });
  }
  expect(remote.git('rev-parse', 'main')).toBe(move.to);

  const tidying = { repo, workspace: 'task', branches: ['bloom/task'], target: 'main' };
  expect(await another('five').run('TidyBranches', tidying)).toEqual({ deleted: ['bloom/task'] });
  expect(await bundles()).toEqual([]);
  expect(await two.ask.ResolveRevision({ repo, revisions: ['bloom/task'] })).toBeNull();
  expect(branchesOf(remote)).toEqual(['refs/heads/main']);
});

it("never lands over a person's push, and says so when the remote refuses", async () => {
  const { one, two, remote, push } = await twoHosts();
  const { change } = await worked(one);
  const stale = await two.prepare(change);
  const theirs = push({ 'theirs.txt': 'theirs\n' });
  expect(await one.run('AdvanceBranch', stale)).toEqual({ outcome: 'moved' });

  const move = await one.prepare(change);
  expect(move.from).toBe(theirs);
  const hook = join(remote.path, 'hooks', 'pre-receive');
  writeFileSync(hook, '#!/bin/sh\necho "main is frozen" >&2\nexit 1\n', { mode: 0o755 });
  await expect(two.run('AdvanceBranch', move)).rejects.toMatchObject(
    refusal('setup', /refused Bloom's push to main[^]*main is frozen/),
  );
  expect(remote.git('rev-parse', 'main')).toBe(theirs);
});

it('makes a new target, and the first commit of an empty repo, on the remote', async () => {
  const remote = repoAt(join(scratchFolder(), 'empty.git'));
  makeRepo({ a: 'a' }).git('init', '--quiet', '--bare', '--initial-branch=trunk', remote.path);
  const { addHost } = await cluster();
  const hosts = [addHost('one'), addHost('two')];
  const url = pathToFileURL(remote.path).href;
  const [repo] = await Promise.all(hosts.map((host) => host.open({ url })));
  expect(repo.defaultBranch).toBe('trunk');

  const [one, two] = hosts.map((host) => stepsOn(host, remote, repo));
  const content = { kind: 'document', path: 'PRD.md', text: '# Shop\n' };
  const move = await one.prepare(one.change('prd', content, { target: 'next', base: 'trunk' }));
  await two.run('AdvanceBranch', move);
  expect(remote.git('rev-parse', 'next', 'next^')).toBe(
    `${move.to}\n${remote.git('rev-parse', 'trunk')}`,
  );
});

it('sets aside the folder of a host that was given up, and cuts from the newer work', async () => {
  const { one, two } = await twoHosts();
  const { agent } = await worked(one);
  writeFileSync(join(agent.path, 'unsaved.txt'), 'unsaved');
  const { head } = await worked(two, 'task', { 'later.txt': 'later\n' });

  expect(await one.cut()).toMatchObject({ path: agent.path, base: head });
  const [kept] = readdirSync(dirname(agent.path)).filter((name) => name.startsWith('task.lost-'));
  expect(existsSync(join(dirname(agent.path), kept, 'unsaved.txt'))).toBe(true);
});

it('reports work that a new disk does not have', async () => {
  const { one } = await twoHosts();
  const agent = await one.cut();
  agent.commit({ 'task.txt': 'one\n' });
  const work = one.bundle(agent);
  rmSync(work.bundle);
  await expect(one.handIn(agent, { work })).rejects.toMatchObject(refusal('environment', /one/));
  expect(one.reports).toEqual([{ type: 'ReportWorkspaceGone', data: { job: 'job' } }]);
});

it('outlasts saved work that cannot be had, and tells its task', async () => {
  const { one, another, person, remote, push, log, bundles } = await twoHosts();
  push({ 'soon-gone.txt': 'a' });
  await worked(one);
  await worked(one, 'deleted');
  const [, ofDeletedProject] = await bundles();
  await log.objects.delete(ofDeletedProject.name);
  person.git('push', '--quiet', '--force', remote.path, 'main^:main');
  remote.git('gc', '--quiet', '--prune=now');

  const fresh = another('three');
  expect(await fresh.cut()).toMatchObject({ base: remote.git('rev-parse', 'main') });
  expect(fresh.reports).toMatchObject([{ data: { text: expect.stringMatching(/starts again/) } }]);
});

it('refuses a repo with no remote, and says what to give', async () => {
  const host = (await cluster()).addHost('one');
  for (const source of [{}, { path: makeRepo({ a: 'a' }).path }]) {
    await expect(host.open(source)).rejects.toMatchObject(
      refusal('setup', /needs a remote.*--repo/),
    );
  }
});

it("merges a private repo's pull request from any host, and keeps a person's push", async () => {
  const alone = await connectedProject();
  const { github, remote, token, ada } = alone;
  const { addHost } = await cluster({
    BLOOM_GITHUB_API_URL: github.apiUrl,
    BLOOM_GITHUB_TOKEN: token,
  });
  const opened = await addHost('zero').open({ github: remote.name });
  const repo = { ...opened, delivery: 'github', github: alone.repo.github };
  const [one, two, three] = ['one', 'two', 'three'].map((id) => stepsOn(addHost(id), null, repo));
  const issue = await alone.issue();
  const publish = (host, head, replaces) =>
    host.run('PublishWork', alone.publishing(issue, head, { repo, replaces }));

  const { agent, head } = await worked(one);
  const { pull } = await publish(two, head, null);
  const theirs = ada.push(`feat/issue-${issue}`, { 'ada.txt': 'ada' });
  const second = agent.commit({ 'task.txt': 'two\n' });
  await one.handIn(agent);
  expect(await publish(two, second, head)).toEqual({ outcome: 'diverged', theirs });
  // This host never saw that push made, and is told that it may replace it.
  expect(await publish(three, second, theirs)).toEqual({ outcome: 'diverged', theirs });

  agent.git('merge', '--quiet', '--no-edit', theirs);
  const { head: both } = await one.handIn(agent);
  await publish(three, both, head);
  const change = one.change('task', { kind: 'work', head: both }, { pull: pull.number });
  const move = { ...(await two.prepare(change)), change };
  const { commit } = await three.run('AdvanceBranch', move);
  expect(remote.head('main')).toBe(commit);
  expect(await one.cut('next')).toMatchObject({ base: commit });
});

describeWith('git-lfs', 'LFS files', () => {
  /** Each step is on a new host, which has none of the content. */
  async function expectToTravel(newHost, repo) {
    const one = newHost();
    const attributes = { '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n' };
    await one.land((await worked(one, 'attributes', attributes)).change);
    const { agent: first } = await worked(one, 'task', { 'logo.bin': 'a sketch' });
    first.commit({ 'logo.bin': 'the logo' });
    await one.handIn(first);
    rmSync(one.home, { recursive: true });

    const two = newHost();
    const { agent, change } = await worked(two, 'task', { 'icon.bin': 'the icon' });
    expect(agent.git('show', 'HEAD:logo.bin')).toMatch(/^version https:/);
    expect(agent.read('logo.bin')).toBe('the logo');
    rmSync(two.home, { recursive: true });

    const move = await newHost().prepare(change);
    const checkout = await newHost().ask.CutCheckout({ id: 'verify', repo, commit: move.to });
    expect(repoAt(checkout.path).read('icon.bin')).toBe('the icon');
    expect(await newHost().run('AdvanceBranch', move)).toEqual({ outcome: 'advanced' });
    const next = await newHost().cut('next');
    expect([next.read('logo.bin'), next.read('icon.bin')]).toEqual(['the logo', 'the icon']);
  }

  async function hostsWithLfs(source, settings?) {
    const { addHost } = await cluster(settings);
    const repo = await addHost('opener').open(source);
    let hosts = 0;
    function newHost() {
      const host = stepsOn(addHost(`host-${++hosts}`), null, repo);
      repoAt(host.home).git('config', '--file', host.userConfig, 'filter.lfs.required', 'true');
      return host;
    }
    return [newHost, repo];
  }

  it('travel from host to host by way of the remote', async () => {
    const remote = bareCloneOf(makeRepo({ 'README.md': 'Shop\n' }));
    await expectToTravel(...(await hostsWithLfs({ url: pathToFileURL(remote.path).href })));
  });

  it("travel by Bloom's credential alone, in a private repo on GitHub", async () => {
    const { github, remote, token } = await connectedProject();
    const settings = { BLOOM_GITHUB_API_URL: github.apiUrl, BLOOM_GITHUB_TOKEN: token };
    await expectToTravel(...(await hostsWithLfs({ github: remote.name }, settings)));
  });
});
