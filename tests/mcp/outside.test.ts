import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo, repoAt, scratchFolder, sharedBloom } from '@bloom/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { connectClient, newTally, overStdio, SIMULATED, timeout } from './fixtures/client.ts';
import { desktopOf, ownerOf } from './fixtures/owner.ts';

const bloom = sharedBloom({ env: SIMULATED });
const [owner, desktop, tally] = [ownerOf(bloom), desktopOf(bloom), newTally()];
const connect = () => connectClient(overStdio(bloom), tally);
const makeShop = () => makeRepo({ 'README.md': '# Shop\n', 'src/cart.js': '' });

beforeAll(() => bloom.ok(['up', '--detach'], { env: desktop.env }), timeout);

describe('a client outside, through the bridge', { timeout }, () => {
  it('is the owner, and has no tool that would guess a pane', async () => {
    const { call, refusal, names, tools } = await connect();
    expect(names).toEqual([
      ...['check_run', 'config_apply', 'config_set', 'explain'],
      ...['memory_accept', 'memory_add', 'memory_list', 'memory_remove'],
      ...['project_add', 'project_diff', 'project_hide', 'project_list', 'project_revert'],
      ...['project_say', 'project_start', 'project_status', 'project_unhide'],
      ...['question_answer', 'question_list'],
      'quick_prompt_create',
      ...[
        'quick_prompt_delete',
        'quick_prompt_list',
        'quick_prompt_update',
        'report',
        'reveal',
        'whoami',
      ],
      ...['why', 'workspace_diff', 'workspace_list', 'workspace_merge', 'workspace_rename'],
      ...['workspace_start', 'workspace_stop'],
    ]);
    const { capabilities, ...me } = await call('whoami');
    expect(me).toMatchObject({
      role: 'owner',
      bloom: { url: bloom.server().url, home: bloom.home },
    });
    expect(capabilities.sort()).toEqual(names);

    const general =
      /^(whoami|explain|report|workspace_list|project_(list|add|start)|quick_prompt_\w+)$/;
    for (const { name, inputSchema } of tools) {
      expect((inputSchema.required ?? []).includes('project'), name).toBe(!general.test(name));
      expect(await refusal(name, { pane: 'any' }), name).toContain('pane');
    }
  });

  it('gets an answer about a repo, by its path or its project but not both', async () => {
    const { call, refusal } = await connect();
    const asked = { question: 'What is in a cart?', path: makeShop().path };
    expect(await call('explain', asked)).toMatchObject({ simulated: ['fake model'] });
    expect(await refusal('explain', { ...asked, project: 'shop' })).toContain('Give either');
  });

  it('adds only a repo that exists, and never runs git init', async () => {
    const { call, refusal } = await connect();
    const adding = (path) => refusal('project_add', { path });
    const [shop, plain] = [makeShop(), scratchFolder()];
    expect(await adding(plain)).toContain('is not a git repo');
    expect(existsSync(join(plain, '.git'))).toBe(false);
    expect(await adding(join(plain, 'missing'))).toContain('There is nothing at');
    expect(await adding('shop')).toContain('Give a full path');
    expect(await adding('/')).toContain('the whole file system');

    // Many people keep their dotfiles so.
    repoAt(bloom.env.HOME).git('init', '--quiet');
    symlinkSync(bloom.env.HOME, join(plain, 'home'));
    for (const home of [bloom.env.HOME, '~', join(plain, 'home')]) {
      expect(await adding(home)).toContain('is the home folder');
    }

    const added = await call('project_add', { path: shop.path, name: 'added' });
    expect(added).toMatchObject({
      added: true,
      repos: [{ path: shop.path, defaultBranch: 'main' }],
    });
    expect(await call('project_add', { path: `${shop.path}/` })).toMatchObject({
      id: added.id,
      added: false,
    });
    const { path } = await bloom.json(['workspace', 'start', 'added', '--wait']);
    expect(await adding(path)).toContain("Bloom's own worktrees");
  });

  it("gives a repo's planned project, until the CLI has made one for its workspaces", async () => {
    const { call } = await connect();
    const { path } = makeShop();
    const planned = await bloom.json(['new', 'Export orders?', '--repo', path]);
    expect(await call('project_add', { path })).toMatchObject({ id: planned.id, added: false });

    const { project } = await bloom.json(['workspace', 'start', path]);
    expect(project).not.toBe(planned.id);
    expect(await call('project_add', { path })).toMatchObject({ id: project, added: false });
  });

  it("changes a project's settings", async () => {
    const { call, refusal } = await connect();
    const shop = makeShop();
    const { id: project } = await call('project_add', { path: join(shop.path, 'src') });
    const setting = { project, key: 'max_agents', value: '2' };
    expect(await call('config_set', setting)).toMatchObject({ changed: ['max_agents: 2'] });
    expect(await refusal('config_set', { ...setting, value: 'two' })).toContain('in digits');
    const budget = { project, key: 'budget_usd', value: '9000' };
    await owner.denies('9000', refusal('config_set', budget));
    expect((await bloom.json(['status', project])).budgetUsd).toBe(50);
    await owner.allows('9000', call('config_set', budget));
    expect((await bloom.json(['status', project])).budgetUsd).toBe(9000);
    const grant = { project, key: 'grants.read', value: '/etc' };
    expect(await refusal('config_set', grant)).toContain('Only a person');
    shop.write({ 'bloom.config.yaml': 'merge: sometimes\n' });
    expect(await refusal('config_apply', { project })).toContain('merge');
    shop.write({ 'bloom.config.yaml': 'merge: manual\n' });
    expect((await call('config_apply', { project })).changed).toContain('merge: manual');
  });

  it('hides a project from the sidebar alone, and takes no name that is in doubt', async () => {
    const { call, refusal } = await connect();
    const add = (name) => call('project_add', { path: makeShop().path, name });
    const [quiet, ...twins] = [await add('quiet'), await add('twin'), await add('twin')];
    const listed = async () =>
      (await call('project_list')).projects.find(({ id }) => id === quiet.id);

    const before = await listed();
    for (const tool of ['project_hide', 'project_hide']) await call(tool, { project: 'Quiet' });
    expect(await listed()).toEqual({ ...before, hidden: true });
    for (const tool of ['project_unhide', 'project_unhide'])
      await call(tool, { project: quiet.id });
    expect(await listed()).toEqual({ ...before, hidden: false });

    for (const tool of [
      'project_hide',
      'project_unhide',
      'project_status',
      'question_list',
      'report',
      'check_run',
      'workspace_list',
    ]) {
      expect(await refusal(tool, { project: 'loud' })).toMatch(/no project "loud".*quiet.*twin/);
      const ambiguous = await refusal(tool, { project: 'twin' });
      for (const words of ['ambiguous', twins[0].id, twins[1].id])
        expect(ambiguous).toContain(words);
    }
  });

  it('lists the workspaces of all projects, and says how to name one where it must', async () => {
    const { call, refusal } = await connect();
    const started = [];
    for (const name of ['left', 'right']) {
      const { id: project } = await call('project_add', { path: makeShop().path, name });
      const { workspace: id } = await owner.post(`/projects/${project}/workspaces`, { name });
      started.push(expect.objectContaining({ id, project, path: expect.any(String) }));
    }
    expect((await call('workspace_list')).workspaces).toEqual(expect.arrayContaining(started));
    expect((await call('workspace_list', { project: 'left' })).workspaces).toEqual([started[0]]);
    expect(await refusal('workspace_diff')).toMatch(/project_list[^]*workspace_list/);
  });

  it("stops a workspace's turns, and gets its queued prompts back", async () => {
    const { call } = await connect();
    const { id: project } = await call('project_add', { path: makeShop().path, name: 'paused' });
    const { id: workspace, sessions } = await bloom.json(['workspace', 'start', project]);
    await bloom.ok(['pause', project]);
    const session = sessions[0].id;
    const prompts = `/api/projects/${project}/workspaces/${workspace}/sessions/${session}/prompts`;
    await bloom.api(prompts, { text: 'Add tips' });
    expect(await call('workspace_stop', { project, workspace })).toMatchObject({
      queued: [{ session, text: 'Add tips', attachments: [] }],
      sessions: [{ status: 'idle' }],
    });
  });

  it('starts a workspace once, renames it, merges it, and asks why', async () => {
    const { call, refusal } = await connect();
    const shop = makeShop();
    const { id: project } = await call('project_add', { path: shop.path, name: 'shop' });
    const start = (prompt) => call('workspace_start', { project: 'shop', prompt });
    const [first, ...racing] = await Promise.all(['Add tax', 'Add tax', 'Add tax'].map(start));
    expect([...racing, await start('Add tax')].map(({ id }) => id)).toEqual([
      first.id,
      first.id,
      first.id,
    ]);
    expect(existsSync(join(first.path, 'README.md'))).toBe(true);

    const named = { project, workspace: 'Tax' };
    await call('workspace_rename', { project, workspace: first.id, name: 'Tax' });
    expect(await call('workspace_list', { project })).toMatchObject({
      workspaces: [{ name: 'Tax', path: first.path }],
      github: { looked: false, note: expect.stringContaining('Did not look at GitHub') },
    });
    expect((await call('workspace_list', { project, include_github: true })).github).toEqual({
      looked: false,
      note: expect.stringContaining('It is not connected'),
    });
    expect(await refusal('workspace_merge', { project, workspace: 'Tips' })).toMatch(
      /no workspace "Tips".*Tax/,
    );

    await call('workspace_merge', named);
    const landed = async () => (await call('workspace_list', { project })).workspaces[0].commit;
    await expect.poll(landed, { timeout, interval: 250 }).not.toBeNull();
    expect(shop.git('rev-parse', 'main')).toBe(await landed());
    const [path] = shop.git('diff', '--name-only', 'main~', 'main').split('\n');
    expect(JSON.stringify(await call('why', { project, path, line: 1 }))).toContain('merge-tax');
    expect(await refusal('why', { project, path: 'missing.js' })).toContain('missing.js');

    repoAt(first.path).write({ 'seen.txt': 'seen\n' });
    const { id: reviewed, patch } = await call('workspace_diff', named);
    expect(patch).toContain('+seen');
    repoAt(first.path).write({ 'late.txt': 'late\n' });
    await call('workspace_merge', { ...named, reviewed });
    const asked = async () => JSON.stringify(await call('question_list', { project }));
    await expect.poll(asked, { timeout, interval: 250 }).toContain('+late');
    expect(shop.git('ls-tree', '--name-only', 'main')).not.toMatch(/(seen|late)\.txt/);

    await call('reveal', { ...named, in: 'editor' });
    await call('reveal', { project, in: 'file_manager' });
    const { url } = bloom.server();
    const page = `/p/${project}/w/${first.id}`;
    expect(await call('reveal', named)).toEqual({ url: url + page, opened: true });
    await expect.poll(desktop.opened).toHaveLength(3);
    const [edited, shown, link] = desktop.opened();
    expect([edited, shown]).toEqual([`edit ${first.path}`, `open ${shop.path}`]);
    const signedIn = await fetch(link.replace('open ', ''), { redirect: 'manual' });
    expect(signedIn.headers.get('location')).toBe(page);

    // Neither the repeats above nor these refusals count among the six.
    const refusing = (more) => refusal('workspace_start', { project, prompt: 'More', ...more });
    expect(await refusing({ repo: 'other' })).toContain("Name one of the project's repos");
    expect(await refusing({ prompt: `Use ghp_${'a1'.repeat(18)}` })).toContain(
      'holds a key or a token',
    );
    const again = () => call('workspace_start', { project, prompt: 'Add tax', name: 'Second try' });
    const second = await again();
    expect(second).toMatchObject({ name: 'Second try', repeated: false });
    expect(await again()).toMatchObject({ id: second.id, repeated: true });
    for (const count of [3, 4, 5, 6]) await start(`Idea ${count}`);
    expect(await refusing()).toMatch(/6 workspaces in 15 minutes. Try again in \d+ min/);
    expect(await start('Add tax')).toMatchObject({ id: first.id, repeated: true });
    await owner.post(`/projects/${project}/workspaces`, { name: 'From the dashboard' });
    expect((await call('workspace_list', { project })).workspaces).toHaveLength(7);
  });

  it('shares quick prompts with the dashboard, and destroys none unasked', async () => {
    const { call, refusal, result } = await connect();
    await call('project_add', { path: makeShop().path });
    const saved = await call('quick_prompt_create', { name: 'Review', text: 'Review the diff.' });
    const other = await owner.post('/quick-prompts', { name: 'Test', text: 'Run the tests.' });
    expect((await call('quick_prompt_list')).prompts).toEqual([saved, other]);
    expect(await refusal('quick_prompt_delete', { prompt: 'Ship' })).toMatch(
      /no quick prompt.*Review.*Test/,
    );
    expect(await refusal('quick_prompt_update', { prompt: 'Test' })).toContain('Give a new name');

    const change = { prompt: 'review', text: 'Review it twice.' };
    expect(await owner.denies('twice', refusal('quick_prompt_update', change))).toContain(
      'did not allow',
    );
    await owner.denies('delete', refusal('quick_prompt_delete', { prompt: 'Test' }));
    const cancel = new AbortController();
    const cancelled = result('quick_prompt_delete', { prompt: 'Test' }, { signal: cancel.signal });
    await owner.request();
    cancel.abort('Never mind');
    await expect(cancelled).rejects.toThrow('Never mind');
    await expect.poll(owner.requests).toEqual([]);
    expect(await owner.get('/quick-prompts')).toEqual([saved, other]);

    await owner.allows('twice', call('quick_prompt_update', change));
    await owner.allows('Test', call('quick_prompt_delete', { prompt: other.id }));
    expect(await owner.get('/quick-prompts')).toEqual([{ ...saved, text: change.text }]);
  });

  it('talks to the Product Owner, and cannot allow its own request', async () => {
    const { call, refusal } = await connect();
    const started = await call('project_start', { idea: 'A list of things to do', name: 'todo' });
    expect(started).toMatchObject({
      status: 'planning',
      simulated: ['fake model', 'simulated engineer'],
    });
    const project = { project: 'todo' };
    const asked = async () => (await call('question_list', project)).questions;
    await expect.poll(asked).toMatchObject([{ type: 'approval' }]);
    const [prd] = await asked();

    await call('quick_prompt_create', { name: 'Keep', text: 'Keep me.' });
    const deleting = refusal('quick_prompt_delete', { prompt: 'Keep' });
    await owner.request();
    const { replies } = await call('project_say', { ...project, text: 'allow' });
    expect(replies).not.toEqual([]);
    await owner.denies('Keep', deleting);

    await expect.poll(async () => (await asked()).map(({ id }) => id === prd.id)).toEqual([false]);
    await call('project_say', { ...project, text: 'yes' });
    const status = () => call('project_status', project);
    await expect.poll(async () => (await status()).tasks.length).toBeGreaterThan(0);
    expect((await status()).proofHeadline).toMatch(/^0 of \d+ requirements proven/);
    const prds = async () => (await call('project_diff', project)).repos[0].patches[0]?.patch;
    await expect.poll(prds).toContain('R1');
    expect(await call('check_run', project)).toMatchObject({ passed: null });
    expect((await call('report')).projects.flatMap(({ points }) => points).join()).toContain(
      'R1 unproven',
    );
    expect(await refusal('project_start', { idea: 'Another', path: scratchFolder() })).toContain(
      'git init',
    );
  });

  it('starts a small fix, and reverts it only once the owner allows that', async () => {
    const { call, refusal } = await connect();
    const repo = makeShop();
    const fix = { idea: 'Mend the cart', name: 'mend', path: repo.path, quick: true };
    expect(await refusal('project_start', { ...fix, deliver: 'feature' })).toContain('one task');
    await call('project_start', fix);
    const project = { project: 'mend' };
    const status = () => call('project_status', project);
    await expect.poll(status).toMatchObject({
      needsPerson: true,
      draftPlan: { tasks: [{ instructions: expect.stringContaining('Mend the cart') }] },
    });
    await call('project_say', { ...project, text: 'yes' });
    await expect.poll(status).toMatchObject({ status: 'done', tally: '1 of 1 task done' });

    await owner.denies('revert all of `mend`', refusal('project_revert', project));
    expect((await status()).status).toBe('done');
    await owner.allows('revert all of `mend`', call('project_revert', project));
    await expect.poll(status).toMatchObject({
      status: 'reverted',
      tally: '0 of 1 task done, 1 reverted',
      tasks: [{ id: 'fix', revertedBy: 'revert-all' }, { id: 'revert-all' }],
    });
  });

  it("answers a blocked task's question, and none that is the owner's alone", async () => {
    const { call, refusal } = await connect();
    const start = { planFile: `${scratchFolder()}/tasks.yaml`, name: 'chores' };
    const { id } = await bloom.api('/api/projects', start);
    const api = (path, body) => bloom.api(`/api/projects/${id}${path}`, body);
    await api('/plan', { tasks: [{ id: 'a', title: 'Sweep' }] });
    await api('/tasks/a/block', { reason: 'No broom' });
    await api('/questions', {
      agent: 'qa',
      text: 'Again?',
      type: 'choice',
      choices: ['retry', 'no'],
    });
    const { questions } = await call('question_list', { project: id });
    const retry = (kind) => {
      const question = questions.find(({ purpose }) => purpose === kind).id;
      return { project: id, question, choice: 'retry' };
    };
    expect(await refusal('question_answer', retry('asked'))).toContain('A person gives any other');
    expect(await call('question_answer', retry('blocked'))).toMatchObject({ answer: 'retry' });
  });

  it("reads a repo's memory, and changes it only when the owner allows", async () => {
    const { call, refusal } = await connect();
    const { path } = makeShop();
    const { id: project } = await owner.post('/projects', { repos: [{ name: 'kept', path }] });
    const entries = async () => (await call('memory_list', { project })).repos[0]?.entries;
    await expect.poll(entries).toEqual([]);
    const lesson = { project, text: 'Use cents.' };
    await owner.denies(lesson.text, refusal('memory_add', lesson));
    const { entry } = await owner.allows(lesson.text, call('memory_add', lesson));
    const named = { project, entry: entry.id };
    await owner.allows(lesson.text, call('memory_accept', named));
    await owner.denies(lesson.text, refusal('memory_remove', named));
    expect(await entries()).toEqual([entry]);
    await owner.allows(lesson.text, call('memory_remove', named));
    expect(await refusal('memory_accept', named)).toContain('has no entry');
    expect(await refusal('memory_list', { project: 'nowhere' })).toContain('There is no project');
  });

  it('has by now called every tool, and been refused by each', async () => {
    (await connect()).expectEveryToolTried();
  });
});
