import { randomUUID } from 'node:crypto';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_TOOL_CHARACTERS } from '@bloom/contracts';
import { makeRepo, scratchFolder } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { makeWorker } from '../fixtures/worker.ts';

const SHOP = {
  'README.md': '# Shop\n',
  'src/tax.js': 'export const RATE = 0.055;\nexport const taxOf = (net) => net * RATE;\n',
  'src/cart.js': "import { taxOf } from './tax.js';\n",
  'app/(shop)/[id]/page.tsx': 'export default Page;\n',
};

async function reading(files = SHOP, prepare = () => {}) {
  const worker = makeWorker();
  const owner = makeRepo(files);
  prepare(owner, worker);
  const repo = await worker.open({ name: 'shop', path: owner.path });
  const handlers = worker.ask;
  const { commit } = await handlers.PinCode({ repo, branch: 'main' });
  const pin = { repo, commit, project: 'shop01', reader: randomUUID() };
  const call = (tool, input) => handlers.ReadCode({ ...pin, tool, input });
  const text = async (tool, input) => (await call(tool, input)).text;
  const ask = (request, input) => handlers[request]({ ...pin, ...input });
  return { owner, call, text, ask };
}

describe('read_file', () => {
  it('numbers the lines, from any one to any other', async () => {
    const { text } = await reading();
    expect(await text('read_file', { path: './src/tax.js', from: 2, to: 99 })).toBe(
      'src/tax.js, lines 2 to 2 of 2\n2\texport const taxOf = (net) => net * RATE;',
    );
  });

  it('reads a file as an editor on Windows saves it like any other', async () => {
    const { text } = await reading({ 'a.txt': 'one\n\ntwo\n', 'b.txt': '\uFEFFone\r\n\r\ntwo' });
    const [a, b] = await Promise.all(
      ['a', 'b'].map((n) => text('read_file', { path: `${n}.txt` })),
    );
    expect(b).toBe(a.replace('a.txt', 'b.txt'));
  });

  it('gives a long file in parts that join up, and cuts a long line', async () => {
    const lines = Array.from({ length: 900 }, (_, at) => `line ${at + 1}`.padEnd(60, '.'));
    const { text } = await reading({ 'long.txt': lines.join('\n'), 'min.js': 'x'.repeat(90_000) });
    const read = [];
    for (let from = 1; from;) {
      const part = await text('read_file', { path: 'long.txt', from });
      expect(part.length).toBeLessThan(MAX_TOOL_CHARACTERS);
      read.push(...[...part.matchAll(/^\d+\t(.*)/gm)].map(([, line]) => line));
      from = Number(/Go on with from: (\d+)/.exec(part)?.[1]);
    }
    expect(read).toEqual(lines);
    expect(await text('read_file', { path: 'min.js' })).toMatch(/x \[89000 more characters\]$/);
  });

  it('gives an image as one, and no other binary file', async () => {
    const base64 =
      'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
    const { call } = await reading({ 'a.bin': 'a\0b' }, (owner) => {
      writeFileSync(join(owner.path, 'cart.png'), Buffer.from(base64, 'base64'));
      owner.git('add', '.');
      owner.git('commit', '-m', 'Add a mock-up');
    });
    const { image } = await call('read_file', { path: 'cart.png' });
    expect(image).toEqual({ mediaType: 'image/png', base64 });
    expect(await call('read_file', { path: 'a.bin' })).toEqual({
      text: 'a.bin is not UTF-8 text, and cannot be shown.',
    });
  });

  it.each([
    [{ path: 'lib/tax.js' }, 'This commit has no lib/tax.js. These have that name: src/tax.js.'],
    [{ path: 'src' }, 'src is a folder. Use list_files.'],
    [{ path: 'src/tax.js', from: 3 }, 'src/tax.js has only 2 lines.'],
  ])('says what is wrong with %o', async (input, text) => {
    expect(await (await reading()).call('read_file', input)).toEqual({ text, isError: true });
  });
});

describe('list_files', () => {
  it.each([
    [{ path: 'src/' }, ['src/cart.js', 'src/tax.js']],
    [{ glob: '*.{md,tsx}' }, ['README.md', 'app/(shop)/[id]/page.tsx']],
    [{ glob: 'app/(shop)/**' }, ['app/(shop)/[id]/page.tsx']],
    [{ path: 'app', glob: '*/*/page.tsx' }, ['app/(shop)/[id]/page.tsx']],
    [{ path: 'src/tax.js' }, ['src/tax.js']],
  ])('lists %o', async (input, paths) => {
    const { text } = await reading();
    expect((await text('list_files', input)).split('\n').slice(1)).toEqual(paths);
  });

  it('counts folders where the files are too many', async () => {
    const many = Object.fromEntries(Array.from({ length: 500 }, (_, at) => [`data/${at}`, '']));
    const { text } = await reading({ ...many, 'a.js': '' });
    expect(await text('list_files', {})).toBe('501 in all\na.js\ndata/ (500 files)');
  });
});

