import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { describeWith } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { confinedAndNot, makeOwner, printing } from '../fixtures/owner.ts';

confinedAndNot('version managers', (bubblewrap) => {
  describeWith('mise', 'mise', (mise) => {
    const offline = { env: { MISE_OFFLINE: '1' } };
    const INSTALLS = '.local/share/mise/installs';
    async function withMise(files, path) {
      const versions = ['go/1.21.0', 'go/1.22.0', 'deno/1.7.0'].map((at) => [
        `${INSTALLS}/${at}/bin/${dirname(at)}`,
        printing(`${at} $FROM_MISE`),
      ]);
      const owner = makeOwner(
        { ...Object.fromEntries(versions), ...files },
        { path: [path, dirname(mise)], env: offline.env },
      );
      await owner.sh('cd; mise install; mise reshim');
      return owner;
    }
    const global = {
      '.config/mise/config.toml':
        '[tools]\ngo = "1.21.0"\ndeno = "1.7.0"\n[env]\nFROM_MISE = "private"',
    };
    const own = { 'code/shop/mise.toml': '[tools]\ngo = "1.22.0"\n[env]\nFROM_MISE = "repo"' };

    it.each([
      ['its shims', '~/.local/share/mise/shims'],
      ["another folder's version", `~/${INSTALLS}/go/1.21.0/bin`],
    ])("follows the repo's trusted file and the global one, with %s on PATH", async (_, path) => {
      const owner = await withMise({ ...global, ...own }, path);
      await owner.sh('mise trust');
      const workspace = owner.workspace(bubblewrap, { tracked: ['mise.toml'], ...offline });
      await workspace.setup('mise install');
      expect(await workspace.run('go; deno')).toBe('go/1.22.0 repo\ndeno/1.7.0 repo');
    });

    it('does not trust a file that the owner has not', async () => {
      const owner = await withMise({ ...global, ...own }, '~/.local/share/mise/shims');
      await expect(
        owner.workspace(bubblewrap, { tracked: ['mise.toml'], ...offline }).run('go'),
      ).rejects.toThrow('not trusted');
    });

    it("takes versions from around the checkout, and not the owner's variables", async () => {
      const owner = await withMise(
        { ...global, 'code/shop/mise.local.toml': '[tools]\ngo = "1.22.0"' },
        '~/.local/share/mise/shims',
      );
      expect(await owner.workspace(bubblewrap, offline).run('go; deno')).toBe(
        'go/1.22.0\ndeno/1.7.0',
      );
    });
  });

  describeWith('corepack', 'corepack', (corepack) => {
    it("runs the owner's package manager with no download", async () => {
      const kept = '.cache/node/corepack';
      const owner = makeOwner(
        {
          [`${kept}/lastKnownGood.json`]: '{ "pnpm": "9.1.0" }',
          [`${kept}/v1/pnpm/9.1.0/.corepack`]: JSON.stringify({
            bin: { pnpm: './pnpm.cjs' },
            hash: 'sha512.00',
          }),
          [`${kept}/v1/pnpm/9.1.0/pnpm.cjs`]: 'console.log("stand-in for 9.1.0")',
        },
        { path: [dirname(corepack)], env: { COREPACK_ENABLE_NETWORK: '0' } },
      );
      expect(await owner.workspace(bubblewrap).run('corepack pnpm')).toBe(
        await owner.sh('corepack pnpm'),
      );
    });
  });

  describe('with stand-ins for their folders', () => {
    const node = (version) => [`.nvm/versions/node/${version}/bin/node`, printing(version)];
    const NVM = {
      ...Object.fromEntries(['v18.9.0', 'v18.20.1', 'v20.1.0', 'v20.2.0', 'v22.0.0'].map(node)),
      '.nvm/nvm.sh': '',
      '.nvm/alias/lts/*': 'lts/hydrogen\n',
      '.nvm/alias/lts/hydrogen': 'v18.9.0\n',
      '.nvm/alias/circle': 'circle\n',
    };

    it("nvm's Node is the one that .nvmrc names", async () => {
      const workspace = makeOwner(NVM, { path: ['~/.nvm/versions/node/v20.1.0/bin'] }).workspace(
        bubblewrap,
      );
      const expected = {
        '18\r\n': 'v18.20.1',
        '# ours\nv18.9 # for now': 'v18.9.0',
        'lts/*': 'v18.9.0',
        'lts/Hydrogen': 'v18.9.0',
        '20': 'v20.1.0',
        '2': 'v20.1.0',
        '22.0.0': 'v22.0.0',
        node: 'v22.0.0',
        circle: 'v20.1.0',
      };
      for (const [text, version] of Object.entries(expected)) {
        workspace.write({ '.nvmrc': text });
        expect([text, await workspace.run('node')]).toEqual([text, version]);
      }
    });

    it('asdf, pyenv and rustup get the versions that they would choose in the checkout', async () => {
      const owner = makeOwner({
        '.asdf/shims/a': '',
        '.tool-versions': 'nodejs 20.1.0\nruby 3.3.0 # global',
        'code/.tool-versions': 'nodejs 22.0.0',
        '.asdfrc': 'legacy_version_file = yes\npre_nodejs_node = echo',
        '.pyenv/version': '3.11.0',
        'code/shop/.python-version': '3.12.1\n3.9.0\n',
      });
      owner.write({ '.rustup/settings.toml': `[overrides]\n"${owner.checkout}" = "nightly"` });
      const workspace = owner.workspace(bubblewrap);
      expect(
        await workspace.run(
          'cat ~/.tool-versions ~/.asdfrc; echo $PYENV_VERSION $RUSTUP_TOOLCHAIN',
        ),
      ).toBe('nodejs 22.0.0\nruby 3.3.0\nlegacy_version_file = yes\n3.12.1:3.9.0 nightly');
      workspace.write({ '.python-version': '3.13.0' });
      expect(await workspace.run('echo $PYENV_VERSION')).toBe('');
    });

    it("mise's global versions reach another account's repo, and nothing else of its file", async () => {
      const text =
        '[tools]\ngo = "1.22"\nown = { url = "private" }\n[plugins]\na = "private"\n[settings]\njobs = 1';
      const workspace = makeOwner({ '.config/mise/config.toml': text }).workspace(bubblewrap, {
        isOperators: false,
      });
      expect(await workspace.run('cat ~/.config/mise/config.toml')).toBe('[tools]\ngo = "1.22"');
    });

    it("Volta's shims come before the version that it started Bloom with", async () => {
      const files = {
        '.volta/bin/node': printing('shim'),
        '.volta/tools/image/node/20.1.0/bin/node': printing('20.1.0'),
      };
      const owner = makeOwner(files, {
        path: ['~/.volta/tools/image/node/20.1.0/bin', '~/.volta/bin'],
      });
      expect(await owner.workspace(bubblewrap).run('node')).toBe('shim');
    });
  });
});

describeWith('sandbox', "a version manager's shims", (bubblewrap) => {
  it("can be rewritten, which changes neither the owner's nor what Bloom's scripts run", async () => {
    const owner = makeOwner(
      { '.pyenv/shims/tool': printing('shim') },
      { path: ['~/.pyenv/shims'] },
    );
    const workspace = owner.workspace(bubblewrap);
    await workspace.setup('cd $PYENV_ROOT/shims; cp tool git');
    expect(await workspace.run('tool; git --version')).toBe('shim\nshim');
    expect(await workspace.run('git --version', { isBlooms: true })).toMatch(/^git version/);
    expect(readdirSync(owner.at('.pyenv/shims'))).toEqual(['tool']);
  });
});
