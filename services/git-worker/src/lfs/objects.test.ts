import { createHash } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, makeRepo } from '@bloom/testing';
import { expect, it } from 'vitest';
import { bareCloneOf, makeProject, refusal } from '../fixtures/worker.ts';

function lfsProject() {
  const owner = makeRepo();
  owner.git('lfs', 'install', '--local', '--skip-repo');
  owner.commit({ '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n' });
  const remote = bareCloneOf(owner);
  owner.git('remote', 'add', 'origin', `file://${remote.path}`);
  owner.commit({ 'logo.bin': 'the logo' });
  return { ...makeProject({}, owner), remote };
}

function objectOf(text) {
  const oid = createHash('sha256').update(text).digest('hex');
  return join('lfs/objects', oid.slice(0, 2), oid.slice(2, 4), oid);
}

describeWith('git-lfs', 'LFS files', () => {
  it("reach the workspace, and the agent's reach the checkout and the remote", async () => {
    const { owner, remote, repo, run, cut, handIn, land, change } = lfsProject();
    const agent = await cut();
    expect(agent.read('logo.bin')).toBe('the logo');
    expect(agent.git('status', '--porcelain')).toBe('');

    agent.commit({ 'icon.bin': 'the icon' });
    await land(change('icon', { kind: 'work', head: (await handIn(agent)).head }));
    expect(owner.git('show', 'main:icon.bin')).toMatch(/^version https:/);
    expect(owner.read('icon.bin')).toBe('the icon');

    await run('PushBranch', { repo, branch: 'main' });
    expect(existsSync(join(remote.path, objectOf('the icon')))).toBe(true);

    rmSync(join(owner.path, '.git/lfs/objects'), { recursive: true });
    expect((await cut('next')).read('icon.bin')).toBe('the icon');
  });

  it('are not stored under a name that their content does not have', async () => {
    const { owner, cut, handIn } = lfsProject();
    const agent = await cut();
    agent.commit({ 'icon.bin': 'the icon' });
    agent.write({ [join('.git', objectOf('the icon'))]: 'something else' });
    await handIn(agent);
    expect(existsSync(join(owner.path, '.git', objectOf('the icon')))).toBe(false);
  });

  it('go to no server that an agent has named', async () => {
    const { owner, repo, run, land, work } = lfsProject();
    const elsewhere = bareCloneOf(owner);
    await land(work('config', { '.lfsconfig': `[lfs]\nurl = file://${elsewhere.path}\n` }));
    for (const checkedOut of ['main', 'bloom/config']) {
      owner.git('switch', checkedOut);
      await expect(run('PushBranch', { repo, branch: 'main' })).rejects.toMatchObject(
        refusal('setup', /.lfsconfig .* is not as a person last committed it/),
      );
    }
    expect(existsSync(join(elsewhere.path, objectOf('the logo')))).toBe(false);
  });
});
