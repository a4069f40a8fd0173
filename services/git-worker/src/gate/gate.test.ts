import { describeWith, makeRepo } from '@bloom/testing';
import { describe, expect, it, vi } from 'vitest';
import { makeProject } from '../fixtures/worker.ts';

const TOKEN = 'made-up-0123456789-for-a-test';

describe('a known secret', () => {
  const sources = {
    'a variable': () => vi.stubEnv('NPM_TOKEN', TOKEN),
    "a URL's password": () => vi.stubEnv('DATABASE', `postgres://shop:${TOKEN}@db/shop`),
    'a stored credential': ({ stored }) => (stored.STRIPE = TOKEN),
    'an env file': ({ owner }) => owner.write({ '.env': `API_KEY=${TOKEN}\n` }),
  };
  async function given(source = sources['a variable'], files = {}) {
    const project = makeProject({ '.gitignore': '.env\n', ...files });
    source(project);
    return { ...project, agent: await project.cut() };
  }

  it.each(Object.entries(sources))(
    'out of %s is on no branch and in no diff',
    async (_, source) => {
      const { owner, agent, handIn, blob } = await given(source);
      const head = agent.commit({ '.npmrc': `_authToken=${TOKEN}\n` });
      const imported = await handIn(agent);
      expect(imported.unsafe).toMatch(/holds a secret.* in \.npmrc/);
      expect(JSON.stringify(imported) + blob(imported.diff)).not.toContain(TOKEN);
      expect(owner.git('branch', '--list', agent.branch)).toBe('');
      expect(owner.git('for-each-ref', '--contains', head)).toBe('');
    },
  );

  it.each([
    ['in base64', (agent) => agent.commit({ 'a.yaml': `key: ${btoa(TOKEN)}` })],
    ...['u:', 'us:', 'usr:'].map((user) => [
      `in base64 after ${user}`,
      (agent) => agent.commit({ 'a.txt': `Basic ${btoa(`${user}${TOKEN}\n`)}` }),
    ]),
    ['in a binary file', (agent) => agent.commit({ 'a.db': `\0\0${TOKEN}\0` })],
    ['in a name', (agent) => agent.commit({ [`${TOKEN}.log`]: '' })],
    ['in a message', (agent) => agent.git('commit', '--allow-empty', '-qm', `Use ${TOKEN}`)],
    ['in an earlier commit', (agent) => [TOKEN, null].map((text) => agent.commit({ a: text }))],
  ])('is found %s', async (_, leak) => {
    const { agent, handIn } = await given();
    leak(agent);
    const imported = await handIn(agent);
    expect(imported.unsafe).toMatch(/holds a secret/);
    expect(JSON.stringify(imported)).not.toContain(TOKEN);
  });

  it('is none if it is short, or not named like one', async () => {
    const { agent, handIn } = await given(() => {
      vi.stubEnv('DB_PASSWORD', 'postgres');
      vi.stubEnv('REGION', 'europe-west-frankfurt-2');
    });
    agent.commit({ 'a.js': "connect('postgres', 'europe-west-frankfurt-2');" });
    expect((await handIn(agent)).unsafe).toBeNull();
  });

  it('that the target holds already stops nothing, and stays out of the diff', async () => {
    const { agent, handIn, blob } = await given(undefined, { 'a.js': `key = '${TOKEN}';\n` });
    agent.commit({ 'a.js': 'key = process.env.NPM_TOKEN;\n' });
    const { unsafe, diff } = await handIn(agent);
    expect(unsafe).toBeNull();
    expect(blob(diff)).toContain("-key = '[redacted]';");
  });
});

