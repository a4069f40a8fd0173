import { nameFor } from '@bloom/contracts';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rules } from '@bloom/domain';
import { getBlob, orchestrate } from '@bloom/event-log';
import { IMAGES, makeRepo } from '@bloom/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { useApi } from '../fixtures/api.ts';

const startApi = useApi();
const PROJECTS = '/api/projects';

it.each([
  ['Add CSV export', 'add-csv-export'],
  ['# A shop\r\n\r\nIt sells plants.', 'a-shop'],
  ['Let customers export their order history as CSV', 'let-customers-export-order'],
  ['Let the customers export their orders as CSV', 'let-customers-export-orders'],
  ['Fix the typo in the README', 'fix-typo-readme'],
  ["Don't round totals. They are in cents.", 'dont-round-totals'],
  ['Internationalise administration dashboards', 'internationalise-administration'],
  ['注文をCSVで書き出す', '注文をcsvで書き出す'],
  ['🌸', 'untitled'],
])('names the idea %j %s', (idea, name) => expect(nameFor(idea)).toBe(name));

it('makes nothing twice on a retry, and refuses a key that is reused', async () => {
  const { post, get, logged, runner } = await startApi();
  const start = () => post(PROJECTS, { message: 'Add CSV export' }, { key: 'one' });
  const [first, twin] = await Promise.all([start(), start()]);
  expect(first).toMatchObject({ code: 200, name: 'add-csv-export', warnings: [] });
  expect(twin).toMatchObject({ id: first.id, position: first.position });
  expect(await logged('ProjectStarted')).toMatchObject([{ repos: [{ name: 'add-csv-export' }] }]);
  expect((await post(PROJECTS, { message: 'Another idea' }, { key: 'one' })).code).toBe(422);
  const again = () => post(PROJECTS, { message: 'Add CSV export' }, { key: 'two' });
  const second = await again();
  expect(second.id).not.toBe(first.id);
  expect([second.name, (await again()).name]).toEqual(['add-csv-export-2', 'add-csv-export-2']);

  const fix = { message: 'Fix the total', quick: true };
  const { id, position } = await post(PROJECTS, fix);
  expect((await get(`${PROJECTS}/${id}/workflow?after=${position}`)).graph.name).toBe('quick');
  expect(await post(PROJECTS, { ...fix, settings: { deliver: 'feature' } })).toMatchObject({
    code: 400,
    detail: expect.stringContaining('A small fix is one task'),
  });

  const planned = await post(PROJECTS, { planFile: '/plans/shop/tasks.yaml' });
  expect(planned).toMatchObject({ name: 'shop', folder: '/plans/shop', repos: [] });
  expect((await post(PROJECTS, { planFile: '/plans/./shop/tasks.yaml' })).id).toBe(planned.id);

  const project = `${PROJECTS}/${planned.id}`;
  const question = { agent: 'me', text: 'Which?', type: 'choice', choices: ['red', 'blue'] };
  const asked = await post(`${project}/questions`, question, { key: 'one' });
  expect(asked.question).toMatch(/^q-[0-9a-f]{8}$/);
  expect(await post(`${project}/questions`, question, { key: 'one' })).toEqual(asked);
  expect((await get(`${project}/questions?after=${asked.position}`)).items).toHaveLength(1);
  const answer = (text) => post(`${project}/questions/${asked.question}/answer`, { text });
  expect((await answer('green')).code).toBe(422);
  expect((await answer('red')).code).toBe(200);

  const files = { prd: '', plan: '', tasks: '', guidance: '', references: [] };
  const request = { purpose: 'plan', files, conversation: [] };
  const drafted = await post(`${project}/drafts`, request, { key: 'one' });
  expect(await post(`${project}/drafts`, request, { key: 'one' })).toEqual(drafted);
  expect(await get(`${project}/drafts/${drafted.draft}?after=${drafted.position}`)).toMatchObject({
    status: 'writing',
    draft: null,
  });

  runner.provider = null;
  expect(await start()).toMatchObject({ code: 200, id: first.id, warnings: ['Set a key.'] });
});

it("keeps a draft's images in the object store, and takes nothing else for one", async () => {
  const { post, logged, log } = await startApi();
  const { id } = await post(PROJECTS, { planFile: '/plans/shop/tasks.yaml' });
  const draft = (...images) =>
    post(`${PROJECTS}/${id}/drafts`, {
      purpose: 'plan',
      files: { prd: '', plan: '', tasks: '', guidance: '', references: [], images },
      conversation: [],
    });
  const sent = (bytes) => ({ path: 'designs/a.png', base64: bytes.toString('base64') });
  const largest = Buffer.concat([IMAGES.jpeg], 3_700_000);

  expect(await draft(sent(Buffer.from('<svg/>')))).toMatchObject({
    code: 422,
    detail: 'designs/a.png cannot be read: it is not a PNG, JPEG, GIF or WebP image.',
  });
  expect((await draft(...Array(21).fill(sent(IMAGES.png)))).detail).toMatch(/at most 20 images/);
  const anothers = { name: 'project.other1/0', size: 1 };
  expect((await draft({ path: 'a', mediaType: 'image/png', content: anothers })).code).toBe(400);
  expect((await draft(...Array(4).fill(sent(largest)))).code).toBe(200);

  const [{ request }, ...others] = await logged('DraftRequested');
  const content = { name: expect.stringMatching(`^project.${id}/`), size: largest.length };
  const stored = { path: 'designs/a.png', mediaType: 'image/jpeg', content };
  expect([request.files.images, others]).toEqual([Array(4).fill(stored), []]);
  expect((await getBlob(log, request.files.images[0].content)).equals(largest)).toBe(true);
});

