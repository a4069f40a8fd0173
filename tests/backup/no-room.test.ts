import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bloomHome, describeWith, onSmallDisk, scratchFolder, startNats } from '@bloom/testing';
import { execa } from 'execa';
import { expect, it } from 'vitest';

const RECORDED = fileURLToPath(new URL('fixtures/0.1.0/backup.gz', import.meta.url));

describeWith('bwrap', 'a disk with no room', (bubblewrap) => {
  /** Runs a script, in which "$@" is `bloom`, with 8 KiB for all of `folder`. */
  function onFullDisk(bloom, folder, script) {
    const command = ['sh', '-c', script, 'sh', process.execPath, bloom.program];
    return execa(bubblewrap, [...onSmallDisk(folder, 1 / 128), ...command], {
      cwd: folder,
      env: bloom.env,
      extendEnv: false,
      input: readFileSync(RECORDED),
      reject: false,
    });
  }

  it('is named by a backup, which leaves no part of a file', async () => {
    const [bloom, folder] = [bloomHome(), scratchFolder()];
    await bloom.ok(['restore', RECORDED, '--only', 'files', '--elsewhere']);
    const script = '"$@" backup bloom.gz --only files; echo $?; ls -A';
    expect(await onFullDisk(bloom, folder, script)).toMatchObject({
      stdout: '1',
      stderr: expect.stringMatching(/^error: No backup was made. The disk of \S+ is full/),
    });
  });

  it('is named by a backup to stdout', async () => {
    const [bloom, folder] = [bloomHome(), scratchFolder()];
    await bloom.ok(['restore', RECORDED, '--only', 'files', '--elsewhere']);
    expect(await onFullDisk(bloom, folder, '"$@" backup - --only files >bloom.gz')).toMatchObject({
      exitCode: 1,
      stderr: 'error: The disk of stdout is full. Free some space there.',
    });
  });

  it.each([
    ['a file', `'${RECORDED}'`],
    ['stdin', '-'],
  ])('is named by a restore from %s', async (_, name) => {
    const bloom = bloomHome();
    const script = `"$@" restore ${name} --only files --elsewhere`;
    expect(await onFullDisk(bloom, bloom.home, script)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(`The disk of ${bloom.home} is full`),
    });
  });
});

it('says that a NATS is too small for a backup, and restores once it is larger', async () => {
  const config = join(scratchFolder(), 'nats.conf');
  const limitTo = (size) => writeFileSync(config, `jetstream { max_file_store: ${size} }\n`);
  limitTo('50KB');
  const nats = await startNats({ args: ['-c', config] });
  const bloom = bloomHome({ env: { BLOOM_NATS_URL: nats.url } });
  const restore = ['restore', RECORDED, '--only', 'log'];
  expect(await bloom.run(restore)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/store is full.*max_file_store[^]*run it again/),
  });

  await nats.kill('SIGTERM');
  limitTo('50MB');
  await nats.start();
  const { position } = await bloom.json(['restore', '--check', RECORDED]);
  expect(await bloom.json(restore)).toMatchObject({ restored: true, position });
  const { state } = await (await nats.connect()).manager.streams.info('LOG');
  expect(state.last_seq).toBe(position);
});
