import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describeWith, repoAt, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { surveyHost } from './host.ts';
import { Sandbox } from './sandbox.ts';

describeWith('sandbox', 'toolchains in the sandbox', (bubblewrap) => {
  async function run(owner, folders, script, options = {}) {
    const PATH = [...folders.map((folder) => join(owner.path, folder)), '.', '/usr/bin'].join(':');
    const [cwd, home, cache, records] = [1, 2, 3, 4].map(() => scratchFolder());
    const host = surveyHost({ HOME: owner.path, PATH });
    const sandbox = new Sandbox({
      host,
      confiner: bubblewrap,
      cwd,
      home,
      cache,
      records,
      ...options,
    });
    const child = sandbox.launch({ argv: ['sh', '-c', script] });
    const [printed] = await Promise.all([text(child.stdout), once(child, 'exit')]);
    await sandbox.endProcesses();
    return printed;
  }

  it("run from the owner's home, without the files that lie beside them", async () => {
    const owner = repoAt(scratchFolder());
    owner.write({
      '.tool/bin/tool': '#!/bin/sh\ncd "${0%/*}/.."; cat lib/part credentials',
      '.tool/lib/part': 'library\n',
      '.tool/credentials': 'stand-in\n',
      '.local/share/keyring': 'stand-in\n',
      'apps/linked/bin/linked': '#!/bin/sh\necho linked',
    });
    mkdirSync(join(owner.path, '.local/bin'));
    symlinkSync(join(owner.path, 'apps/linked/bin/linked'), join(owner.path, '.local/bin/linked'));
    const script = `tool; linked; cat ${owner.path}/.local/share/keyring`;
    expect(await run(owner, ['.tool/bin', '.local/bin'], script)).toBe('library\nlinked\n');
  });

  it('do not bring the home into view when PATH names it, nor the workspace onto PATH', async () => {
    const owner = repoAt(scratchFolder());
    owner.write({ diary: 'stand-in\n' });
    const printed = await run(owner, ['.'], `cat ${owner.path}/diary; echo ":$PATH:"`);
    expect(printed).not.toMatch(/stand-in|:\.:/);
    expect(printed).toContain(':/usr/bin:');
  });
});

describeWith('sandbox', 'what a sandbox says of a path', (bubblewrap) => {
  it('is what a program in it finds', async () => {
    const owner = repoAt(scratchFolder());
    owner.write({ diary: 'a', 'shown/a': 'a', 'open/a': 'a', 'open/.ssh/key': 'a' });
    const at = (name) => join(owner.path, name);
    symlinkSync('../diary', at('shown/out'));
    symlinkSync('../open/a', at('shown/across'));
    symlinkSync('shown/a', at('in'));
    symlinkSync('shown', at('granted-link'));
    const [cwd, home, cache, records] = [1, 2, 3, 4].map(() => scratchFolder());
    const options = {
      ...{ host: surveyHost({ HOME: owner.path }), cwd, home, cache, records },
      grants: { read: ['~/granted-link'], write: ['~/open'] },
      hidden: [at('open/.ssh')],
    };
    const sandbox = new Sandbox({ ...options, confiner: bubblewrap });
    async function failing(test, paths) {
      const script = `for path; do (${test}) >/dev/null 2>&1 || echo $path; done`;
      const child = sandbox.launch({ argv: ['sh', '-c', `set -- ${paths.join(' ')}; ${script}`] });
      return (await text(child.stdout)).split('\n').filter(Boolean);
    }

    const hidden = ['diary', 'in', 'shown/out', 'open/.ssh/key'].map(at);
    const seen = [...['shown/a', 'shown/across', 'granted-link/a'].map(at), '/bin/sh', '/dev/null'];
    expect(await failing('test -e $path', [...hidden, ...seen])).toEqual(hidden);
    expect([...hidden, ...seen, at('missing')].filter((path) => sandbox.hides(path))).toEqual(
      hidden,
    );

    const refused = [at('shown/a'), at('shown/new'), at('open/.ssh/new'), '/usr/new', '/new'];
    const written = [at('open/new'), at('shown/across'), join(cwd, 'new')];
    // macOS can give a program no /tmp of its own.
    (process.platform === 'linux' ? written : refused).push('/tmp/new');
    expect(await failing('echo >> $path', [...refused, ...written])).toEqual(refused);
    expect([...refused, ...written].filter((path) => sandbox.mayWrite(path))).toEqual(written);
    await sandbox.endProcesses();

    const unconfined = new Sandbox({ ...options, confiner: null });
    expect([unconfined.hides(at('diary')), unconfined.mayWrite('/new')]).toEqual([false, true]);
  });
});
