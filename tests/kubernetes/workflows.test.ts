import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describeWith } from '@bloom/testing';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { parse } from 'yaml';

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const folder = join(checkout, '.github/workflows');
const files = readdirSync(folder).map((name) => join(folder, name));
const read = (file) => parse(readFileSync(file, 'utf8'));

describeWith('actionlint', 'the workflows', (actionlint) => {
  it('pass actionlint', async () => {
    const { exitCode, stdout } = await execa(actionlint, files, { cwd: checkout, reject: false });
    expect({ exitCode, stdout }).toEqual({ exitCode: 0, stdout: '' });
  });
});

it('lets only the jobs that publish write anything', () => {
  const writes = files.map(read).flatMap(({ name, permissions, jobs }) => {
    expect(permissions, name).toBeTypeOf('object');
    return Object.entries(jobs).flatMap(([job, own]) =>
      Object.entries(own.permissions ?? permissions)
        .filter(([, level]) => level !== 'read')
        .map(([scope]) => `${name} ${job} ${scope}`),
    );
  });
  expect(writes).toEqual([
    'Release images packages',
    'Release publish contents',
    'Release publish packages',
  ]);
});

it('releases only a tag that names the version, and only to a registry that is given', async () => {
  const { version } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
  const { steps } = read(join(folder, 'release.yml')).jobs.package;
  const { run } = steps.find(({ name }) => name === 'Check the tag and the registry');
  const check = (TAG, REGISTRY) =>
    execa('bash', ['-e', '-c', run], { cwd: checkout, env: { TAG, REGISTRY } });
  await check(`v${version}`, 'example.com/team');
  await expect(check('v0.0.0', 'example.com/team')).rejects.toThrow(`says ${version}`);
  await expect(check(`v${version}`, '')).rejects.toMatchObject({
    stdout: expect.stringContaining('IMAGE_REGISTRY'),
  });
});
