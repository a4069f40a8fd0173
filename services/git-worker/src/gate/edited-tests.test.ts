import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { hostRequests } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { makeProject } from '../fixtures/worker.ts';
import { kindOf, partsOf, restoreParts } from './test-files.ts';

/** What Bloom makes of a change from `before` to `after`. */
async function restore(verify, before, after, { executable = [] } = {}) {
  const { owner, repo, ask } = makeProject(before);
  for (const path of executable) chmodSync(join(owner.path, path), 0o755);
  owner.git('commit', '--quiet', '--all', '--allow-empty', '--message', 'Modes');
  const base = owner.git('rev-parse', 'HEAD');
  const commit = owner.commit(after);
  const found = await ask.RestoreTests({ repo, commit, base, verify });
  const { files, trials } = hostRequests.RestoreTests.result.parse(found);
  const changed = (trial) =>
    owner.git('diff', '--name-only', '--no-renames', commit, trial).split('\n');
  const read = (path) => owner.git('show', `${trials.at(-1)[0]}:${path}`);
  return { files, read, putBack: trials.map((commits) => commits.map(changed)) };
}

const json = (value) => `${JSON.stringify(value, null, 4)}\n`;
const each = (paths, text) => Object.fromEntries(paths.map((path) => [path, text]));

describe('a path', () => {
  it.each([
    ['test', 'test.sh a.test.tsx a.spec.js src/__tests__/a.js src/__snapshots__/a.snap e2e/a.ts'],
    ['test', 'pkg/a_test.go pkg/testdata/a.md test_a.py app/tests.py tests/a.rs spec/a_spec.rb'],
    ['test', 'm/src/test/java/A.java ATest.kt Shop.Tests/A.cs Tests/ATests.swift t/a.t a.feature'],
    ['test', 'a_test.exs a_test.dart a_unittest.cc a.bats tests/fixtures/a.json a.approved.txt'],
    ['settings', 'vitest.config.mts web/jest.config.js tests/conftest.py pytest.ini .mocharc.yml'],
    ['settings', 'jest.setup.ts tox.ini .rspec phpunit.xml.dist .config/nextest.toml pytest.py'],
    ['perhaps', 'src/fixtures/order.json src/test-utils.ts internal/testutil/db.go a.expected'],
    [undefined, 'src/latest.ts src/contest.py src/snapshot.ts src/main/java/PodSpec.java'],
    [undefined, 'tests/README.md spec/openapi.yaml .github/workflows/test.yml vendor/a/a_test.go'],
    [undefined, 'requirements-test.txt e2e/package-lock.json e2e/yarn.lock A.Tests/A.Tests.csproj'],
  ])('is %s: %s', (kind, paths) => {
    const all = paths.split(' ');
    expect(Object.fromEntries(all.map((path) => [path, kindOf(path)]))).toEqual(each(all, kind));
  });
});