describe('a path under a required filter', () => {
  async function given({ configured = true } = {}) {
    const owner = makeRepo({ 'README.md': '' });
    const filter = configured ? 'scramble' : 'git-crypt';
    for (const setting of [
      ['clean', 'base64'],
      ['smudge', 'base64 -d'],
      ['required', 'true'],
    ]) {
      if (configured) owner.git('config', `filter.${filter}.${setting[0]}`, setting[1]);
    }
    owner.commit({ '.gitattributes': `secrets/** filter=${filter}\n`, 'secrets/a.yaml': 'k: v\n' });
    const project = makeProject({}, owner);
    return { ...project, agent: await project.cut() };
  }

  it.each([
    ['as a new file', { 'secrets/b.yaml': 'password: plain' }, {}],
    ['with its attribute taken away', { 'secrets/a.yaml': 'plain', '.gitattributes': '' }, {}],
    ['in a clone that is locked', { 'secrets/b.yaml': 'password: plain' }, { configured: false }],
  ])('does not land from a workspace %s', async (_, files, options) => {
    const { owner, agent, handIn, blob } = await given(options);
    agent.commit(files);
    const imported = await handIn(agent);
    expect(imported).toMatchObject({
      needsPerson: true,
      unsafe: expect.stringMatching(/secrets\/.* filter/),
    });
    expect(imported.excusable).toBeUndefined();
    expect(blob(imported.diff)).not.toContain('+p');
    expect(owner.git('branch', '--list', agent.branch)).toBe('');
  });

  it('is deleted only if a person says so', async () => {
    const { agent, handIn } = await given();
    agent.commit({ 'secrets/a.yaml': null });
    expect((await handIn(agent)).excusable).toEqual(['secrets/a.yaml']);
  });

  it("may move, and may come from a person's branch", async () => {
    const { owner, agent, handIn } = await given();
    owner.git('switch', '-qc', 'mine');
    agent.git('merge', '-q', owner.commit({ 'secrets/c.yaml': 'by: hand\n' }));
    agent.git('mv', 'secrets/a.yaml', 'secrets/b.yaml');
    agent.git('commit', '-qm', 'Move it');
    expect((await handIn(agent)).unsafe).toBeNull();
  });
});

describe('dependencies and large files', () => {
  it.each([
    ['web/node_modules', { 'web/node_modules/a/node_modules/b/i.js': '' }],
    ['env', { 'env/pyvenv.cfg': '', 'env/lib/a.py': '' }],
    ['vendor', { 'vendor/autoload.php': '' }],
    ['core', { core: '\0'.repeat(10_000_001) }],
  ])('%s lands only if a person says so', async (path, files) => {
    const { owner, cut, handIn } = makeProject();
    const agent = await cut();
    agent.commit(files);
    expect(await handIn(agent)).toMatchObject({
      unsafe: expect.stringContaining(path),
      excusable: [path],
    });
    expect(owner.git('branch', '--list', agent.branch)).toBe('');
    expect((await handIn(agent, { allowed: [path] })).unsafe).toBeNull();
  });

  it('counts a link of that name, and a file that a later commit deleted', async () => {
    const { cut, handIn } = makeProject();
    const agent = await cut();
    agent.commit({ core: '\0'.repeat(10_000_001) });
    agent.commit({ core: null });
    const target = agent.git('hash-object', '-w', 'README.md');
    agent.git('update-index', '--add', '--cacheinfo', `120000,${target},node_modules`);
    agent.git('commit', '-qm', 'Link');
    expect((await handIn(agent)).excusable).toEqual(['node_modules', 'core']);
  });

  it('leaves alone what the repo has chosen to keep', async () => {
    const large = '\0'.repeat(10_000_001);
    const { cut, handIn } = makeProject({ 'node_modules/a.js': '', 'data.bin': large });
    const agent = await cut();
    agent.commit({ 'node_modules/b.js': '', 'data.bin': `${large}1`, 'src/vendor/a.js': '' });
    expect((await handIn(agent)).unsafe).toBeNull();
  });
});

