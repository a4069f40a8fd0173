// A copy of an installer's result, beside a fresh run of the real program.
import { execFile } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describeWith, makeRepo, repoAt, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { realPython } from '../../../../libs/sandbox/src/fixtures/owner.ts';
import { startRegistry } from '../../../../libs/sandbox/src/fixtures/registry.ts';
import { startRunner } from '../fixtures/runner.ts';

const json = JSON.stringify;
const SLOW = 120_000;

/** Each file by its path, with the workspace's own name taken out. */
function treeOf(workspace, without: RegExp) {
  const { id } = workspace.site.workspace;
  const paths = readdirSync(workspace.path, { recursive: true, encoding: 'utf8' });
  const contentOf = (file) => {
    const entry = lstatSync(file);
    if (entry.isDirectory()) return 'folder';
    return entry.isSymbolicLink()
      ? readlinkSync(file)
      : `${entry.mode} ${readFileSync(file, 'latin1')}`;
  };
  return Object.fromEntries(
    paths
      .filter((path) => !/^\.git(\/|$)/.test(path) && !without.test(path))
      .map((path) => [
        path,
        contentOf(join(workspace.path, path)).replaceAll(id, '<id>').replace(TIMES, ''),
      ]),
  );
}
const TIMES = /^.*(prunedAt|lastValidatedTimestamp).*$/gm;

/** Makes the result, changes the source, and then sets one workspace up by a copy and one in full. */
async function copyAndFresh(runner, setup, changes) {
  expect(await (await runner.cut('first')).setup(setup)).toMatchObject({ passed: true });
  runner.checkout.commit(changes);
  const [copy, fresh] = [await runner.cut('by-a-copy'), await runner.cut('in-full-1')];
  // Bloom does not look inside a subshell.
  const results = await Promise.all([copy.setup(setup), fresh.setup(`(${setup})`)]);
  expect(results).toMatchObject([{ passed: true }, { passed: true }]);
  const transcript = await runner.transcript();
  expect(transcript.match(/^(Running setup on|Copied what setup made)/gm), transcript).toEqual([
    'Running setup on',
    'Copied what setup made',
    'Copied what setup made',
  ]);
  return { copy, fresh };
}

/** A monorepo whose own scripts build from its source, and install a hook as husky does. */
async function monorepo(lock: string, files = {}) {
  const { url } = await startRegistry({ open: true });
  const checkout = makeRepo({
    '.gitignore': 'node_modules\ndist\n',
    'package.json': json({
      ...{ name: 'shop', private: true, workspaces: ['packages/*'] },
      dependencies: { '@shop/ui': '1.0.0', tool: lock.startsWith('pnpm') ? 'workspace:*' : '*' },
      scripts: {
        postinstall: 'mkdir -p node_modules/.made && cat src/* >> node_modules/.made/all',
        prepare: 'git config core.hooksPath .husky && mkdir -p dist && cp src/* dist/',
      },
    }),
    'packages/tool/package.json': json({
      ...{ name: 'tool', version: '1.0.0', bin: 'dist/tool.js' },
      scripts: { prepare: 'mkdir -p dist && cp tool.js dist/' },
    }),
    'packages/tool/tool.js': '#!/usr/bin/env node\nconsole.log("old")\n',
    'src/old.js': 'old\n',
    ...files,
  });
  const env = {
    npm_config_registry: `${url}/npm/`,
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  };
  const shell = { ...env, PATH: process.env.PATH, HOME: scratchFolder() };
  await promisify(execFile)('sh', ['-ec', `${lock} --ignore-scripts`], {
    cwd: checkout.path,
    env: shell,
  });
  checkout.git('add', '--all');
  checkout.git('commit', '--message', 'Lock');
  return startRunner({ checkout, env });
}

const NEW_SOURCE = {
  ...{ 'src/old.js': null, 'src/new.js': 'new\n' },
  'packages/tool/tool.js': '#!/usr/bin/env node\nconsole.log("new")\n',
};

function expectSameInstall({ copy, fresh }) {
  const tree = treeOf(copy, /^$/);
  expect(tree).toEqual(treeOf(fresh, /^$/));
  expect(tree['node_modules/@shop/ui/index.js']).toContain("the company's package");
  expect(copy.read('node_modules/.made/all')).toBe('new\n');
  expect(copy.read('packages/tool/dist/tool.js')).toContain('new');
  expect(copy.git('config', 'core.hooksPath')).toBe('.husky');
  expect(lstatSync(join(copy.path, 'node_modules/@shop/ui/index.js')).nlink).toBe(1);
}

it('gives what `npm ci` would', { timeout: SLOW }, async () => {
  const runner = await monorepo('npm install --package-lock-only');
  expectSameInstall(await copyAndFresh(runner, 'npm ci', NEW_SOURCE));
});

