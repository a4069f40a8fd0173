import { makeRepo } from '@bloom/testing';
import { expect, it, vi } from 'vitest';
import { makeTripwire, makeWorker, refusal } from '../fixtures/worker.ts';

it("uses the machine's ssh keys for the operator's submodules, and for no other account's", async () => {
  const { run, open, owners } = makeWorker();
  const ssh = makeTripwire();
  vi.stubEnv('GIT_SSH_COMMAND', ssh.path);
  const origin = makeRepo({
    '.gitmodules': '[submodule "lib"]\npath = lib\nurl = ssh://127.0.0.1/lib.git\n',
  });
  origin.git('update-index', '--add', '--cacheinfo', `160000,${'a'.repeat(40)},lib`);
  origin.git('commit', '--quiet', '-m', 'Add a library');
  async function cut() {
    const repo = await open({ url: origin.path });
    return run('CutWorkspace', { id: 'task', repo, branch: 'task', target: 'main', base: 'main' });
  }

  owners.set('shop01', 'ada');
  await expect(cut()).rejects.toMatchObject(refusal('setup', /transport 'ssh' not allowed/));
  expect(ssh.runs()).toBe('');
  owners.clear();
  await expect(cut()).rejects.toMatchObject(refusal('setup', /the submodule lib/));
  expect(ssh.runs()).toContain('127.0.0.1');
});