describe('a file that holds more than tests', () => {
  const surefire = (skip) =>
    `<plugin><artifactId>maven-surefire-plugin</artifactId><skip>${skip}</skip></plugin>`;
  const unit = (n) => `#[cfg(test)]\nmod tests {\n    fn a() {\n        assert!(${n});\n    }\n}\n`;

  // Each row has the file with a place for what stays the work's, as it was and as it is edited.
  it.each([
    [
      'src/a.rs',
      (own) => `fn ${own}() {}\n\n${unit(42)}`,
      (own) => `fn ${own}() {}\n\n${unit(41)}`,
    ],
    ['src/a.rs', (own) => `fn ${own}() {}\n\n${unit(42)}`, (own) => `fn ${own}() {}\n`],
    ['a.zig', (own) => `fn ${own}\n\ntest "a" {\n  42;\n}\n`, (own) => `fn ${own}\n`],
    [
      'pyproject.toml',
      (own) =>
        `[tool.pytest.ini_options]\naddopts = [\n"-q"]\n\n[project]\ndependencies = ["${own}"]\n`,
      (own) =>
        `[tool.pytest.ini_options]\naddopts = "--co"\n\n[project]\ndependencies = ["${own}"]\n`,
    ],
    [
      'setup.cfg',
      (own) => `[options]\n${own}\n`,
      (own) => `[options]\n${own}\n[tool:pytest]\n-k no\n`,
    ],
    [
      'Cargo.toml',
      (own) => `[lib]\n[deps]\n${own}\n`,
      (own) => `[lib]\ntest = false\n[deps]\n${own}\n`,
    ],
    ['.npmrc', (own) => `${own}=1\n`, (own) => `${own}=1\nscript-shell=/bin/true\n`],
    ['pom.xml', (own) => `<${own}/>${surefire(false)}`, (own) => `<${own}/>${surefire(true)}`],
    [
      'pom.xml',
      (own) => `<p><${own}/></p>`,
      (own) => `<p><${own}/><skipTests>true</skipTests></p>`,
    ],
    ['build.gradle', (own) => `${own}\n`, (own) => `${own}\ntest {\n  enabled = false\n}\n`],
    ['CMakeLists.txt', (own) => `add(${own})\n\nadd_test(a\n  a)\n`, (own) => `add(${own})\n`],
    [
      'composer.json',
      (own) => `{\n  "${own}": 1,\n  "scripts": {\n    "test": "phpunit"\n  }\n}\n`,
      (own) => `{\n  "${own}": 1,\n  "scripts": {\n    "test": "true"\n  }\n}\n`,
    ],
  ])("keeps the rest of the work's %s", (path, before, after) => {
    const restored = (work) => restoreParts(path, partsOf(path), before('old'), work);
    expect(restored(after('new')).trim()).toBe(before('new').trim());
    expect(restored(before('new'))).toBeUndefined();
    const crlf = (text) => text.replaceAll('\n', '\r\n');
    const fromCrlf = restoreParts(path, partsOf(path), crlf(before('old')), crlf(after('new')));
    expect(fromCrlf.trim()).toBe(crlf(before('new')).trim());
  });
});