describe('search', () => {
  it('finds lines by file, and minds case only where the pattern has a capital', async () => {
    const { text } = await reading();
    expect(await text('search', { pattern: '\\btaxof\\b' })).toBe(
      "src/cart.js\n  1: import { taxOf } from './tax.js';\nsrc/tax.js\n  2: export const taxOf = (net) => net * RATE;",
    );
    expect(await text('search', { pattern: 'Rate' })).toBe('No match.');
    expect(await text('search', { pattern: '\\d{3}', path: 'src' })).toContain('0.055');
    expect(await text('search', { pattern: 'Page', path: 'app/(shop)/[id]' })).toContain(
      'page.tsx',
    );
  });

  it('lets no file with many matches hide one with a few, and says what is left out', async () => {
    const rest = Object.fromEntries(Array.from({ length: 90 }, (_, at) => [`z/${at}`, 'tax\n']));
    const { text } = await reading({ 'a.lock': 'tax\n'.repeat(5000), 'b.js': 'tax()\n', ...rest });
    const found = await text('search', { pattern: 'tax' });
    expect(found).toContain('[more: search this file alone]\nb.js\n  1: tax()');
    expect(found).toMatch(/\[12 more files match, from z\/\d+ on/);
  });

  it('explains a bad pattern, and takes none for an option', async () => {
    const { call, text } = await reading();
    expect(await call('search', { pattern: 'taxOf(' })).toMatchObject({ isError: true });
    expect(await text('search', { pattern: '--no-index' })).toBe('No match.');
  });
});

it('gives the commits of a file, past a rename, or of one line', async () => {
  const { text } = await reading(SHOP, (owner) => {
    owner.commit(
      { 'src/tax.js': SHOP['src/tax.js'].replace('0.055', '0.07') },
      'Raise it\n\nBy law.',
    );
    owner.git('mv', 'src/tax.js', 'src/vat.js');
    owner.git('commit', '-m', 'Rename it');
  });
  const messages = async (input) => (await text('history', input)).match(/(?<=^ {2}).*/gm);
  const path = 'src/vat.js';
  expect(await messages({ path })).toEqual([
    'Rename it',
    'Raise it',
    'By law.',
    'Start the project',
  ]);
  expect(await messages({ path, line: 2 })).toEqual(['Start the project']);
  expect(await text('history', { path, line: 1 })).not.toContain('0.055');
});

describe('no tool', () => {
  it('reads outside its commit', async () => {
    const outside = join(scratchFolder(), 'diary');
    writeFileSync(outside, 'MARK outside');
    const { owner, text } = await reading({ ...SHOP, '.gitignore': '.env\n' }, (owner) => {
      owner.commit({ 'old.txt': 'MARK earlier' });
      symlinkSync(outside, join(owner.path, 'link'));
      symlinkSync(join(outside, '..'), join(owner.path, 'folder'));
      owner.git('add', '.');
      owner.commit({ 'old.txt': null });
    });
    owner.commit({ 'later.txt': 'MARK later' }, 'MARK in a later commit');
    owner.write({ '.env': 'A=MARK ignored', 'new.txt': 'MARK new', 'README.md': 'MARK edited' });

    const paths = [outside, '../diary', 'src/../../diary', 'link', 'folder/diary', '.git/config'];
    paths.push('.env', 'new.txt', 'later.txt', 'old.txt', 'README.md', 'HEAD:later.txt', '');
    paths.push(':(top)later.txt', '--all', '*');
    const results = [];
    for (const path of paths) {
      results.push(await text('read_file', { path }), await text('list_files', { path }));
      results.push(await text('search', { pattern: 'mark|repositoryformat', path }));
      results.push(await text('history', { path }), await text('history', { path, line: 1 }));
    }
    expect(results.filter((result) => /MARK|repositoryformat/.test(result))).toEqual([]);
    expect(await text('read_file', { path: 'README.md' })).toContain('# Shop');
    expect(await text('read_file', { path: 'link' })).toBe(`link is a link to ${outside}.`);
  });

  const KEY = [
    'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7',
    'VJTUt9Us8cKjMzEfYyjiWA4R4',
    'Zz==',
  ];
  const pem = (word) => `-----${word} PRIVATE KEY-----`;
  const withSecrets = () =>
    reading({ '.gitignore': '.env*\n' }, (owner, worker) => {
      worker.stored.STRIPE = 'stored-value-1234';
      owner.write({
        '.env': 'API_TOKEN=env-value-5678\nDB_PASSWORD=password\nDB_NAME=orders\n',
        '.env.production': 'HOOK=withheld-value-9012\n',
      });
      const lines = [pem('BEGIN'), ...KEY, pem('END'), 'a = "stored-value-1234"'];
      lines.push('b = "env-value-5678"', 'c = "withheld-value-9012"', 'd = "pg://app:hunter2@db"');
      lines.push(`// ${pem('BEGIN')}`, 'checkPassword(orders, password);');
      owner.commit({ 'config.js': lines.join('\n') }, 'Use env-value-5678');
    });

  it('returns a known secret, from whichever line it starts', async () => {
    const { text, ask } = await withSecrets();
    const results = await Promise.all([
      text('read_file', { path: 'config.js' }),
      text('read_file', { path: 'config.js', from: 3, to: 4 }),
      text('search', { pattern: '.' }),
      text('history', { path: 'config.js' }),
      ask('MapCode', { as: 'map' }).then((map) => map.text),
    ]);
    for (const secret of [...KEY, '-value-', 'hunter2'])
      expect(results.join('\n')).not.toContain(secret);
    // The code around them is whole, and on its own lines.
    expect(results[0]).toContain('6\ta = "[redacted]"');
    expect(results[0]).toContain('11\tcheckPassword(orders, password);');
  });

  it('gives one away by whether a search matches', async () => {
    const { text } = await withSecrets();
    for (const pattern of ['"env-v', '"env-x', '^VJTU'])
      expect(await text('search', { pattern })).toBe('No match.');
  });
});

it("knows a text that holds a secret of the checkout's env files", async () => {
  const { ask } = await reading({ '.gitignore': '.env\n' }, (owner) =>
    owner.write({ '.env': 'API_TOKEN=tok_live_9f8e7d6c5b4a\nAPP_URL=https://shop.example.com\n' }),
  );
  const holds = async (text) => (await ask('HoldsSecret', { text })).holds;
  expect(await holds('Use tok_live_9f8e7d6c5b4a for staging')).toBe(true);
  expect(await holds('It is at https://shop.example.com')).toBe(false);
});

it('maps a repo without quoting it', async () => {
  const { ask } = await reading();
  const { text } = await ask('MapCode', { as: 'map' });
  expect(text).toMatch(/src\/tax\.js[^]*Start the project[^]*how it works\n\nREADME\.md$/);
  expect(text).not.toContain('# Shop');
});

it('has nothing to read in a repo with no commit', async () => {
  const { text, ask } = await reading({});
  expect(await text('list_files', {})).toBe('The repo has no files yet.');
  expect(await ask('FindMissing', { paths: ['a'] })).toEqual({ missing: ['a'] });
});

it('knows which paths are neither a file nor a folder', async () => {
  const { ask } = await reading();
  const paths = ['src', 'src/', './src/tax.js', 'src/tax', '../src', 'SRC/tax.js'];
  expect(await ask('FindMissing', { paths })).toEqual({ missing: paths.slice(3) });
});

it('quotes the conventions for the changed folders, and knows generated files by the base', async () => {
  const { ask } = await reading({
    'CLAUDE.md': 'TOP, and see @docs/money.md.\n',
    'docs/money.md': 'IMPORTED',
    'api/AGENTS.md': 'NESTED',
    'web/AGENTS.md': 'ELSEWHERE',
    '.claude/rules/names.md': 'RULE',
    'CONTRIBUTING.md': 'GUIDE',
    '.gitattributes': 'dist/** linguist-generated\n',
    'api/a.pb.go': '// Code generated by protoc. DO NOT EDIT.\n',
    'api/gen.go': `${'\n'.repeat(9)}// Code generated by gen. DO NOT EDIT.\n`,
  });
  const paths = ['api/v1/new.go', 'api/a.pb.go', 'api/gen.go', 'dist/app.js'];
  const { text, generated } = await ask('ReadConventions', { paths });
  expect(text.match(/^[A-Z]{3,}/gm)).toEqual(['TOP', 'NESTED', 'IMPORTED', 'RULE', 'GUIDE']);
  expect(generated).toEqual(['api/a.pb.go', 'dist/app.js']);
});

it('gives a person the lines of a text file with secrets hidden, and nothing of any other', async () => {
  const secret = 'kq83Zp1xVb72LmNw04RtYc65';
  const files = { 'a.js': `one\r\nkey = '${secret}'\r\n`, 'logo.png': 'PNG\0' };
  const { ask } = await reading(files, (_, { stored }) => (stored.SHOP_API_KEY = secret));
  const linesOf = async (path) => (await ask('ReadLines', { path })).lines;
  expect(await linesOf('a.js')).toEqual(['one', expect.stringMatching(/^key = '.*redacted.*'$/i)]);
  expect(await Promise.all(['logo.png', 'gone.js', '../a.js'].map(linesOf))).toEqual([
    null,
    null,
    null,
  ]);
});
