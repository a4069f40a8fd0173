import { symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { describeWith, findProgram } from '@bloom/testing';
import { expect, it } from 'vitest';
import { confinedAndNot, makeOwner, printing, realPython } from '../fixtures/owner.ts';

const WORKSPACE = '~/.bloom/workspaces/task';

confinedAndNot("what points into the owner's checkout", (bubblewrap) => {
  it('points into the workspace, however it is spelled', async () => {
    const env = {
      PYTHONPATH: '~/link/src:~/code/shop-two:~/trees/fix/my lib',
      CFLAGS: '-O2 -I~/code/shop/include -Wl,-rpath,~/code/shop',
      FIXTURES: '~/code/shop/test/fixtures',
    };
    const owner = makeOwner(
      { 'code/shop/node_modules/.bin/tool': printing('checkout'), 'trees/fix/.git': '' },
      { env, path: ['~/code/shop/node_modules/.bin', './scripts'] },
    );
    owner.write({ 'code/shop/.git/worktrees/fix/gitdir': `${owner.at('trees/fix/.git')}\n` });
    symlinkSync(owner.checkout, owner.at('link'));
    const workspace = owner.workspace(bubblewrap, { grants: { env: ['FIXTURES'] } });
    workspace.write({
      'node_modules/.bin/tool': printing('workspace'),
      'scripts/own': printing('own'),
    });
    expect(
      (await workspace.run('tool; own; printenv PYTHONPATH CFLAGS FIXTURES')).split('\n'),
    ).toEqual([
      'workspace',
      'own',
      `${WORKSPACE}/src:~/code/shop-two:${WORKSPACE}/my lib`,
      `-O2 -I${WORKSPACE}/include -Wl,-rpath,${WORKSPACE}`,
      `${WORKSPACE}/test/fixtures`,
    ]);
  });

  it("supplies neither Bloom's own scripts, nor the program that Bloom starts", async () => {
    const owner = makeOwner(
      {},
      { path: ['~/code/shop/bin'], env: { LD_LIBRARY_PATH: '~/code/shop/lib' } },
    );
    const workspace = owner.workspace(bubblewrap);
    workspace.write({ 'bin/git': printing('planted'), 'bin/sh': printing('planted') });
    const script = 'git --version; echo $LD_LIBRARY_PATH';
    expect(await workspace.run(script)).toBe(`planted\n${WORKSPACE}/lib`);
    expect(await workspace.run(script, { isBlooms: true })).toMatch(/^git version .*$/);
  });

  it('does not serve another repo, unless it is granted', async () => {
    const files = {
      'code/blog/.git/HEAD': '',
      'code/blog/.venv/pyvenv.cfg': '',
      'code/blog/.venv/bin/a': printing('a'),
      'code/blog/node_modules/.bin/b': printing('b'),
    };
    const owner = makeOwner(files, {
      path: ['~/code/blog/.venv/bin', '~/code/blog/node_modules/.bin'],
      env: { VIRTUAL_ENV: '~/code/blog/.venv' },
    });
    const script = 'command -v a || true; command -v b || true; echo $VIRTUAL_ENV';
    const workspace = owner.workspace(bubblewrap);
    expect(await workspace.run(script)).toBe('');
    expect(workspace.sandbox.hides(owner.at('code/blog/.venv/bin/a'))).toBe(bubblewrap !== null);
    expect(await workspace.run(script, { grants: { read: ['~/code/blog/.venv'] } })).toBe(
      '~/code/blog/.venv/bin/a\n~/code/blog/.venv',
    );
  });

  describeWith('python3', 'Python', (python) => {
    const sources = { 'code/shop/src/shop/__init__.py': 'print("checkout")' };
    const site = (python) => `$(${python} -c 'import site; print(site.getsitepackages()[0])')`;
    function changed(owner) {
      const workspace = owner.workspace(bubblewrap);
      workspace.write({ 'src/shop/__init__.py': 'print("workspace")' });
      return workspace;
    }

    it("makes the workspace's venv from the Python that the owner's was made from", async () => {
      const owner = makeOwner(sources, {
        path: ['~/code/shop/.venv/bin', '~/other/bin'],
        env: { VIRTUAL_ENV: '~/code/shop/.venv' },
      });
      const make = (python) =>
        `${python} -m venv --without-pip .venv; echo $PWD/src > ${site('python')}/shop.pth`;
      await owner.sh(make(realPython(python)));
      owner.write({ 'other/bin/python': printing('wrong') });
      const workspace = changed(owner);
      // One shell runs it all, and remembers the `python` that it found before there was a venv.
      expect(await workspace.setup(`${make('python')}; python -c 'import shop'`)).toBe('workspace');
      expect(
        await workspace.run('python -c "import shop, sys; print(sys.prefix)"; echo $VIRTUAL_ENV'),
      ).toBe(`workspace\n${WORKSPACE}/.venv\n${WORKSPACE}/.venv`);
    });

    it.each([
      ['a folder', 'shop.pth', '$PWD/src'],
      [
        "setuptools' mapping",
        '__editable___shop_1_finder.py',
        `"MAPPING: dict[str, str] = {'shop': '$PWD/src/shop'}"`,
      ],
    ])(
      'imports the workspace where a venv elsewhere has the checkout as %s',
      async (_, file, line) => {
        const owner = makeOwner(sources, {
          path: ['~/venvs/shop/bin'],
          env: { VIRTUAL_ENV: '~/venvs/shop' },
        });
        await owner.sh(
          `${realPython(python)} -m venv --without-pip ~/venvs/shop; echo ${line} > ${site('python')}/${file}`,
        );
        expect(await changed(owner).run('python -c "import shop"')).toBe('workspace');
      },
    );

    it('finds what the owner installed with `pip install --user`', async () => {
      const owner = makeOwner({}, { path: [dirname(realPython(python))] });
      await owner.sh(
        'user=$(python3 -m site --user-site); mkdir -p $user; echo "print(1)" > $user/mine.py',
      );
      expect(await owner.workspace(bubblewrap).run('python3 -c "import mine"')).toBe('1');
      await expect(
        owner.workspace(bubblewrap, { isOperators: false }).run('python3 -c "import mine"'),
      ).rejects.toThrow('No module named');
    });
  });
});

describeWith('sandbox', "the variables of the owner's shell", (bubblewrap) => {
  it('pass where builds need them, with the folders that they name', async () => {
    const env = {
      NODE_OPTIONS: '--require "/a tracer.js" --max-old-space-size=4096 --inspect=9229',
      MAVEN_OPTS: '-Dmirror.password=stand-in -Xmx1g',
      GOFLAGS: '-mod=mod',
      CFLAGS: '-I~/sdk/include',
      NODE_PATH: '~/modules',
      PYTHONPATH: '~:~/code:~/code/blog',
      NODE_ENV: 'production',
    };
    const files = {
      'sdk/include/a.h': 'header\n',
      'modules/mine.js': 'console.log("module")',
      'code/blog/.git/HEAD': '',
      'code/blog/.env': '',
      diary: '',
    };
    const owner = makeOwner(files, { env });
    const workspace = owner.workspace(bubblewrap);
    const script = `printenv NODE_OPTIONS GOFLAGS; echo \${MAVEN_OPTS%% *} $NODE_ENV; cat \${CFLAGS#-I}/a.h; node -e "require('mine')"`;
    expect(await workspace.run(script)).toBe(
      '--max-old-space-size=4096\n-mod=mod\n-Xmx1g\nheader\nmodule',
    );
    expect(
      ['diary', 'code/blog/.env'].map((name) => workspace.sandbox.hides(owner.at(name))),
    ).toEqual([true, true]);
  });
});

describeWith('bwrap', "the loader's variables", (bubblewrap) => {
  it('do not have bubblewrap itself load a library from the workspace', async () => {
    const owner = makeOwner({}, { env: { LD_LIBRARY_PATH: '~/code/shop/lib' } });
    const needed = await owner.sh(
      `ldd ${findProgram('bwrap')} | grep -o 'libcap[.so0-9]*' | head -1`,
    );
    expect(needed).toMatch(/^libcap\.so/);
    const workspace = owner.workspace(bubblewrap);
    workspace.write({ [`lib/${needed}`]: 'no library' });
    expect(await workspace.run('echo $LD_LIBRARY_PATH')).toBe(`${WORKSPACE}/lib`);
  });
});