/** A repo with a dependency whose install script lists one of the repo's folders. */
async function withGenerator(lock: string) {
  const source = repoAt(scratchFolder());
  const postinstall = 'ls "$INIT_CWD/schemas" > listed';
  source.write({
    'package/package.json': json({ name: 'codegen', version: '1.0.0', scripts: { postinstall } }),
  });
  const checkout = makeRepo({
    '.gitignore': 'node_modules\n',
    'package.json': json({
      dependencies: { codegen: 'file:codegen.tgz' },
    }),
    'schemas/a': '',
  });
  const env = { npm_config_audit: 'false', npm_config_update_notifier: 'false' };
  await promisify(execFile)(
    'sh',
    ['-ec', `tar czf codegen.tgz -C "$0" package; ${lock}`, source.path],
    {
      cwd: checkout.path,
      env: { ...env, PATH: process.env.PATH, HOME: scratchFolder() },
    },
  );
  checkout.git('add', '--all');
  checkout.git('commit', '--message', 'Lock');
  return startRunner({ checkout, env });
}

async function expectGeneratedAnew(runner, setup) {
  await (await runner.cut('first')).setup(setup);
  runner.checkout.commit({ 'schemas/b': '' });
  const next = await runner.cut('next');
  expect(await next.setup(setup)).toMatchObject({ passed: true });
  expect(await runner.transcript()).toContain('the install script of codegen');
  return next;
}

it(
  "keeps no result of a dependency's script that may read the repo",
  { timeout: SLOW },
  async () => {
    const runner = await withGenerator('npm install --package-lock-only --ignore-scripts');
    const next = await expectGeneratedAnew(runner, 'npm ci');
    expect(next.read('node_modules/codegen/listed')).toBe('a\nb\n');

    runner.repo.setupInputs = ['schemas'];
    const declared = await runner.cut('declared');
    await declared.setup('npm ci');
    expect(await runner.transcript()).toContain('Copied what setup made');
    expect(declared.read('node_modules/codegen/listed')).toBe('a\nb\n');
  },
);

describeWith('pnpm', 'pnpm', () => {
  it('finds such a script in its store', { timeout: SLOW }, async () => {
    const runner = await withGenerator('pnpm install --lockfile-only --ignore-scripts');
    await expectGeneratedAnew(runner, 'pnpm install --frozen-lockfile');
  });

  it('gives what `pnpm install` would', { timeout: SLOW }, async () => {
    const files = { 'pnpm-workspace.yaml': 'packages: [packages/*]\n' };
    const runner = await monorepo('pnpm install --lockfile-only', files);
    expectSameInstall(await copyAndFresh(runner, 'pnpm install --frozen-lockfile', NEW_SOURCE));
  });
});

/** Builds a wheel of the `.py` files in `src`, with no tool from a registry. */
const BACKEND = `
import glob, os, zipfile
def build_wheel(folder, config_settings=None, metadata_directory=None):
    with zipfile.ZipFile(folder + '/shop-1-py3-none-any.whl', 'w') as wheel:
        for file in glob.glob('src/*.py'): wheel.write(file, os.path.basename(file))
        wheel.writestr('shop-1.dist-info/METADATA', 'Metadata-Version: 2.1\\nName: shop\\nVersion: 1\\n')
        wheel.writestr('shop-1.dist-info/WHEEL', 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n')
        wheel.writestr('shop-1.dist-info/RECORD', '')
    return 'shop-1-py3-none-any.whl'
`;

const CHECK_SUMS = `
import base64, hashlib, importlib.metadata as m, new, shop_ui, sys
for file in m.files('pip'):
    if file.match('bin/*'):
        digest = base64.urlsafe_b64encode(hashlib.sha256(file.read_binary()).digest())
        assert digest.decode().rstrip('=') == file.hash.value, file
        print(file.name)
print(sys.prefix)
`;

describeWith('python3', 'pip', (python) => {
  it('gives the venv that pip would, at its own path', { timeout: SLOW }, async () => {
    const { url } = await startRegistry({ open: true });
    const runner = await startRunner({
      files: {
        '.gitignore': '.venv\n__pycache__\n',
        'requirements.txt': 'shop-ui\n',
        'pyproject.toml':
          '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
        ...{ 'backend.py': BACKEND, 'sums.py': CHECK_SUMS, 'src/old.py': '' },
      },
      env: {
        ...{ PIP_INDEX_URL: `${url}/simple/`, PIP_DISABLE_PIP_VERSION_CHECK: '1' },
        PATH: `${dirname(realPython(python))}:${process.env.PATH}`,
      },
    });
    const setup = 'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt .';
    const { copy, fresh } = await copyAndFresh(runner, setup, {
      'src/old.py': null,
      'src/new.py': '',
    });
    // These hold times, or the sums of files that hold the path.
    const varying = /\.pyc$|\/RECORD$/;
    expect(treeOf(copy, varying)).toEqual(treeOf(fresh, varying));
    const { summary } = await copy.turn('. .venv/bin/activate; python sums.py');
    expect(summary.split('\n')).toEqual(
      expect.arrayContaining(["the company's package", 'pip3', join(copy.path, '.venv')]),
    );
  });
});
