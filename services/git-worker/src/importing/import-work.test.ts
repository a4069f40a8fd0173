import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { makeProject, refusal } from '../fixtures/worker.ts';

const kept = (owner) => owner.git('for-each-ref', '--format=%(objectname)', 'refs/bloom/kept');

describe('importing', () => {
  it("shows the work on its branch, with a diff that holds nobody else's", async () => {
    const { owner, cut, handIn, blob } = makeProject();
    const agent = await cut();
    const head = agent.commit({ 'new file.txt': 'hello\n' });
    agent.git('tag', 'from-the-agent');
    owner.commit({ 'owners.txt': 'meanwhile\n' });

    const imported = await handIn(agent);
    expect(imported).toMatchObject({
      head,
      base: agent.base,
      files: ['new file.txt'],
      unsafe: null,
    });
    expect(blob(imported.diff)).toContain('+hello');
    expect(blob(imported.diff)).not.toContain('meanwhile');
    expect(owner.git('rev-parse', agent.branch)).toBe(head);
    expect(owner.git('tag')).toBe('');
  });

  it("takes a named branch as a person's work, measured against where it goes next", async () => {
    const { owner, route, run } = makeProject();
    const input = { ...route, branch: 'bloom/a', work: null, copied: [], onward: 'main' };
    const take = async () => (await run('ImportWork', { ...input, target: 'login' })).imported;
    expect(await take()).toBeNull();

    owner.git('switch', '-qc', 'login');
    const head = owner.commit({ 'login.txt': '1' });
    expect(await take()).toMatchObject({ head, files: ['login.txt'], carried: true });

    owner.git('switch', '-qc', 'bloom/a');
    owner.commit({ 'own.txt': '1' });
    expect(await take()).toMatchObject({ files: ['own.txt'], carried: undefined });
  });

  it('follows a rewritten history, and keeps the old one', async () => {
    const { owner, cut, handIn, reports } = makeProject();
    const agent = await cut();
    const first = agent.commit({ 'a.txt': '1' });
    await handIn(agent);
    agent.git('reset', '--hard', agent.base);
    const second = agent.commit({ 'a.txt': '2' });
    await handIn(agent);

    expect(owner.git('rev-parse', agent.branch)).toBe(second);
    expect(kept(owner)).toBe(first);
    expect(reports).toEqual([]);
  });

  it("keeps a person's commits on the branch, and says where", async () => {
    const { owner, cut, handIn, reports } = makeProject();
    const agent = await cut();
    agent.commit({ 'a.txt': '1' });
    await handIn(agent);
    owner.git('switch', agent.branch);
    const theirs = owner.commit({ 'mine.txt': 'by hand' });
    const head = agent.commit({ 'a.txt': '2' });

    await handIn(agent);
    expect(owner.git('rev-parse', 'HEAD')).toBe(theirs);
    expect(reports.at(-1).data.text).toMatch(/left bloom\/task as it is.*checked out/);

    owner.git('switch', 'main');
    await handIn(agent);
    expect(owner.git('rev-parse', agent.branch)).toBe(head);
    expect(kept(owner)).toBe(theirs);
    expect(reports.at(-1).data.text).toMatch(/kept at refs\/bloom\/kept/);
  });

  it('takes a branch that a person worked on as it stands', async () => {
    const { run, route, work } = makeProject();
    const { content } = work('by-hand', { 'a.txt': 'a' });
    const take = (branch) => run('ImportWork', { ...route, branch, work: null, copied: [] });
    expect((await take('bloom/by-hand')).imported).toMatchObject({
      head: content.head,
      files: ['a.txt'],
    });
    expect(await take('bloom/none')).toEqual({ imported: null });
  });

  it('never moves the default branch', async () => {
    const { owner, cut, handIn } = makeProject();
    const agent = await cut();
    agent.commit({ 'a.txt': 'a' });
    await expect(handIn(agent, { branch: 'main', target: 'other' })).rejects.toMatchObject(
      refusal('setup', /only through the merge queue/),
    );
    expect(owner.git('rev-parse', 'main')).toBe(agent.base);
  });

  it('blames the work for a bundle that is missing, cut short or not one', async () => {
    const { owner, cut, handIn, bundle } = makeProject();
    const agent = await cut();
    agent.commit({ 'a.txt': 'a' });
    const work = bundle(agent);
    const whole = readFileSync(work.bundle);
    const refused = (given) =>
      expect(handIn(agent, { work: given })).rejects.toMatchObject(
        refusal('work', /cannot import/),
      );

    await refused({ ...work, bundle: `${work.bundle}.gone` });
    await refused({ ...work, bundle: agent.path });
    for (const content of [whole.subarray(0, -30), 'text']) {
      writeFileSync(work.bundle, content);
      await refused(work);
    }
    writeFileSync(work.bundle, whole);
    await refused({ ...work, head: 'f'.repeat(40) });
    expect(owner.git('branch', '--list', agent.branch)).toBe('');
  });

  it('refuses a tree that would write into .git', async () => {
    const { cut, handIn } = makeProject();
    const agent = await cut();
    const inner = Buffer.from(agent.git('rev-parse', 'HEAD^{tree}'), 'hex');
    writeFileSync(`${agent.path}/tree`, Buffer.concat([Buffer.from('40000 .git\0'), inner]));
    const tree = agent.git('hash-object', '-w', '-t', 'tree', '--literally', 'tree');
    agent.git('update-ref', 'HEAD', agent.git('commit-tree', '-p', 'HEAD', '-m', 'Bad', tree));
    await expect(handIn(agent)).rejects.toMatchObject(refusal('work', /hasDotgit/));
  });

  it('shows the reviewer files that attributes would hide', async () => {
    const { cut, handIn, blob } = makeProject({ '.gitattributes': '*.js -diff\n' });
    const agent = await cut();
    agent.commit({ 'a.js': 'hidden();\n' });
    expect(blob((await handIn(agent)).diff)).toContain('+hidden();');
  });

  it('marks unrelated history and an oversized diff as unsafe', async () => {
    const { cut, handIn } = makeProject();
    const agent = await cut();
    const part = (letter) => `${letter.repeat(1023)}\n`.repeat(7 * 1024);
    agent.commit({ 'a.txt': part('a'), 'b.txt': part('b'), 'c.txt': part('c') });
    expect((await handIn(agent)).unsafe).toMatch(/over 20 MiB/);
    agent.git('switch', '--orphan', 'fresh');
    agent.commit({ 'a.txt': 'a' });
    expect((await handIn(agent)).unsafe).toMatch(/shares no history/);
  });
});

