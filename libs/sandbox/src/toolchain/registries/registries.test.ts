import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeWith } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { confinedAndNot, makeOwner, realPython } from '../../fixtures/owner.ts';
import { startRegistry, TOKEN } from '../../fixtures/registry.ts';
import { surveyHost } from '../../host.ts';
import { redactor } from '../../redaction.ts';
import { registrySecrets } from './registries.ts';

const base64 = (text) => Buffer.from(text).toString('base64');
const PACKAGE = { 'package.json': JSON.stringify({ dependencies: { '@shop/ui': '1.0.0' } }) };
const NPM_INSTALL = 'npm install --no-audit --no-update-notifier --silent';
const IMPORT = `node -e "require('@shop/ui')"`;
const INSTALLED = "the company's package";

/** The files in the workspace, its HOME and its caches that hold the token. */
function leftBehind(owner) {
  const spellings = [TOKEN, base64(TOKEN), base64(`owner:${TOKEN}`)].flatMap((text) => [
    '-e',
    text,
  ]);
  return spawnSync('grep', ['-rlF', ...spellings, owner.at('.bloom')], { encoding: 'utf8' }).stdout;
}

confinedAndNot("npm with the owner's registry", (bubblewrap) => {
  const scope = ({ url }) => `@shop:registry=${url}/npm/\n`;
  const ways = {
    'a token': (registry) => [
      { '.npmrc': `${scope(registry)}//${registry.host}/npm/:_authToken=${TOKEN}` },
    ],
    'a variable': (registry) => [
      { '.npmrc': `${scope(registry)}//${registry.host}/npm/:_authToken=\${COMPANY}` },
      { COMPANY: TOKEN },
    ],
    "a password in a scope's URL": ({ signedIn }) => [{ '.npmrc': scope({ url: signedIn }) }],
    "a password in a variable's URL": ({ signedIn }) => [
      {},
      { npm_config_registry: `${signedIn}/npm/` },
    ],
    "a variable that the repo's own file names": (registry) => [
      { 'code/shop/.npmrc': `${scope(registry)}//${registry.host}/npm/:_authToken=\${NPM_TOKEN}` },
      { NPM_TOKEN: TOKEN },
    ],
  };

  it.each(Object.keys(ways))('signs in by %s, in setup alone', async (way) => {
    const registry = await startRegistry();
    const [files, env] = ways[way](registry);
    const owner = makeOwner(files, { env });
    // A merged change can edit the repo's own file, so the host that it names needs a grant.
    const ofRepo = { tracked: ['.npmrc'], grants: { network: [registry.host] } };
    const workspace = owner.workspace(bubblewrap, 'code/shop/.npmrc' in files ? ofRepo : {});
    workspace.write(PACKAGE);
    await workspace.setup(`${NPM_INSTALL}; npm config set fund false`);
    expect(leftBehind(owner)).toBe('');
    const after = await workspace.run(`${IMPORT}; npm config get fund; npm view @shop/ui || env`);
    expect(after).toMatch(new RegExp(`^${INSTALLED}\nfalse\n.*E401`));
    expect(after).not.toContain(TOKEN);
    expect(registrySecrets(surveyHost(owner.shell), owner.checkout)).toContain(TOKEN);
  });

  it('trusts the certificate that the file names, and writes in none of its folders', async () => {
    const registry = await startRegistry({ open: true, tls: true });
    const owner = makeOwner({ 'certificates/ca.pem': registry.ca });
    owner.write({
      '.npmrc': `${scope(registry)}cafile=~/certificates/ca.pem\nlogs-dir=${owner.at('logs')}\n`,
    });
    expect(
      await owner.workspace(bubblewrap).run('npm view @shop/ui version --no-update-notifier'),
    ).toBe('1.0.0');
    expect(existsSync(owner.at('logs'))).toBe(false);
  });
});

