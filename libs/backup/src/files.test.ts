import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { scratchFolder } from '@bloom/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { writeRecords } from './file/write.ts';
import { HomeCopy } from './home/copy.ts';
import { HomeTarget } from './home/target.ts';
import { inspect } from './inspect.ts';
import { isRestoring, restore } from './restore.ts';

const time = '2026-01-01T00:00:00.000Z';
const HEADER = { kind: 'bloom-backup', format: 1, bloom: '0', time, home: '/h', parts: ['files'] };

async function fileOf(records, header = HEADER) {
  const output = new PassThrough();
  return (await Promise.all([buffer(output), writeRecords(output, header, records)]))[0];
}

const inspected = (bytes) => inspect(() => Readable.from([bytes]));
const restoreFiles = async (bytes, home, signal) =>
  restore(await inspected(bytes), { connect: null, home, signal });

function write(home, files) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(home, path)), { recursive: true });
    fs.writeFileSync(join(home, path), content);
  }
  return home;
}

/** Every entry below a folder, by its name's bytes. */
function treeOf(folder) {
  const entries = fs.readdirSync(folder, 'buffer').map((name) => {
    const path = Buffer.concat([Buffer.from(folder), Buffer.from('/'), name]);
    const stats = fs.lstatSync(path);
    const held = stats.isSymbolicLink()
      ? { link: fs.readlinkSync(path) }
      : stats.isDirectory()
        ? treeOf(path)
        : `${(stats.mode & 0o777).toString(8)} ${fs.readFileSync(path, 'base64')}`;
    return [name.toString('latin1'), held];
  });
  return Object.fromEntries(entries);
}

it('brings back files as they were, follows no link, and leaves out what can be rebuilt', async () => {
  const outside = write(scratchFolder(), { private: 'not for the backup' });
  const home = write(scratchFolder(), {
    'secret-key': 'key\n',
    'repos/shop/.git/HEAD': 'ref: refs/heads/main\n',
    'repos/shop/yarn.lock': '\ufeffa\r\n',
    'workspaces/w/large.bin': randomBytes(700_000),
    'workspaces/w/split.txt': `a${'é'.repeat(200_000)}`,
    'workspaces/w/100%41 "naïve"\n\\.txt': '',
    'runner/places/w/turn.json': '{}',
  });
  fs.chmodSync(join(home, 'secret-key'), 0o600);
  fs.chmodSync(join(home, 'workspaces/w/large.bin'), 0o555);
  fs.mkdirSync(join(home, 'workspaces/w/empty'));
  fs.symlinkSync(outside, join(home, 'workspaces/w/out'));
  // macOS allows only UTF-8.
  if (process.platform === 'linux')
    fs.writeFileSync(Buffer.from(`${home}/repos/\xff`, 'latin1'), '');
  const expected = treeOf(home);
  write(home, { 'repos/shop/.git/index.lock': '', 'database/x': '', 'runner/caches/x': '' });

  const bytes = await fileOf(new HomeCopy(home).round());
  expect(gunzipSync(bytes).includes('not for the backup')).toBe(false);
  const copy = scratchFolder();
  await restoreFiles(bytes, copy);
  expect(treeOf(copy)).toEqual(expected);
});