describe('a copied env file', () => {
  const SECRET = 'KEY=open-sesame-0123456789\nDB_PASSWORD=postgres\n';
  async function withEnv(files = {}) {
    const project = makeProject({ '.gitignore': '.env\n', ...files });
    project.owner.write({ '.env': SECRET });
    return { ...project, agent: await project.cut() };
  }

  it.each([
    ['committed', [{ '.env': SECRET }]],
    ['edited and committed', [{ '.env': `${SECRET}MORE=1\n` }]],
    ['committed and deleted', [{ '.env': SECRET }, { '.env': null }]],
    ['pasted from', [{ 'a.js': "connect('open-sesame-0123456789');" }]],
    ['renamed', [{ 'config/settings.txt': SECRET }]],
  ])('stops the work if %s, until the branch is rewritten', async (_, commits) => {
    const { owner, agent, handIn, blob } = await withEnv();
    for (const files of commits) agent.commit(files);
    const { unsafe, diff } = await handIn(agent);
    expect(unsafe).toMatch(/holds a secret/);
    expect(blob(diff)).not.toContain('sesame');
    expect(owner.git('branch', '--list', agent.branch)).toBe('');

    agent.git('reset', agent.base);
    agent.commit({ 'a.js': "import 'postgres';" });
    expect((await handIn(agent)).unsafe).toBeNull();
  });

  it.each([
    ['CRLF and a BOM', `\uFEFF${SECRET.replaceAll('\n', '\r\n')}`],
    ['CR alone', SECRET.replaceAll('\n', '\r')],
  ])('stops the work if pasted from, when saved with %s', async (_, text) => {
    const { owner, agent, handIn } = await withEnv();
    owner.write({ '.env': text });
    agent.commit({ 'a.js': "connect('open-sesame-0123456789');" });
    expect((await handIn(agent)).unsafe).toMatch(/holds a secret/);
  });

  it.each([
    ['pasted from', { 'a.js': "connect('open-sesame-0123456789');" }],
    ['put in the place of', { '.env.production': 'A=1' }],
  ])('stops the work if it was withheld, and is %s', async (_, files) => {
    const { owner, cut, handIn } = makeProject({ '.gitignore': '.env*\n' });
    owner.write({ '.env.production': SECRET });
    const agent = await cut();
    expect(agent.copied).toEqual([]);
    agent.commit(files);
    expect((await handIn(agent)).unsafe).toMatch(/holds a secret/);
  });

  it('is no leak where the repo already holds the same text', async () => {
    const { agent, handIn } = await withEnv({ '.env.example': SECRET });
    agent.commit({ '.env.example': null, 'config/env.example': SECRET });
    expect((await handIn(agent)).unsafe).toBeNull();
  });

  it('is no leak in work with no commit, after the owner has deleted it', async () => {
    const { owner, agent, handIn } = await withEnv();
    owner.write({ '.env': null });
    expect(await handIn(agent)).toMatchObject({ files: [], unsafe: null });
  });
});
