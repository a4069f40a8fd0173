import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describeWith, makeRepo, repoAt, scratchFolder } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { startRunner } from '../fixtures/runner.ts';

const main = { kind: 'base', branch: 'main', base: 'main' };
const grant = (more) => ({ grants: { env: [], read: [], write: [], ...more } });

async function givenRunner(options = {}) {
  const runner = await startRunner({ sandbox: 'required', ...options });
  const causeOf = async (verify, setup = undefined) =>
    (await runner.verify(main, { setup, verify })).cause;
  return { ...runner, causeOf };
}

describeWith('sandbox', 'the cause of a failure', () => {
  it('is a path that the sandbox hides, with the grant that opens it', async () => {
    const { owner, causeOf } = await givenRunner();
    const outside = repoAt(scratchFolder());
    outside.write({ 'my data/rates.csv': '' });
    owner.write({ '.shoprc': '', '.ssh/id': '' });
    const rates = join(outside.path, 'my data/rates.csv');

    expect(await causeOf(`cat '${rates}'`)).toMatchObject({
      kind: 'hidden_path',
      remedy: grant({ read: [rates] }),
    });
    expect((await causeOf('cat ~/.shoprc')).remedy).toEqual(
      grant({ read: [join(owner.path, '.shoprc')] }),
    );
    expect((await causeOf('mkdir /usr/share/shop')).remedy).toEqual(
      grant({ write: ['/usr/share'] }),
    );
    for (const secret of [join(owner.path, '.ssh/id'), owner.path]) {
      const cause = await causeOf(`echo "${secret}: No such file"; false`);
      expect(cause.remedy, secret).toBeUndefined();
    }
    expect(await causeOf(`cat ${outside.path}/never-there`)).toEqual({
      step: 'verify',
      kind: 'unknown',
      text: '',
    });
  });

  it('is a folder beside the checkout, which a grant shows beside the workspace', async () => {
    const folder = repoAt(scratchFolder());
    folder.write({ 'lib/go.mod': '', 'app/main.go': '' });
    const checkout = repoAt(join(folder.path, 'app'));
    checkout.git('init', '--quiet', '--initial-branch=main');
    checkout.commit('Start');
    const { causeOf, verify, repo } = await givenRunner({ checkout });
    // As Go prints it: the complaint comes before the line that names the failure.
    const command = 'cat ../lib/go.mod || { echo "FAIL app [setup failed]"; false; }';
    const { remedy } = await causeOf(command);
    expect(remedy).toEqual(grant({ read: [join(folder.path, 'lib')] }));
    Object.assign(repo, remedy);
    expect((await verify(main, { verify: command })).outcome).toBe('passed');
    expect((await verify(main, { verify: 'touch ../lib/new' })).outcome).toBe('failed');
  });

  it('is a file that was never committed', async () => {
    const { checkout, causeOf } = await givenRunner();
    checkout.write({ 'config/local.json': '{}' });
    expect(await causeOf('cat config/local.json')).toMatchObject({
      kind: 'uncommitted_file',
      text: expect.stringContaining('`config/local.json`'),
    });
  });

  it('is a missing program, with the setup that installs it where there is one', async () => {
    const files = {
      'package.json': '{"scripts":{"test":"shop-tester"}}',
      'package-lock.json': '{}',
    };
    const { causeOf } = await givenRunner({ files });
    const remedy = { setup: 'npm ci' };
    expect(await causeOf('npm test')).toMatchObject({ kind: 'missing_program', remedy });
    expect(await causeOf(`node -e "require('left-pad')"`)).toMatchObject({
      kind: 'missing_program',
      remedy,
    });
    expect(await causeOf('true', 'shop-installer')).toEqual({
      step: 'setup',
      kind: 'missing_program',
      text: expect.stringContaining('There is no program `shop-installer`'),
    });
  });

  it('is a program that no setup has made', async () => {
    const { causeOf } = await givenRunner();
    expect((await causeOf('env/bin/python -V')).text).toContain('no program `env/bin/python`');
  });

  it('is a failing test, whatever the passing ones print', async () => {
    const { causeOf } = await givenRunner();
    const verify = 'nothing-here; echo "ok 1 - copes"; echo "not ok 2 - refunds"; false';
    expect(await causeOf(verify)).toEqual({
      step: 'verify',
      kind: 'failing_tests',
      text: 'Tests fail.',
    });
  });

  it('is a venv that no setup makes, and the offered commands pass', async () => {
    const checkout = makeRepo({
      '.gitignore': '.venv\n',
      // PATH, below, has no uv, so its lockfile is passed over.
      'uv.lock': '',
      'check.py': 'import sys; assert sys.prefix != sys.base_prefix',
    });
    checkout.write({ '.venv/pyvenv.cfg': 'include-system-site-packages = true\n' });
    const PATH = process.env.PATH.split(':')
      .filter((folder) => !existsSync(join(folder, 'uv')))
      .join(':');
    const { causeOf, verify } = await givenRunner({ checkout, env: { PATH } });
    const { remedy } = await causeOf('python3 check.py');
    expect(remedy).toEqual({
      setup: 'python3 -m venv --system-site-packages .venv',
      verify: '. .venv/bin/activate && python3 check.py',
    });
    expect((await verify(main, remedy)).outcome).toBe('passed');
  });

  it('is an active venv that a passing command went without', async () => {
    const checkout = makeRepo({ '.gitignore': '.venv\n', 'pyproject.toml': '', 'shop.py': '' });
    checkout.write({ '.venv/pyvenv.cfg': '', '.venv/bin/activate': '' });
    const env = { PATH: `${checkout.path}/.venv/bin:${process.env.PATH}` };
    const { causeOf } = await givenRunner({ checkout, env });
    expect(await causeOf('python3 -V')).toMatchObject({
      text: expect.stringContaining('without your virtual environment'),
      remedy: { setup: 'python3 -m venv .venv && .venv/bin/pip install -e .' },
    });
    expect(await causeOf('python3 -V', 'true')).toBeUndefined();
    expect(await causeOf('mkdir .venv')).toBeUndefined();
  });

  it('is a package manager that is offline', async () => {
    const pyproject = '[build-system]\nrequires = ["shop-builder"]\nbuild-backend = "none"\n';
    const registry = createServer(({ socket }) => socket.destroy());
    await once(registry.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void registry.close());
    const { causeOf } = await givenRunner({
      files: { 'pyproject.toml': pyproject, 'a.py': '' },
      grants: { network: [`localhost:${registry.address().port}`] },
    });
    expect((await causeOf('true', 'npm install --offline left-pad')).text).toContain(
      'Bloom has a cache of its own',
    );

    const index = `PIP_RETRIES=1 PIP_INDEX_URL=http://127.0.0.1:${registry.address().port}/`;
    const setup = (flag) => `python3 -m venv env && ${index} env/bin/pip install ${flag}-e .`;
    expect((await causeOf('true', setup(''))).remedy).toEqual({
      setup: setup('--no-build-isolation '),
    });
  });

  it('is a registry that refuses, with the variable that the repo reads; or one that is away', async () => {
    const registry = createServer((_, response) => response.writeHead(401).end('{}'));
    await once(registry.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void registry.close());
    const at = `127.0.0.1:${registry.address().port}`;
    const npmrc = `registry=http://${at}/\n//${at}/:_authToken=\${SHOP_TOKEN}\nfetch-retries=0\n`;
    const env = { SHOP_TOKEN: 'made-up-token', npm_config_registry: `http://${at}/` };
    const { causeOf } = await givenRunner({ files: { '.npmrc': npmrc, 'app.js': '' }, env });
    const install = 'npm install --no-update-notifier --no-audit left-pad';
    expect(await causeOf('true', install)).toMatchObject({
      kind: 'registry',
      remedy: grant({ env: ['SHOP_TOKEN'] }),
    });

    registry.close().closeAllConnections();
    expect((await causeOf('true', install)).text).toContain(
      `The package registry at ${at} did not answer`,
    );
  });
});