it('holds the last round, however files, folders and links replaced one another', async () => {
  const path = fc.array(fc.constantFrom('a', 'b'), { minLength: 1, maxLength: 3 });
  const change = fc.tuple(path, fc.constantFrom('file', 'folder', 'link', 'gone'));
  const rounds = fc.array(fc.array(change, { maxLength: 4 }), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(rounds, async (rounds) => {
    const [home, copy] = [write(scratchFolder(), { 'repos/kept': '' }), scratchFolder()];
    const copying = new HomeCopy(home);
    const records = [];
    for (const changes of rounds) {
      for (const [names, kind] of changes) {
        let at = join(home, 'repos');
        for (const name of names) {
          if (!fs.lstatSync(at, { throwIfNoEntry: false })?.isDirectory()) {
            fs.rmSync(at, { force: true });
            fs.mkdirSync(at);
          }
          at = join(at, name);
        }
        fs.rmSync(at, { recursive: true, force: true });
        if (kind === 'file') fs.writeFileSync(at, 'x'.repeat(records.length));
        if (kind === 'folder') fs.mkdirSync(at);
        if (kind === 'link') fs.symlinkSync(join(home, 'repos', 'kept'), at);
      }
      records.push(...copying.round());
    }
    expect([...copying.round()]).toEqual([]);
    await restoreFiles(await fileOf(records), copy);
    expect(treeOf(copy)).toEqual(treeOf(home));
  });
  await fc.assert(property, { seed: 11, numRuns: 30 });
});

const folder = (path) => ({ kind: 'folder', path, mode: 0o755 });
const file = (path) => ({ kind: 'file', path, mode: 0o644, modified: 0 });
const link = (path) => ({ kind: 'link', path, target: '..' });
const message = (stream, subject, value = {}) => ({
  ...{ kind: 'message', stream, sequence: 1, time, subject },
  data: { text: JSON.stringify(value) },
});

it.each([
  ['outside the folders', [file('../x')]],
  ['outside the folders', [file('/x')]],
  ['outside the folders', [file('server.json')]],
  ['outside the folders', [folder('repos'), folder('repos/..')]],
  ['outside the folders', [folder('repos'), file('repos/%2e%2e%2fx')]],
  ['outside the folders', [folder('repos'), link('repos/l'), file('repos/l/x')]],
  ['outside the folders', [link('repos')]],
  ['out of order', [folder('repos'), link('repos/l'), file('repos/l')]],
  ['out of order', [folder('repos'), file('repos/x'), { kind: 'gone', path: 'repos' }]],
  ['out of order', [message('DEAD', 'dead.a'), message('DEAD', 'dead.a')]],
  ['line 2 is not a record', [{ ...file('secret-key'), mode: 0o4755 }]],
  ['is no subject of LOG', [message('LOG', 'job.git.any')]],
  ['the stream KV_dreams, which a newer Bloom wrote', [message('KV_dreams', '$KV.dreams.a')]],
  ['commit format 2, which a newer Bloom wrote', [message('LOG', 'log.project.a', { format: 2 })]],
])('refuses records: %s (%#)', async (why, records) => {
  await expect(inspected(await fileOf(records))).rejects.toThrow(why);
});

it('refuses a file that is cut short anywhere, altered, newer, or no backup', async () => {
  const bytes = await fileOf([file('secret-key'), { kind: 'content', data: { text: 'key' } }]);
  for (let length = 0; length < bytes.length; length++) {
    await expect(inspected(bytes.subarray(0, length))).rejects.toThrow('cut short');
  }
  const text = gunzipSync(bytes).toString();
  for (const [changed, why] of [
    [text.replace('"key"', '"kez"'), 'its checksum does not match'],
    [text.replace('"/h"', '"/i"'), 'its checksum does not match'],
    [text.replace(/.*\n$/, ''), 'its last line is missing'],
    [text + text, 'something follows its last line'],
    ['{"kind":"bloom-backup","format":2}\n', 'format 2, which a newer Bloom wrote. Upgrade'],
    ['tasks: []\n', 'not a Bloom backup'],
  ]) {
    await expect(inspected(gzipSync(changed))).rejects.toThrow(why);
  }
  await expect(inspected(Buffer.from(text))).rejects.toThrow('not a Bloom backup');
});

it("replaces nobody's files, and only an interrupted restore's own", async () => {
  const source = write(scratchFolder(), {
    'config.yaml': 'a: 1\n',
    'repos/a': 'a',
    'repos/b': 'b',
  });
  const bytes = await fileOf(new HomeCopy(source).round());
  const used = write(scratchFolder(), { 'repos/mine': 'work' });
  const before = treeOf(used);
  await expect(restoreFiles(bytes, used)).rejects.toThrow(`would replace ${used}/repos.`);
  expect(treeOf(used)).toEqual(before);

  const home = scratchFolder();
  let records = 0;
  const signal = { throwIfAborted: () => expect(++records, 'interrupted').toBeLessThan(5) };
  await expect(restoreFiles(bytes, home, signal)).rejects.toThrow('interrupted');
  expect(await isRestoring(null, home)).toBe(true);
  // The next gets as far as moving another backup's files into place.
  const target = new HomeTarget(home);
  write(target.begin(), { 'repos/other': '', 'skills/other.md': '' });
  target.place(['repos', 'skills'], 'another backup');

  await restoreFiles(bytes, home);
  expect(await isRestoring(null, home)).toBe(false);
  expect(treeOf(home)).toEqual(treeOf(source));
});
