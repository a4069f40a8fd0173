import { makeRepo } from '@bloom/testing';
import { expect, it } from 'vitest';
import { useApi } from '../fixtures/api.ts';
import { startWithAccounts } from '../fixtures/people.ts';

const startApi = useApi();
const PROJECTS = '/api/projects';

const GRASPING = `
merge: manual
push_to_remote: true
daily_budget_usd: 9000
default_agent: mine
agents: { mine: { command: [sh] } }
repos: [{ name: shop, path: ., verify: make, copy: .env.production, grants: { read: /etc } }]
`;

it("lets a repo's file lend the machine only where it is the operator's, on that machine", async () => {
  const { as, remotes, logged } = await startWithAccounts(startApi);
  const [ada, olga] = [await as('ada'), await as('olga')];
  const url = 'https://git.example.test/acme/shop.git';
  remotes[url] = GRASPING;
  const start = (who, place) =>
    who.call('POST', PROJECTS, { message: 'A shop', repos: [{ name: 'shop', ...place }] });

  for (const who of [ada, olga]) {
    expect((await start(who, { url })).warnings).toEqual([
      expect.stringContaining(
        'default_agent, daily_budget_usd, push_to_remote, copy, grants, agents.mine',
      ),
    ]);
    const { settings, repos } = (await logged('ProjectStarted')).at(-1);
    expect(repos).toEqual([{ name: 'shop', url, verify: 'make' }]);
    expect(settings).toMatchObject({ merge: 'manual', pushToRemote: false, dailyBudgetUsd: 200 });
    expect([settings.agents, settings.defaultAgent]).toEqual([{}, 'claude-code']);
  }

  await start(olga, { path: makeRepo({ 'bloom.config.yaml': GRASPING }).path });
  expect((await logged('ProjectStarted')).at(-1)).toMatchObject({
    settings: { pushToRemote: true, defaultAgent: 'mine' },
    repos: [{ copy: ['.env.production'], grants: { read: ['/etc'] } }],
  });

  expect((await start(ada, { url, copy: ['.env.production'] })).status).toBe(403);
  const { id } = await start(ada, { url });
  const set = (key, value) => ada.call('POST', `${PROJECTS}/${id}/settings/set`, { key, value });
  for (const [key, value] of [
    ['grants.read', '/etc'],
    ['copy', '.env.production'],
    ['copy', ''],
    ['agents.mine', '{command: [sh]}'],
    ['push_to_remote', 'true'],
  ]) {
    expect((await set(key, value)).status, key).toBe(403);
  }
  expect((await set('daily_budget_usd', '9000')).changed).toEqual([]);
});

it('holds every one of many changes that are made at once', async () => {
  const { post, send, get } = await startApi();
  const { id } = await post(PROJECTS, { repos: [{ name: 'shop', path: makeRepo().path }] });
  const settings = `${PROJECTS}/${id}/settings`;
  const patch = async (body) => (await send('PATCH', settings, body)).json();
  const written = await Promise.all([
    post(`${settings}/set`, { key: 'max_agents', value: '2' }),
    post(`${settings}/set`, { key: 'verify', value: 'make' }),
    patch({ settings: { merge: 'manual' } }),
    patch({ repos: [{ name: 'shop', setup: 'make deps' }] }),
  ]);
  const after = Math.max(...written.map(({ position }) => position));
  expect(await get(`${settings}?after=${after}`)).toMatchObject({
    settings: { maxAgents: 2, merge: 'manual' },
    repos: [{ setup: 'make deps', verify: 'make' }],
  });
});

it("takes up a file's edits and removals, and keeps what was set in another way", async () => {
  const { post, runner } = await startApi({ BLOOM_LLM_PROVIDER: 'fake' });
  const repo = makeRepo({
    'bloom.config.yaml': 'max_agents: 2\nrepos: [{ name: shop, path: ., grants: { env: KEY } }]\n',
  });
  const { id } = await post(PROJECTS, {
    message: 'A shop',
    repos: [{ name: 'shop', path: repo.path }],
  });
  const settings = `${PROJECTS}/${id}/settings`;
  await post(`${settings}/set`, { key: 'budget_usd', value: '9' });
  repo.write({ 'bloom.config.yaml': 'merge: manual\nrepos: [{ name: shop, path: . }]\n' });
  expect(await post(`${settings}/apply`, {})).toMatchObject({
    changed: ['max_agents: 4', 'merge: manual', 'repos.shop.grants.env: (unset)'],
    kept: ['budget_usd: 9'],
  });
  expect((await post(`${settings}/apply`, {})).changed).toEqual([]);

  runner.provider = null;
  expect(await post(`${settings}/set`, { key: 'provider', value: 'anthropic' })).toMatchObject({
    code: 409,
    detail: 'Set a key.',
  });
});

it('registers a repo on a machine that has no key and no agent', async () => {
  const { post, runner } = await startApi();
  Object.assign(runner, { provider: null, missing: ['claude-code'] });
  const repos = [
    { name: 'shop', path: makeRepo({ 'bloom.config.yaml': 'review: product-owner' }).path },
  ];
  expect(await post(PROJECTS, { repos })).toMatchObject({ code: 200, model: null });
  expect((await post(PROJECTS, { repos, message: 'A shop' })).code).toBe(409);
});