it("fills gaps from the server's settings, and checks only what will be used", async () => {
  const variables = { BLOOM_LLM_PROVIDER: 'anthropic', BLOOM_LLM_MODEL: 'the-servers' };
  const { post, put, home, runner, logged } = await startApi(variables);
  const config = (text) => writeFileSync(join(home, 'config.yaml'), text);
  const refusal = (detail) => ({ code: 422, detail: expect.stringContaining(detail) });
  const lack = (detail) => ({ ...refusal(detail), code: 409 });
  config('max_agents: 7\nbudget_usd: 9\n');
  runner.missing = ['codex'];

  await post(PROJECTS, { message: 'One', settings: { budgetUsd: 5 } });
  await post(PROJECTS, { message: 'Two', provider: 'fake' });
  expect((await logged('ProjectStarted')).map(({ settings }) => settings)).toMatchObject([
    { maxAgents: 7, budgetUsd: 5, model: { provider: 'anthropic', model: 'the-servers' } },
    { maxAgents: 7, budgetUsd: 9, model: { provider: 'fake', model: 'fake' } },
  ]);
  const idea = (defaultAgent) => post(PROJECTS, { message: 'Three', settings: { defaultAgent } });
  expect(await idea('codex')).toMatchObject(lack('Install codex.'));
  expect(await idea('nobody')).toMatchObject(refusal('There is no agent "nobody"'));
  const repo = {
    repos: [{ name: 'shop', path: makeRepo().path }],
    settings: { defaultAgent: 'codex' },
  };
  expect(await post(PROJECTS, repo)).toMatchObject({ code: 200, warnings: [] });
  expect(await post(PROJECTS, { ...repo, needs: ['codex'] })).toMatchObject(lack('Install codex.'));

  runner.provider = null;
  expect(await idea('external')).toMatchObject(lack('Set a key.'));
  const planFile = '/plans/tasks.yaml';
  const reviewed = { settings: { review: 'product-owner' } };
  expect(await post(PROJECTS, { planFile, ...reviewed })).toMatchObject(lack('Set a key.'));
  const planned = await post(PROJECTS, { planFile, settings: { defaultAgent: 'codex' } });
  expect(planned).toMatchObject({
    model: null,
    warnings: [expect.stringContaining('not be reviewed')],
  });

  const settings = `${PROJECTS}/${planned.id}/settings`;
  expect(await put(settings, { needs: ['codex'] })).toMatchObject(lack('Install codex.'));
  expect((await put(settings, { needs: ['simulator'], guidance: 'Be brief' })).code).toBe(200);
  expect(await logged('ProjectConfigured')).toMatchObject([{ guidance: 'Be brief' }]);
  config('max_agents: many\n');
  expect(await put(settings, {})).toMatchObject(refusal('config.yaml'));
});

it('returns the queued prompts to the stop that took them, and to its retry alone', async () => {
  const { post } = await startApi();
  const { id } = await post(PROJECTS, { repos: [{ name: 'shop', path: makeRepo().path }] });
  const { workspace } = await post(`${PROJECTS}/${id}/workspaces`, {});
  const path = `${PROJECTS}/${id}/workspaces/${workspace}`;
  const chat = await post(`${path}/layout`, { action: 'open', kind: 'chat' });
  const prompt = { text: 'Match this', attachments: ['.bloom/attachments/cart.png'] };
  await post(`${path}/sessions/${chat.id}/prompts`, prompt);

  const stop = async (key) => (await post(`${path}/sessions/${chat.id}/stop`, {}, { key })).queued;
  expect(await stop('one')).toEqual([prompt]);
  expect(await stop('two')).toEqual([]);
  expect(await stop('one')).toEqual([prompt]);
});

it('answers 503 to a write that is not decided, which then takes effect once', async () => {
  const { post, plan, log, orchestrator, logged } = await startApi();
  await plan('shop01', [{ id: 'a' }]);
  await orchestrator.stop();
  const subscribe = log.nats.subscribe.bind(log.nats);
  const impatient = vi
    .spyOn(log.nats, 'subscribe')
    .mockImplementation((subject, options) =>
      subscribe(subject, { ...options, timeout: options?.timeout && 200 }),
    );
  const note = () => post(`${PROJECTS}/shop01/tasks/a/notes`, { text: 'Once' }, { key: 'one' });
  expect(await note()).toMatchObject({
    code: 503,
    detail: expect.stringContaining('same Idempotency-Key'),
  });

  impatient.mockRestore();
  onTestFinished((await orchestrate(log, rules)).stop);
  expect((await note()).code).toBe(200);
  expect(await logged('NoteAdded')).toHaveLength(1);
});