describe('a submodule', () => {
  async function given() {
    const library = makeRepo({ 'lib.txt': 'shared\n' });
    const owner = makeRepo({ 'app.txt': '' });
    owner.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.path, 'lib');
    owner.git('commit', '-qm', 'Add the library');
    const project = makeProject({}, owner);
    return { ...project, library, agent: await project.cut() };
  }

  it('is pinned only to a commit that a branch of its repo holds', async () => {
    const { library, agent, handIn } = await given();
    const identity = ['-c', 'user.name=A', '-c', 'user.email=a@example.com'];
    agent.git('-C', 'lib', ...identity, 'commit', '-q', '--allow-empty', '-m', 'Mend');
    agent.git('commit', '-qam', 'Bump');
    const waits = {
      needsPerson: true,
      shown: true,
      unsafe: expect.stringContaining(`${agent.path}/lib`),
    };
    expect(await handIn(agent)).toMatchObject(waits);

    library.git('fetch', '-q', `${agent.path}/lib`, 'HEAD');
    expect(await handIn(agent)).toMatchObject(waits);
    library.git('branch', 'mended', 'FETCH_HEAD');
    expect((await handIn(agent)).unsafe).toBeNull();
  });

  it('is looked for at a new address only once a person has allowed that', async () => {
    const { agent, handIn } = await given();
    agent.git('config', '-f', '.gitmodules', 'submodule.lib.url', makeRepo({ other: '' }).path);
    agent.git('commit', '-qam', 'Use a fork');
    expect(await handIn(agent)).toMatchObject({ needsPerson: true, excusable: ['lib'] });
    expect((await handIn(agent, { allowed: ['lib'] })).unsafe).toMatch(/nobody could fetch/);
  });

  it('sends edits that no commit holds back to the agent', async () => {
    const { agent, handIn, bundle } = await given();
    const imported = await handIn(agent, {
      work: { ...bundle(agent), inSubmodules: ['lib/lib.txt'] },
    });
    expect(imported.unsafe).toContain('lib/lib.txt');
    expect(imported.needsPerson).toBeUndefined();
  });
});

it('keeps a branch as it was while the workspace has conflict markers', async () => {
  const { owner, cut, handIn, bundle } = makeProject();
  const agent = await cut();
  const before = agent.commit({ 'a.txt': 'a\n' });
  await handIn(agent);
  agent.commit({ 'a.txt': '<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n' });
  await handIn(agent, { work: { ...bundle(agent), marked: ['a.txt'] } });
  expect(owner.git('rev-parse', agent.branch)).toBe(before);
});

it('asks before .lfsconfig names another server', async () => {
  const { cut, handIn } = makeProject();
  const agent = await cut();
  agent.commit({ '.lfsconfig': '[lfs]\nurl = https://lfs.example\n' });
  expect(await handIn(agent)).toMatchObject({ needsPerson: true, excusable: ['.lfsconfig'] });
});

describeWith('git-lfs', 'a file in LFS', () => {
  it('is searched for secrets too', async () => {
    const { owner, cut, handIn } = makeProject();
    vi.stubEnv('NPM_TOKEN', TOKEN);
    owner.git('lfs', 'install', '--local');
    owner.commit({ '.gitattributes': '*.dat filter=lfs -text\n' });
    const agent = await cut();
    agent.commit({ 'plain.dat': 'nothing' });
    expect((await handIn(agent)).unsafe).toBeNull();
    agent.commit({ 'fixture.dat': `t=${TOKEN}` });
    expect(agent.git('show', 'HEAD:fixture.dat')).toContain('oid sha256:');
    expect((await handIn(agent)).unsafe).toMatch(/holds a secret.* in fixture\.dat\./);
  });
});

it('refuses a resolution that keeps lines which the owner dropped', async () => {
  const { owner, cut, handIn } = makeProject();
  owner.commit({ 'creds.txt': 'pw=hunter2\n' });
  const agent = await cut();
  agent.commit({ 'creds.txt': 'pw=hunter2\nuser=shop-bot\n' });
  owner.git('reset', '--quiet', '--hard', 'HEAD~');
  expect((await handIn(agent)).unsafe).toBeNull();

  agent.git('reset', '--quiet', '--soft', 'HEAD~2');
  agent.git('commit', '--quiet', '-m', 'Keep both');
  expect((await handIn(agent)).excusable).toEqual(['creds.txt']);
  agent.commit({ 'creds.txt': 'user=shop-bot\n' });
  expect((await handIn(agent)).unsafe).toBeNull();
});