confinedAndNot("a registry's token", (bubblewrap) => {
  const NPMRC = `registry=https://registry.example/\n//registry.example/:_authToken=${TOKEN}\n`;
  const PUBLIC = 'registry=https://registry.example/';

  it('is taken back when setup fails, or cannot start', async () => {
    const owner = makeOwner({ '.npmrc': NPMRC });
    const workspace = owner.workspace(bubblewrap);
    await expect(workspace.setup('cat ~/.npmrc; false')).rejects.toThrow(TOKEN);
    expect(leftBehind(owner)).toBe('');
    await new Promise((resolve) =>
      workspace.sandbox
        .launch({ argv: ['/no/program'], isSetup: true })
        .on('error', () => undefined)
        .on('close', resolve),
    );
    expect(leftBehind(owner)).toBe('');
  });

  it('stays while a terminal opens beside setup, and is taken back after a crash', async () => {
    const owner = makeOwner({ '.npmrc': NPMRC });
    const workspace = owner.workspace(bubblewrap);
    const setup = workspace.sandbox.launch({
      argv: ['sh', '-c', `read go; grep -q ${TOKEN} ~/.npmrc`],
      isSetup: true,
    });
    await workspace.run('true');
    // The disk as a crash would leave it.
    cpSync(owner.at('.bloom/place'), owner.at('crashed'), {
      recursive: true,
      filter: (path) => !path.endsWith('processes'),
    });
    setup.stdin.end('\n');
    expect(await once(setup, 'close')).toEqual([0, null]);

    cpSync(owner.at('crashed'), owner.at('.bloom/place'), { recursive: true });
    expect(leftBehind(owner)).toContain('.npmrc');
    expect(await owner.workspace(bubblewrap).run('cat ~/.npmrc')).toBe(PUBLIC);
  });

  it('reaches a program that is granted the file, and no other', async () => {
    const owner = makeOwner({ '.npmrc': NPMRC, '.config/pnpm/own': 'granted\n' });
    const workspace = owner.workspace(bubblewrap);
    expect(await workspace.run('cat ~/.npmrc')).toBe(PUBLIC);
    const grants = { read: ['~/.npmrc', '~/.config'] };
    expect(await workspace.run('cat ~/.npmrc ~/.config/pnpm/own', { grants })).toBe(
      `${NPMRC}granted`,
    );
    expect(await workspace.run('cat ~/.npmrc')).toBe(PUBLIC);
    await owner.workspace(bubblewrap, { grants }).setup('true');
    expect(owner.read('.npmrc')).toBe(NPMRC);
  });

  it("does not reach another account's repo, and nor do the settings", async () => {
    const env = {
      PIP_INDEX_URL: `https://owner:${TOKEN}@mirror.example/`,
      NPM_TOKEN: TOKEN,
      GOPRIVATE: 'private',
      CFLAGS: '-Dprivate',
    };
    const files = {
      '.npmrc': NPMRC,
      'code/shop/.npmrc': '_authToken=${NPM_TOKEN}',
      '.cargo/credentials.toml': `registries.a.token = "${TOKEN}"`,
    };
    const workspace = makeOwner(files, { env }).workspace(bubblewrap, { isOperators: false });
    const seen = await workspace.setup(`env; grep -rs . ~ ${workspace.cache} || true`);
    expect(seen).toContain('PIP_INDEX_URL=https://mirror.example/');
    expect(seen).not.toMatch(/stand-in|registry\.example|=(-D)?private/);
  });

  it("is not any variable that a repo's or a HOME's file may name", async () => {
    const env = { DEPLOY_KEY: 'stand-in-key', OTHER_NPM_TOKEN: 'stand-in-other' };
    const owner = makeOwner(
      { '.npmrc': NPMRC, 'code/shop/.npmrc': '_authToken=${DEPLOY_KEY}' },
      { env },
    );
    const workspace = owner.workspace(bubblewrap);
    workspace.write({ '.npmrc': '_authToken=${OTHER_NPM_TOKEN}' });
    expect(await workspace.setup("echo 'tag=${DEPLOY_KEY}' >> ~/.npmrc; env")).not.toContain(
      'stand-in',
    );
    expect(await workspace.run('cat ~/.npmrc')).toBe(`${PUBLIC}\ntag=\${DEPLOY_KEY}`);
  });

  it('is never written through a link that a program left in its HOME', async () => {
    const owner = makeOwner({
      '.npmrc': NPMRC,
      '.config/uv/uv.toml': 'offline = true',
      'kept/uv.toml': 'kept',
      'kept/file': 'kept',
    });
    const workspace = owner.workspace(bubblewrap);
    await workspace.run(
      `rm -r ~/.config/uv; ln -s ${owner.at('kept')} ~/.config/uv; ln -sf ${owner.at('kept/file')} ~/.npmrc`,
    );
    await workspace.setup('true');
    expect([owner.read('kept/uv.toml'), owner.read('kept/file')]).toEqual(['kept', 'kept']);
  });
});

