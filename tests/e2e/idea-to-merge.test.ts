import {
  describeWith,
  jobOf,
  readConversation,
  SERVICES,
  startBloom,
  startPostgres,
  startServices,
} from '@bloom/testing';
import { execa } from 'execa';
import pg from 'pg';
import { expect, it } from 'vitest';
import { claimedTasks, landedOn, landedTasks } from './fixtures/history.ts';
import { expectRebuildToChangeNothing } from './fixtures/read-models.ts';
import {
  CSV,
  FINDING,
  makeShop,
  PLAN,
  QUESTION,
  REVISION,
  SIDE_BY_SIDE,
  startShopModel,
} from './fixtures/shop.ts';

// The Anthropic SDK and the Claude Code binary are the real ones. Only the model's replies are scripted.

const timeout = 900_000;

async function planTheExport(bloom, shop) {
  const asked = await bloom.run(['new', 'add CSV export', '--repo', shop.path, '--wait', '--json']);
  expect(asked.exitCode, asked.stderr).toBe(3);
  expect(asked.stderr).toContain(QUESTION);
  const { id, simulated } = JSON.parse(asked.stdout);
  expect(simulated).toEqual([]);

  const draft = await bloom.ok(['say', id, 'A spreadsheet.']);
  expect(draft.stdout).toMatch(/R2.*Fields are quoted/);
  expect(draft.stdout).not.toContain('R3');
  const revised = await bloom.ok(['say', id, REVISION]);
  expect(revised.stdout).toMatch(/R3.*in pounds/);
  expect(landedOn(shop)).toEqual([]);

  shop.write({ 'ideas.txt': 'Sell mugs too.\n' });
  const planned = await bloom.run(['approve', id, '--wait']);
  expect(planned.exitCode, planned.stderr).toBe(3);
  const [approval] = await bloom.json(['questions', '--project', id]);
  for (const named of ['`node --test`', '`main`', 'ideas.txt']) {
    expect(approval.document).toContain(named);
  }
  expect(await bloom.json(['list', '--project', id])).toEqual([]);
  return id;
}

async function expectTheExportInTheRepo(shop, id) {
  const [prd, ...tasks] = landedOn(shop);
  expect(prd).toMatchObject({ project: id, task: '' });
  expect(shop.read('PRD.md')).toMatch(/R1[^]*R2[^]*R3.*in pounds/);
  expect(tasks.map(({ task }) => task).slice(3)).toEqual(['export', 'docs']);
  expect(Object.fromEntries(tasks.map(({ task, requirements }) => [task, requirements]))).toEqual({
    fields: 'R2',
    money: 'R3',
    dates: 'R1',
    export: 'R1, R2, R3',
    docs: 'R1',
  });

  expect(shop.git('status', '--porcelain')).toBe('?? ideas.txt');
  expect(shop.git('ls-files', '.env')).toBe('');
  expect(shop.read('README.md')).toContain('`csv()` exports the orders.');
  const node = async (...args) => (await execa(process.execPath, args, { cwd: shop.path })).stdout;
  expect(await node('--test')).toMatch(/pass 5\n. fail 0/);
  expect(await node('-e', "import('./src/export.js').then((it) => console.log(it.csv()))")).toBe(
    CSV,
  );
}

async function expectTheStoryInTheLog(bloom, id, model) {
  const events = await bloom.events(id);
  const about = (...types) =>
    events.filter(({ type }) => types.includes(type)).map(({ type, data }) => [type, data.task]);
  expect(about('TurnBegan', 'TurnEnded').slice(0, 3).sort()).toEqual(
    SIDE_BY_SIDE.map((task) => ['TurnBegan', task]).sort(),
  );
  expect(about('WorkSentBack')).toEqual([['WorkSentBack', 'fields']]);
  expect(JSON.stringify(events)).not.toContain(model.env.ANTHROPIC_API_KEY);

  const show = (task) => bloom.json(['show', task, '--project', id]);
  expect((await show('fields')).reviews).toMatchObject([{ approved: false }, { approved: true }]);
  expect((await show('export')).notes).toMatchObject([{ text: 'Its tests pass in my workspace.' }]);
  const transcript = await bloom.ok(['logs', 'money', '--project', id]);
  expect(transcript.stdout).toMatch(/src\/money\.js[^]*I built money\./);

  const cost = await bloom.json(['cost', id]);
  expect(cost.total.tokens.input).toBe(100 * model.requests.length);
  expect(cost.spentUsd).toBeGreaterThan(0);
}

function expectTheModelToHaveBeenTold(model) {
  const sentTo = (job) => model.requests.filter((request) => jobOf(request) === job);
  const told = (job) => sentTo(job).map((request) => JSON.stringify(readConversation(request)));
  expect(told('Clarify')[0]).toMatch(/<map-[^]*README\.md/);
  expect(told('WritePrd')[0]).toContain('A spreadsheet.');
  expect(told(null).find((text) => text.includes('Task id: export'))).toContain('I built money.');
  expect(sentTo('WritePlan')[0].headers['user-agent']).toMatch(/^Anthropic\/JS/);
  expect(sentTo(null)[0].headers['user-agent']).toMatch(/^claude-cli\//);
}

async function fromIdeaToMerge(bloom, model) {
  const shop = makeShop();
  const id = await planTheExport(bloom, shop);
  const built = await bloom.ok(['approve', id, '--wait']);
  expect(built.stderr).toContain(FINDING);
  expect(built.stderr).toContain('5 of 5 tasks done');

  await expectTheExportInTheRepo(shop, id);
  expect(Object.keys(await claimedTasks(bloom, id))).toEqual(Object.keys(PLAN));
  expect(await claimedTasks(bloom, id)).toEqual(landedTasks(shop, id));
  await expectTheStoryInTheLog(bloom, id, model);
  expectTheModelToHaveBeenTold(model);
  await expectRebuildToChangeNothing(bloom, id);
}

it('takes an existing repo from an idea to merged code', { timeout }, async () => {
  const model = await startShopModel();
  await fromIdeaToMerge(await startBloom({ env: model.env }), model);
});

describeWith('PostgreSQL', 'six separate processes on PostgreSQL', () => {
  it('do the same, and each stops in good order', { timeout }, async () => {
    const [model, { url }] = [await startShopModel(), await startPostgres()];
    const bloom = await startServices({ env: model.env, databaseUrl: url });
    await fromIdeaToMerge(bloom, model);

    const database = new pg.Client(url);
    await database.connect();
    const { rowCount } = await database.query('select from tasks').finally(() => database.end());
    expect(rowCount).toBe(5);
    const ended = await Promise.all(SERVICES.map((name) => bloom.kill(name, 'SIGTERM')));
    expect(ended.map(({ exitCode }) => exitCode)).toEqual(SERVICES.map(() => 0));
  });
});
