import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, scratchFolder } from '@bloom/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { findNatsServer, obtainNatsServer } from './find.ts';

function folderWith(name, script) {
  const folder = scratchFolder();
  writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return folder;
}
const serverOf = (version) => folderWith('nats-server', `echo 'nats-server: v${version}'`);

function onlyOnPath(folder) {
  vi.stubEnv('PATH', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
}

it.each([
  ['2.2.6', undefined],
  ['2.9.25', undefined],
  ['2.10.0', '2.10.0'],
  ['3.0.0-preview.1', '3.0.0'],
])('given only %s, finds %s', async (version, found) => {
  expect((await findNatsServer({ folders: [], cache: serverOf(version) }))?.version).toBe(found);
});

it('passes over a server that is too old, or that is none', async () => {
  const folders = [serverOf('2.9.10'), folderWith('nats-server', 'exit 1')];
  expect((await findNatsServer({ folders, cache: serverOf('2.11.3') })).version).toBe('2.11.3');
});

it('takes no other in place of the one that BLOOM_NATS_SERVER names', async () => {
  const cache = serverOf('2.11.3');
  await expect(findNatsServer({ named: join(cache, 'typo'), cache })).rejects.toThrow(
    /BLOOM_NATS_SERVER names .*typo/,
  );
  const named = join(folderWith('other', 'echo hello'), 'other');
  await expect(findNatsServer({ named, cache })).rejects.toThrow(/does not answer as nats-server/);
  const old = join(serverOf('2.9.10'), 'nats-server');
  await expect(findNatsServer({ named: old, cache })).rejects.toThrow(
    /is version 2\.9\.10.*Name a nats-server of 2\.10 or later, or unset it/,
  );
});

it('runs a stand-in for Homebrew only when told to, and otherwise names the command', async () => {
  const [bottle, cellar] = [serverOf('2.12.0'), scratchFolder()];
  const brew = `[ "$*" = 'install nats-server' ] && /bin/cp '${bottle}/nats-server' '${cellar}'`;
  onlyOnPath(folderWith('brew', brew));
  const options = { folders: [cellar], cache: scratchFolder(), tell() {} };

  for (const confirm of [undefined, async () => false]) {
    await expect(obtainNatsServer({ ...options, confirm })).rejects.toThrow(
      'Bloom needs nats-server 2.10 or later. Install it with: brew install nats-server',
    );
  }
  const program = await obtainNatsServer({ ...options, confirm: async () => true });
  expect(program.path).toBe(join(cellar, 'nats-server'));
});

describeWith('apt-get', 'on Debian and Ubuntu', () => {
  it('unpacks the package once, and keeps only the program', async () => {
    const options = { folders: [], cache: join(scratchFolder(), 'my programs'), tell: vi.fn() };
    const program = await obtainNatsServer(options);
    expect(program.path).toBe(join(options.cache, 'nats-server'));
    expect(readdirSync(options.cache)).toEqual(['nats-server']);

    expect(await obtainNatsServer(options)).toEqual(program);
    expect(options.tell).toHaveBeenCalledOnce();
  });

  it('replaces the 2.9 that an earlier Bloom unpacked, though another is on PATH', async () => {
    const options = { folders: [serverOf('2.9.10')], cache: serverOf('2.9.10'), tell() {} };
    const { path, version } = await obtainNatsServer(options);
    expect(path).toBe(join(options.cache, 'nats-server'));
    expect(version).toMatch(/^2\.\d\d\./);
  });

  it("passes on apt's reason when there is no package to be had", async () => {
    onlyOnPath(
      folderWith(
        'apt-get',
        '[ $1 = indextargets ] || { echo "E: no such package" >&2; exit 100; }',
      ),
    );
    const cache = scratchFolder();
    await expect(obtainNatsServer({ folders: [], cache, tell() {} })).rejects.toThrow(
      /E: no such package\nDownload it from/,
    );
    expect(readdirSync(cache)).toEqual([]);
  });
});