describeWith('sandbox', "the owner's registry, in the sandbox", (bubblewrap) => {
  async function installs(program, { files, env, setup, run }) {
    const owner = makeOwner(files, { env, path: [dirname(program)] });
    const workspace = owner.workspace(bubblewrap);
    workspace.write(PACKAGE);
    await workspace.setup(setup);
    expect(await workspace.run(run)).toBe(INSTALLED);
    expect(leftBehind(owner)).toBe('');
    return workspace;
  }

  describeWith('pnpm', 'pnpm', (pnpm) => {
    it('installs from it, and keeps its store out of the workspace', async () => {
      const files = {
        '.npmrc': `@shop:registry=${(await startRegistry()).signedIn}/npm/\nupdate-notifier=false`,
      };
      const workspace = await installs(pnpm, { files, setup: 'pnpm install', run: IMPORT });
      expect(await workspace.run('ls -A')).toBe('node_modules\npackage.json\npnpm-lock.yaml');
      expect(await workspace.run('pnpm store path')).toContain('~/.bloom/cache/pnpm/store');
    });
  });

  describeWith('python3', 'pip', (python) => {
    const setup =
      'python3 -m venv .venv; .venv/bin/pip install --disable-pip-version-check shop-ui';
    const run = '.venv/bin/python -c "import shop_ui"';

    it("installs from it, with the password in pip.conf's URL", async () => {
      const { signedIn, ca } = await startRegistry({ tls: true });
      const files = {
        'ca.pem': ca,
        '.config/pip/pip.conf': `[global]\nindex-url = ${signedIn}/simple\ncert = ~/ca.pem`,
      };
      await installs(realPython(python), { files, setup, run });
    });

    it('installs from it, with the password in ~/.netrc, and gets no other from there', async () => {
      const files = {
        '.netrc': `machine forge.example login me password other\nmachine 127.0.0.1\n  login owner\n  password ${TOKEN}\n`,
      };
      const env = { PIP_INDEX_URL: `${(await startRegistry()).url}/simple` };
      await installs(realPython(python), {
        files,
        env,
        setup: `${setup}; ! grep forge ~/.netrc`,
        run,
      });
    });
  });
});

