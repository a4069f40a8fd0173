import { join } from 'node:path';
import { describeWith, makeRepo, repoAt, sharedBloom, startPostgresServer } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { givenPlan } from '../tasks/fixtures/plan-folder.ts';

const bloom = sharedBloom({ env: { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' } });
const { ok, run, json } = bloom;

/** With its wrapping undone. */
const said = async (args, options) => {
  const { stdout } = await ok(args, options);
  return stdout.replace(/\s+/g, ' ');
};

const read = async (path) => (await bloom.http(`/api/${path}`)).json();

const history = (id) =>
  Promise.all(
    ['prds', 'decisions', 'graph', 'landings', 'cost'].map((part) =>
      read(`projects/${id}/${part}`),
    ),
  );

/** Changes R1 in conversation, and keeps the decision that follows. */
async function change(words) {
  expect(await said(['say', 'shop', `Change R1 to ${words}`])).toContain(
    'Do you approve this change?',
  );
  expect(await said(['say', 'shop', 'yes'])).toContain('Shall I record this decision');
  expect(await said(['questions'])).toMatch(/bloom answer \S+ "<yes, no, or what to change>"$/);
  const refused = await run(['approve', 'shop']);
  expect([refused.exitCode, refused.stderr]).toEqual([
    1,
    expect.stringContaining('never saves a decision'),
  ]);
  await ok(['say', 'shop', 'yes']);
  await ok(['status', 'shop', '--wait']);
}

describeWith('PostgreSQL', 'bloom why', () => {
  it('explains a line from any checkout and either database, until its project is deleted', async () => {
    // Given a project that shipped, and whose requirement and decision were then replaced
    const repo = makeRepo({ 'README.md': 'Shop\n', 'docs/adr/2024-05-01-old.md': '# Old\n' });
    const here = { cwd: repo.path };
    const { id } = await json([
      'new',
      'Use CSV instead of XML',
      '--name',
      'shop',
      '--repo',
      repo.path,
      '--yes',
      '--wait',
    ]);
    const [
      {
        items: [prd],
      },
      ,
      ,
      { items: landings },
    ] = await history(id);
    await change('Use JSON instead of CSV');
    const landing = landings.find(({ decisions }) => decisions.length > 0);
    const [file] = landing.files;

    // Then its first lines have the whole chain, as it was and as it is
    const line = await said(['why', `${file}:1`], here);
    expect(line).toContain(`${landing.task.title} (${landing.task.id}), in shop`);
    expect(line).toContain(
      `Then, in revision 1 of the PRD: ${prd.requirements[0].text} Now: Use JSON instead of CSV`,
    );
    expect(line).toMatch(/0001 Use CSV .* Since superseded by 0002 Use JSON\./);
    expect(line).toContain(`${landing.commit.slice(0, 8)} landed on main`);
    expect(line).toContain(`✓ ${landing.review.criteria[0].criterion}`);
    expect(line).toMatch(
      /owner approved the PRD \(prd-1\) automatically.* Cost \$0\.00 .* Simulated .*fake/,
    );
    expect(line).not.toContain('Today it is');
    const other = landings.find(({ requirements }) => requirements[0].id === 'R2');
    expect(await said(['why', '--task', other.task.id], here)).toMatch(
      / R2 .* Today it is unproven\. Not checked: /,
    );
    expect(await said(['why', '--task', landing.task.id], here)).toMatch(
      /is done, and merged into main\. Task /,
    );
    expect(await said(['decisions', 'shop'])).toMatch(
      /0001 superseded by 0002 .* 0002 accepted .* R1 unproven - 1 of 1 merged/,
    );
    expect((await ok(['decisions', 'shop'])).stderr.replace(/\s+/g, ' ')).toMatch(
      /docs\/adr\/2024-05-01-old\.md, in \S+, is passed over .* named by its date/,
    );
    expect(await said(['decisions', 'shop', '--graph'])).toMatch(
      /^flowchart LR .*-->\|supersedes\|/,
    );
    expect(await said(['decisions', 'shop', '--show', '1'])).toContain(
      `Built on it ${landing.task.id}`,
    );
    expect(await said(['status', 'shop', '--at', String(prd.position)])).toMatch(
      /Status planning .* revision 1,/,
    );

    // When a person renames the file and adds to it, each line keeps its own story
    const text = repo.read(file);
    repo.commit({ [file]: null, 'lib/new name.md': `${text}A person wrote this.\n` }, 'Tidy up');
    repo.write({ 'lib/new name.md': `${repo.read('lib/new name.md')}Not yet committed.\n` });
    const inLib = { cwd: join(repo.path, 'lib') };
    expect(await said(['why', 'new name.md:1'], inLib)).toContain(`It was written at ${file}:1.`);
    expect(await said(['why', 'new name.md'], inLib)).toMatch(
      /from \d tasks? of Bloom's .* not Bloom's work\. .* by Owner, .*: Tidy up Line \d+ This is not committed/,
    );
    expect(await said(['why', 'PRD.md:1'], here)).toContain('Bloom wrote it for shop');
    expect(await run(['why', 'README.md:9'], here)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('has 1 line'),
    });

    // And a worktree, another clone and no checkout at all give the same landing
    const [worktree, clone] = ['worktree', 'clone'].map((name) => repoAt(join(bloom.cwd, name)));
    repo.git('worktree', 'add', '-q', '-b', 'side', worktree.path);
    repo.git('clone', '-q', '.', clone.path);
    for (const each of [worktree, clone]) {
      each.commit({ 'lib/new name.md': `Only here.\n${each.read('lib/new name.md')}` });
      const reasonAt = async (n) =>
        (await json(['why', `lib/new name.md:${n}`], { cwd: each.path })).reasons[0];
      expect((await reasonAt(1)).kind).toBe('unmerged');
      expect(await reasonAt(2)).toMatchObject({
        lines: [{ from: 2 }],
        landing: { commit: landing.commit },
      });
    }
    const ask = () => json(['why', 'lib/new name.md:1', '--project', 'shop']);
    expect((await ask()).reasons[0].landing.commit).toBe(landing.commit);

    // When the last decision is deprecated, its file says so
    await ok(['decisions', 'shop', '--deprecate', '2']);
    const statuses = async () =>
      (await read(`projects/${id}/decisions`)).items.map(({ status }) => status);
    await expect.poll(statuses).toEqual(['superseded', 'deprecated']);

    // And PostgreSQL builds the same rows from the log
    const before = [await history(id), await ask()];
    expect(before[0][0].items.map(({ revision }) => revision)).toEqual([1, 2]);
    expect(before[0][4].overTime.length).toBeGreaterThan(0);
    const postgres = await startPostgresServer();
    onTestFinished(postgres.stop);
    await ok(['down']);
    await ok(['up', '--detach'], { env: { BLOOM_DATABASE_URL: await postgres.createDatabase() } });
    onTestFinished(() => ok(['down']));
    expect([await history(id), await ask()]).toEqual(before);

    // When it is archived and then deleted in conversation, only a clear yes does it
    await ok(['archive', 'shop']);
    expect(await json(['projects'])).toEqual([]);
    expect(await json(['projects', '--all'])).toMatchObject([{ status: 'archived' }]);
    await ok(['resume', 'shop']);
    expect(await said(['say', 'shop', 'Delete it'])).toContain('Delete shop?');
    expect((await run(['approve', 'shop'])).exitCode).toBe(1);
    expect(await said(['say', 'shop', 'yes'])).toBe('The project is deleted.');
    expect(await said(['why', 'lib/new name.md:1'], here)).toContain(
      `names the task ${landing.task.id} of the Bloom project ${id}. That project was deleted`,
    );
  });
});

it('says what a task waits for, and what a deletion would leave', async () => {
  const plan = givenPlan(
    bloom,
    `tasks:
  - { id: schema, title: Design the schema }
  - { id: api, title: Serve it, depends_on: [schema] }
  - { id: page, title: Show it, depends_on: [api] }
`,
  );
  await plan.text('block', 'schema', 'Which database?');

  expect(await said(['why', '--task', 'page'], { cwd: plan.cwd })).toMatch(
    /└─ api: .* └─ schema: Design the schema \(blocked\)\. .*Which database\? .* until a person sees to schema\./,
  );

  const refused = await run(['delete', plan.name]);
  expect(refused.exitCode).toBe(2);
  expect(refused.stderr).toMatch(/stay on disk:\n.*tasks\.yaml\n\nPass --yes/);
  const { id } = await json(['delete', plan.name, '--yes']);
  expect((await read(`projects/${id}`)).status).toBe(404);
  expect(plan.read('tasks.yaml')).toContain('Design the schema');
});

it('says that a file or a repo is missing, where it might ask for a project', async () => {
  for (const name of ['one', 'other']) await ok(['new', 'An idea', '--name', name]);
  expect(await run(['why', 'shop/nope.ts:42'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('There is no file shop/nope.ts here.'),
  });
  expect((await run(['workspace', 'start', './nope'])).stderr).toMatch(/no repo at .*\/nope\./);
});