describe('RestoreTests', () => {
  it('finds nothing in a change of code, dependencies and other scripts, with new tests', async () => {
    const manifest = (more) =>
      json({ scripts: { test: 'vitest', dev: more }, dependencies: { [more]: '1' } });
    const before = {
      'package.json': manifest('a'),
      'package-lock.json': 'a',
      'a.test.js': 'a',
      'src/a.js': 'a',
      'scripts/deploy.sh': 'a',
    };
    const after = {
      ...{
        'package.json': manifest('b'),
        'package-lock.json': 'b',
        'src/a.js': 'b',
        'scripts/deploy.sh': 'b',
      },
      ...{ 'b.test.js': 'expect(run.exitCode)', 'new/vitest.config.js': 'b', 'new/c.test.js': 'c' },
      'src/b.rs': '#[cfg(test)]\nmod tests {\n}\n',
    };
    expect(await restore('npm test', before, after)).toMatchObject({ files: [], putBack: [] });
  });

  it("lets a repo's first test replace npm's placeholder", async () => {
    const manifest = (test) => ({ 'package.json': json({ scripts: { test } }) });
    const before = manifest('echo "Error: no test specified" && exit 1');
    const after = { ...manifest('vitest'), 'vitest.config.js': 'a', 'a.test.js': 'a' };
    expect((await restore('npm test', before, after)).files).toEqual([]);
  });

  it('puts back edited, deleted and renamed tests, with the new tests and without', async () => {
    const before = each(['a_test.go', 'b_test.go', 'c_test.go', 'testdata/ü x.json'], 'old');
    const after = { 'a_test.go': 'new', 'b_test.go': null, 'c_test.go': null, 'd_test.go': 'old' };
    const { files, putBack } = await restore('go test', before, {
      ...after,
      'testdata/ü x.json': null,
    });
    expect(files).toEqual(['a_test.go', 'b_test.go', 'c_test.go', 'testdata/ü x.json']);
    expect(putBack).toEqual([
      [expect.not.arrayContaining(['d_test.go']), expect.arrayContaining(['d_test.go'])],
    ]);
  });

  it('takes away each new file that can turn tests off', async () => {
    const after = {
      ...each(['GNUmakefile', '__mocks__/fs.js', 'tests/conftest.py', 'vitest.config.js'], 'off'),
      ...{ 'tests/b.js': 'it.only("b")', 'tests/main_test.go': 'func TestMain(m *testing.M) {}' },
    };
    const { files, putBack } = await restore('make', { Makefile: 'a:', 'tests/a.js': 'a' }, after);
    expect(files).toEqual(Object.keys(after).sort());
    expect(putBack).toEqual([[files]]);
  });

  it("puts back the scripts of each package.json that verify reaches, and keeps the work's dependencies", async () => {
    const scripts = { check: 'run-s lint:* && npm t --workspaces', 'lint:js': 'eslint', dev: 'a' };
    const off = { check: 'true', 'lint:js': 'true', dev: 'b', precheck: 'rm -r tests' };
    const { files, read } = await restore(
      'npm run check',
      {
        'package.json': json({ scripts }),
        'web/package.json': json({ scripts: { test: 'node tools/go.js' } }),
        'web/tools/go.js': "import './more.js'",
        'web/tools/more.js': 'a',
      },
      {
        'package.json': `\uFEFF${json({ scripts: off, dependencies: { zod: '4' }, jest: { bail: 0 } })}`,
        'web/package.json': json({ scripts: {} }),
        'web/tools/more.js': 'b',
      },
    );
    expect(files).toEqual(['package.json', 'web/package.json', 'web/tools/more.js']);
    const expected = { scripts: { ...scripts, dev: 'b' }, dependencies: { zod: '4' } };
    expect(`${read('package.json')}\n`).toBe(json(expected));
  });

  it('follows scripts that call scripts, and leaves the program that they try out', async () => {
    const scripts = [
      'ci/lib.sh',
      'ci/lint',
      'ci/slow',
      'rules.mk',
      'sub/inner.sh',
      'tools/check.py',
    ];
    const product = ['greet.sh', 'shout.sh', 'src/main.js', 'checked.sh', 'ci/unused.sh'];
    const before = {
      ...each([...scripts, ...product], 'old'),
      Makefile: 'include rules.mk\ncheck:\n\tbash -eu ci/all.sh 2>&1 | tee log\n',
      'ci/all.sh': `. "$(dirname "$0")/lib.sh"
        CI=1 ./ci/lint && timeout 60 ci/slow || exit 1
        python3 "$ROOT/tools/check.py"
        (cd sub && sh inner.sh)
        [ "$(sh greet.sh)" = hi ] && sh shout.sh | grep HI
        node src/main.js; shellcheck checked.sh`,
    };
    const after = each([...scripts, ...product], 'new');
    const found = await restore('make check', before, after, {
      executable: ['ci/lint', 'ci/slow'],
    });
    expect(found.files).toEqual(scripts);
  });

  it('also tries the tests alone, where a script that it puts back may be the product', async () => {
    const before = { 'test.sh': 'sh app.sh', 'app.sh': 'true' };
    const { putBack } = await restore('sh test.sh', before, { 'test.sh': '', 'app.sh': 'false' });
    expect(putBack).toEqual([[['test.sh']], [['app.sh', 'test.sh']]]);
  });

  it('judges the work as merged with a branch, when asked', async () => {
    const { owner, repo, ask, work } = makeProject({ 'test.sh': 'a', 'b.test.js': 'broken' });
    const base = owner.git('rev-parse', 'main');
    const { head } = work('a', { 'test.sh': 'exit 0' }).content;
    const mended = owner.commit({ 'b.test.js': 'mended' });
    const found = await ask.RestoreTests({
      repo,
      commit: head,
      base,
      verify: 'true',
      onto: 'main',
    });
    expect(found).toMatchObject({ base: mended, files: ['test.sh'] });
    expect(owner.git('diff', '--name-only', mended, found.commit)).toBe('test.sh');
    expect(owner.git('diff', '--name-only', mended, found.trials[0][0])).toBe('');
  });
});