describe("the owner's settings", () => {
  const URL = 'https://registry.example/';
  const SIGNED_IN = `https://owner:${TOKEN}@registry.example/`;

  it.each([
    [
      '.npmrc',
      `\uFEFF; ${TOKEN}\r\n @shop:registry = "${URL}"\r\nlegacy-peer-deps\r\nprefix=~/.npm\r\n_auth=${base64(`owner:${TOKEN}`)} # mine\r\nemail=a@b\r\n`,
      `@shop:registry=${URL}\nlegacy-peer-deps=true`,
    ],
    [
      '.npmrc',
      `//registry.example/:username=owner\n//registry.example/:_password="${base64(TOKEN)}"\nca[]="a\\nb"`,
      'ca[]="a\\nb"',
    ],
    ['.npmrc', 'registry=https://registry.example/${PATH_TOKEN}/\ntag=${UNSET}', 'tag=${UNSET}'],
    [
      '.yarnrc',
      `# yarn lockfile v1\n"@shop:registry" "${SIGNED_IN}"\nstrict-ssl false`,
      `"@shop:registry" "${URL}"\n"strict-ssl" false`,
    ],
    [
      '.yarnrc.yml',
      `npmScopes:\n  shop: {npmRegistryServer: "${URL}", npmAlwaysAuth: true, npmAuthToken: "\${PATH_TOKEN:-none}"}`,
      `npmScopes:\n  shop:\n    npmRegistryServer: ${URL}`,
    ],
    [
      '.bunfig.toml',
      `[install.scopes]\nshop = { url = "${URL}", token = "$PATH_TOKEN" }`,
      `[install.scopes.shop]\nurl = "${URL}"`,
    ],
    [
      '.pip/pip.conf',
      `[global]\nextra-index-url =\n  ${SIGNED_IN}\n  ${URL}b\ncache-dir: ~/pip`,
      `[global]\nextra-index-url = ${URL}\n  ${URL}b`,
    ],
    [
      '.config/uv/uv.toml',
      `[[index]]\nurl = "${SIGNED_IN}"\ndefault = true`,
      `[[index]]\nurl = "${URL}"\ndefault = true`,
    ],
    [
      '.m2/settings.xml',
      `<settings><!-- ${TOKEN} --><servers><server><id>a</id><password>${TOKEN}</password></server></servers><mirrors><mirror><url>${URL}</url></mirror></mirrors><profiles><profile><properties><db.pwd>other</db.pwd></properties></profile></profiles></settings>`,
      `<settings><mirrors><mirror><url>${URL}</url></mirror></mirrors></settings>`,
    ],
  ])('in %s reach all without the token, which is redacted', async (file, text, expected) => {
    const owner = makeOwner({ [file]: text }, { env: { PATH_TOKEN: TOKEN } });
    const workspace = owner.workspace(null);
    const ofSetup = await workspace.setup(`cat ~/${file}`);
    expect(await workspace.run(`cat ~/${file}`)).toBe(expected);
    expect(leftBehind(owner)).toBe('');
    const redact = redactor(registrySecrets(surveyHost(owner.shell)));
    expect(redact(ofSetup)).toContain('[redacted]');
    expect(redact(TOKEN)).toBe('[redacted]');
  });

  it("for Cargo and Gradle are in the caches with no token, and Cargo's reaches setup by variable", async () => {
    const owner = makeOwner({
      '.cargo/config.toml': `[registries.the-shop]\nindex = "sparse+${URL}"\n[build]\ntarget-dir = "/builds"\n[env]\nA = "b"`,
      '.cargo/credentials.toml': `[registry]\ntoken = "stand-in-publishing"\n[registries.the-shop]\ntoken = "${TOKEN}"`,
      '.gradle/gradle.properties': `org.gradle.jvmargs=-Xmx2g\nmirror=${URL}\nmirrorPwd=${TOKEN}`,
    });
    const workspace = owner.workspace(null);
    const show = 'cat $CARGO_HOME/* $GRADLE_USER_HOME/*; env | grep stand-in || true';
    const shared = `[registries.the-shop]\nindex = "sparse+${URL}"\norg.gradle.jvmargs=-Xmx2g\nmirror=${URL}`;
    expect(await workspace.setup(show)).toBe(`${shared}\nCARGO_REGISTRIES_THE_SHOP_TOKEN=${TOKEN}`);
    expect(await workspace.run(show)).toBe(shared);
  });

  it('count as secret neither a variable that is not set, nor what no program gets', () => {
    const owner = makeOwner({
      '.npmrc': '_authToken=${UNSET_TOKEN}',
      '.gradle/gradle.properties': 'storePassword=android',
    });
    expect(registrySecrets(surveyHost(owner.shell))).toEqual([]);
  });

  it("follow the owner's file as it changes and goes", async () => {
    const owner = makeOwner({ '.npmrc': 'tag=a' });
    const workspace = owner.workspace(null);
    expect(await workspace.run('cat ~/.npmrc')).toBe('tag=a');
    owner.write({ '.npmrc': 'tag=b' });
    expect(await workspace.run('cat ~/.npmrc')).toBe('tag=b');
    owner.write({ '.npmrc': null });
    await workspace.run('true');
    expect(existsSync(join(workspace.home, '.npmrc'))).toBe(false);
  });

  it('that cannot be read are named in a warning, which quotes nothing', async () => {
    const owner = makeOwner({ '.config/uv/uv.toml': `url = "${SIGNED_IN}` });
    const workspace = owner.workspace(null);
    await workspace.run('test ! -e ~/.config/uv');
    expect(workspace.warnings).toEqual([
      expect.stringContaining(`${owner.at('.config/uv/uv.toml')} is not valid`),
    ]);
    expect(workspace.warnings[0]).not.toContain(TOKEN);
  });
});
