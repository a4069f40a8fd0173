import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, scratchFolder } from '@bloom/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { findNatsServer, syncsEveryWrite } from './find.ts';
import { obtainNatsServer } from './obtain.ts';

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
  ['2.9.10', false],
  ['2.10.0', true],
  ['3.0.0-preview.1', true],
])('knows whether %s can sync every write', async (version, syncs) => {
  const program = await findNatsServer({ folders: [], cache: serverOf(version) });
  expect(syncsEveryWrite(program)).toBe(syncs);
});

it('passes over a server that is too old, and says so if there is no other', async () => {
  const folders = [serverOf('2.9.9')];
  const found = await findNatsServer({ folders, cache: serverOf('2.11.3') });
  expect(found.version).toEqual([2, 11, 3]);
  await expect(findNatsServer({ folders, cache: scratchFolder() })).rejects.toThrow(
    /2\.9\.9, which is too old/,
  );
});

it('takes no other in place of the one that BLOOM_NATS_SERVER names', async () => {
  const cache = serverOf('2.11.3');
  await expect(findNatsServer({ named: join(cache, 'typo'), cache })).rejects.toThrow(
    /BLOOM_NATS_SERVER names .*typo/,
  );
  const named = join(folderWith('other', 'echo hello'), 'other');
  await expect(findNatsServer({ named, cache })).rejects.toThrow(/does not answer as nats-server/);
});

it('runs a stand-in for Homebrew only when told to, and otherwise names the command', async () => {
  const [bottle, cellar] = [serverOf('2.12.0'), scratchFolder()];
  const brew = `[ "$*" = 'install nats-server' ] && /bin/cp '${bottle}/nats-server' '${cellar}'`;
  onlyOnPath(folderWith('brew', brew));
  const options = { folders: [cellar], cache: scratchFolder(), tell() {} };

  for (const confirm of [undefined, async () => false]) {
    await expect(obtainNatsServer({ ...options, confirm })).rejects.toThrow(
      'Bloom needs nats-server. Install it with: brew install nats-server',
    );
  }
  const program = await obtainNatsServer({ ...options, confirm: async () => true });
  expect(program.path).toBe(join(cellar, 'nats-server'));
});

describeWith('apt-get', 'on Debian and Ubuntu', () => {
  it("unpacks the system's package once, and keeps only the program", async () => {
    const options = { folders: [], cache: join(scratchFolder(), 'my programs'), tell: vi.fn() };
    const program = await obtainNatsServer(options);
    expect(program.path).toBe(join(options.cache, 'nats-server'));
    expect(readdirSync(options.cache)).toEqual(['nats-server']);

    expect(await obtainNatsServer(options)).toEqual(program);
    expect(options.tell).toHaveBeenCalledOnce();
  });

  it("passes on apt's reason when there is no package to be had", async () => {
    onlyOnPath(folderWith('apt-get', 'echo "E: no such package" >&2; exit 100'));
    const cache = scratchFolder();
    await expect(obtainNatsServer({ folders: [], cache, tell() {} })).rejects.toThrow(
      /E: no such package\nDownload it from/,
    );
    expect(readdirSync(cache)).toEqual([]);
  });
});
