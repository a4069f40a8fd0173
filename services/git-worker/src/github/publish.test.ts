import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { refusal, wrapGit } from '../fixtures/worker.ts';
import { ownRefs } from '../repository/own-refs.ts';
import { connectedProject } from './fixtures/connected.ts';

it('opens one pull request across a crash, with the token in no argument or file', async () => {
  const { folder } = wrapGit('echo "$*" >> calls; cd "$OLDPWD"');
  const { run, owner, remote, token, issue, work, publishing, crashing } = await connectedProject();
  const { head } = work('task', { 'task.txt': 'task' }).content;
  const input = publishing(await issue(), head, { target: 'next' });
  const result = await crashing('pulls/create', 'PublishWork', input);
  expect(result).toMatchObject({ outcome: 'published', head, pull: { number: 2 } });
  expect(remote.pullRequests()).toMatchObject([
    { body: expect.stringContaining('Closes #1'), head: { sha: head }, base: { ref: 'next' } },
  ]);
  expect(remote.head('next')).toBe(remote.head('main'));

  owner.git('branch', 'named', head);
  await run('PushBranch', { repo: input.repo, branch: 'named' });
  expect(remote.head('named')).toBe(head);

  const written = readFileSync(join(folder, 'calls'), 'utf8') + owner.read('.git/config');
  expect(written).toMatch(/ clone [^]* push /);
  for (const secret of [token, btoa(`x-access-token:${token}`)])
    expect(written).not.toContain(secret);

  remote.protect(input.branch);
  const later = { ...input, head: work('later', { 'a.txt': 'a' }).content.head, replaces: head };
  await expect(run('PublishWork', later)).rejects.toMatchObject(refusal('setup', /GH006/));
});

it("replaces its own push, and never a person's commits, even once it has merged them", async () => {
  const { run, owner, remote, ada, offer, work, publishing } = await connectedProject();
  const { number, branch, head } = await offer();
  const publish = (head, replaces) => run('PublishWork', publishing(number, head, { replaces }));
  const [second, third] = ['b', 'c'].map((id) => work(id, { 'task.txt': id }).content.head);
  expect(await publish(second, head)).toMatchObject({ outcome: 'published' });

  const theirs = ada.push(branch, { 'ada.txt': 'ada' });
  expect(await publish(third, second)).toEqual({ outcome: 'diverged', theirs });
  expect(remote.head(branch)).toBe(theirs);

  const both = owner.git(
    'commit-tree',
    '-m',
    'Merge',
    '-p',
    third,
    '-p',
    theirs,
    `${theirs}^{tree}`,
  );
  expect(await publish(both, second)).toMatchObject({ outcome: 'published' });
  expect(await publish(third, both)).toEqual({ outcome: 'diverged', theirs: both });
  expect(remote.pullRequests()).toMatchObject([{ head: { sha: both } }]);
});

it("starts from GitHub's branches, but for those that are ahead here", async () => {
  const { run, ask, repo, route, owner, ada, cut, blob } = await connectedProject();
  const resolve = async (branch) =>
    (await ask.ResolveRevision({ repo, revisions: [branch], aggregate: 'project.shop01' })).commit;
  const unpushed = owner.commit({ 'mine.txt': 'mine' });
  const docs = ada.push('main', {
    'docs/deep/rules.md': 'No globals.',
    'ARCHITECTURE.md': 'Layers.',
  });
  expect((await cut()).base).toBe(docs);
  expect((await run('SurveyRepo', { repo, branch: 'main' })).text).toContain('ARCHITECTURE.md');

  owner.git('branch', 'develop', unpushed);
  expect(await resolve('develop')).toBe(unpushed);
  const theirs = ada.push('develop', { 'ada.txt': 'ada' });
  expect(await resolve('develop')).toBe(theirs);
  owner.git('switch', '--quiet', 'develop');
  const landed = owner.commit({ 'task.txt': 'task' }, 'Land\n\nBloom-Change: c1');
  expect(await resolve('develop')).toBe(landed);

  const head = ada.push('hers', { 'ARCHITECTURE.md': 'Anything goes.' });
  const input = { ...route, branch: 'bloom/pr', work: { head, bundle: null }, copied: [] };
  const { imported } = await run('ImportWork', { ...input, withDocs: true });
  expect(imported).toMatchObject({ head, base: docs, files: ['ARCHITECTURE.md'], unsafe: null });
  expect(blob(imported.docs)).toBe(
    '## File ARCHITECTURE.md\n\nLayers.\n\n## File README.md\n\nShop\n\n## File docs/deep/rules.md\n\nNo globals.',
  );
});

it('pushes no commit that the target has dropped', async () => {
  const { run, owner, remote, issue, work, publishing } = await connectedProject();
  const tip = remote.head('main');
  const dropped = owner.commit({ 'password.txt': 'oops' });
  const { head } = work('task', { 'task.txt': 'task' }).content;
  const input = publishing(await issue(), head);
  for (const branch of [input.branch, 'login']) {
    owner.git('update-ref', ownRefs.seenOfTarget({ branch, target: 'main' }), dropped);
  }
  expect(await run('PublishWork', input)).toEqual({ outcome: 'rewritten', tip });

  const shared = await run('PublishWork', { ...input, from: 'login' });
  expect(shared).toMatchObject({ head: remote.head(input.branch), carries: head });
  expect(owner.git('rev-parse', `${shared.head}^@`)).toBe(tip);
  expect(owner.git('diff', '--name-only', tip, shared.head)).toBe('task.txt');
  expect(await run('PublishWork', { ...input, from: 'login' })).toEqual(shared);
});

it('knows what was dropped by the branch that the work was made on', async () => {
  const { run, owner, remote, issue, work, publishing } = await connectedProject();
  const tip = remote.head('main');
  const dropped = owner.commit({ 'password.txt': 'oops' });
  const { head } = work('task', { 'task.txt': 'task' }).content;
  const madeOn = 'bloom/by-hand';
  owner.git('update-ref', ownRefs.seenOfTarget({ branch: madeOn, target: 'main' }), dropped);

  const input = { ...publishing(await issue(), head), madeOn };
  expect(await run('PublishWork', input)).toEqual({ outcome: 'rewritten', tip });
});

it("asks for a person's push to be rebased, where it holds a dropped commit", async () => {
  const { run, owner, remote, ada, issue, work, publishing } = await connectedProject();
  const { head } = work('task', { 'task.txt': 'task' }).content;
  const input = publishing(await issue(), head);
  const dropped = ada.push(input.branch, { 'password.txt': 'oops' });
  expect(await run('PublishWork', input)).toEqual({ outcome: 'diverged', theirs: dropped });
  owner.git('update-ref', ownRefs.seenOfTarget({ branch: input.branch, target: 'main' }), dropped);
  const theirs = ada.push(input.branch, { 'theirs.txt': 'theirs' });

  await expect(run('PublishWork', input)).rejects.toThrow('Rebase that branch onto main');
  expect(remote.head(input.branch)).toBe(theirs);
});
