import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { makeRepo, scratchFolder, startBloom } from '@bloom/testing';
import { expect, it } from 'vitest';

/** Stand-ins, as no test may wait for a machine to sleep. Each holds while its command runs. */
function inhibitors() {
  const folder = scratchFolder();
  const write = (name, script) =>
    writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const holding = (name, option) =>
    write(
      name,
      `[ "$1" = ${option} ] || exit 2
      while [ "\${1#-}" != "$1" ]; do shift; done
      echo held >>"$0.log"; "$@"; echo released >>"$0.log"`,
    );
  holding('caffeinate', '-i');
  holding('systemd-inhibit', '--what=idle');
  write('gnome-session-inhibit', 'echo "Access denied" >&2; exit 1');
  const last = (file) => existsSync(file) && readFileSync(file, 'utf8').trim().split('\n').at(-1);
  const state = () =>
    ['caffeinate', 'systemd-inhibit'].map((it) => last(join(folder, `${it}.log`)));
  return { PATH: `${folder}${delimiter}${process.env.PATH}`, state };
}

const [HELD, RELEASED] = ['held', 'released'].map((word) => [word, word]);

it('keeps the machine awake while work runs, and not for a person or a Bloom that is gone', async () => {
  const { PATH, state } = inhibitors();
  const bloom = await startBloom({
    env: { PATH, BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' },
  });
  expect(state()).toEqual([false, false]);

  const repo = makeRepo({ 'README.md': '# Shop\n' });
  const { id } = await bloom.api('/api/projects', {
    name: 'shop',
    planFile: join(bloom.cwd, 'tasks.yaml'),
    repos: [{ name: 'shop', path: repo.path, verify: 'sleep 600' }],
  });
  const api = (path, body) => bloom.api(`/api/projects/${id}${path}`, body);
  await expect.poll(async () => (await api('')).repos).toHaveLength(1);
  const instructions = '```js file=pay.js\nexport {};\n```';
  await api('/plan', {
    tasks: [{ id: 'pay', title: 'Take payments', repo: 'shop', instructions }],
  });
  await api('/resume', {});
  await expect.poll(state).toEqual(HELD);
  process.kill(bloom.server().pid, 'SIGKILL');
  await expect.poll(state).toEqual(RELEASED);

  await bloom.ok(['up', '--detach']);
  await expect.poll(state).toEqual(HELD);
  await api('/pause', {});
  await expect.poll(state).toEqual(RELEASED);
  expect((await api('')).needsPerson).toBe(true);

  await api('/resume', {});
  await expect.poll(state).toEqual(HELD);
  await bloom.ok(['down']);
  await expect.poll(state).toEqual(RELEASED);
});
