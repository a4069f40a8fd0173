import { issueAgentToken } from '@bloom/access';
import { logEnd } from '@bloom/event-log';
import { makeRepo } from '@bloom/testing';
import { expect, it } from 'vitest';
import { eventsOf, useApi } from './fixtures/api.ts';
import { startWithAccounts } from './fixtures/people.ts';

const startApi = useApi();
const SHOP = '/api/projects/shop01';

// Written out, and not read from the table of routes, so that a route which is opened by mistake fails.
const OPEN = ['GET /healthz', 'GET /readyz', 'GET /api/sign-in'];
const OPERATORS = ['rebuild', 'createSignInLink', 'rotateSecretKey', 'getRuntimeReadiness'];
OPERATORS.push(
  'preflight',
  'listDeadLetters',
  'getDeadLetter',
  'retryDeadLetter',
  'dropDeadLetter',
);
const MEMBERS = ['say', 'answer', 'answerTogether', 'ask', 'addNote', 'sendReview', 'getLines'];
const UNREDACTED = ['readTerminal', 'getTerminalProgram', 'viewBrowser', 'getMedia'];
const OWNERS_READS = ['listProjectCredentials', ...UNREDACTED];
const AGENTS = [
  ...[
    'getProject',
    'listTasks',
    'getTask',
    'listQuestions',
    'getQuestion',
    'streamEvents',
    'streamLog',
    'getHeartbeat',
  ],
  ...['finishTask', 'blockTask', 'addNote', 'ask'],
];

it('gives nobody anything that is not theirs, on any route in the OpenAPI document', async () => {
  const { get, log, plan, command, as, through } = await startWithAccounts(startApi);
  const [ada, bob, eve, olga] = await Promise.all(['ada', 'bob', 'eve', 'olga'].map(as));
  await plan('shop01', [{ id: 'a', title: 'PRIVATE title' }], ada.actor);
  await command(
    'shop01',
    'Ask',
    { question: 'a', agent: 'x', text: 'PRIVATE question' },
    ada.actor,
  );
  await plan('other1', [{ id: 'a' }], eve.actor);
  for (const store of ['/api', SHOP])
    await ada.call('PUT', `${store}/credentials/HIDDEN`, { value: 'VALUE-1' });
  await ada.call('POST', '/api/tokens', { name: 'HIDDEN' });
  const prompt = await ada.call('POST', '/api/quick-prompts', { name: 'HIDDEN', text: 'HIDDEN' });
  const { token: reader } = await ada.call('POST', '/api/tokens', { name: 'ci', readOnly: true });
  await ada.call('PUT', `${SHOP}/members/bob@example.test`, { role: 'viewer' });
  const agentOf = async (project) => {
    const grant = { project, agent: 'codex', task: 'a', attempt: 1, job: project, epoch: 1 };
    return through({ token: await issueAgentToken(log, grant) });
  };

  const operations = Object.entries((await get('/api/openapi.json')).paths).flatMap(
    ([path, methods]) =>
      Object.entries(methods).map(([verb, { operationId: name }]) => {
        const method = verb.toUpperCase();
        const values = { id: 'shop01', name: 'HIDDEN', member: bob.id, prompt: prompt.id };
        const url = path.replace(/\{(\w+)\}/g, (_, part) => values[part] ?? 'a');
        const label = `${method} ${path}`;
        return {
          name,
          method,
          url,
          label,
          reads: method === 'GET',
          inProject: path.includes('{id}'),
        };
      }),
  );
  expect(operations.length).toBeGreaterThan(60);

  /** `refusal` gives the status that must come back, or nothing where the caller may pass. */
  async function walk(who, { send }, refusal, unseen) {
    const { position } = await logEnd(log);
    let seen = '';
    for (const operation of operations) {
      const { method, url, label, reads, name } = operation;
      const query = reads ? `?follow=false&after=${position}` : '';
      // An invalid body shows that the guard let the caller by, and changes nothing.
      const response = await send(
        method,
        url + query,
        reads || method === 'DELETE' ? undefined : [],
      );
      const text = await response.text();
      const where = `${who}: ${label} (${name}): ${text.slice(0, 200)}`;
      // These take a signature in place of a caller, and have none here.
      if (url.startsWith('/webhooks/')) expect(response.status, where).toBeGreaterThanOrEqual(400);
      else if (OPEN.includes(label)) expect(response.status, where).toBe(200);
      else if (refusal(operation)) expect(response.status, where).toBe(refusal(operation));
      else expect([200, 400, 404], where).toContain(response.status);
      expect(text, where).not.toMatch(unseen);
      seen += text;
    }
    expect((await logEnd(log)).position, who).toBe(position);
    return seen;
  }

  const ALL = /PRIVATE|HIDDEN|VALUE-1|ada@/;
  const SECRETS = /HIDDEN|VALUE-1/;
  const operators = ({ name }) => OPERATORS.includes(name) && 403;
  const owners = ({ inProject, reads, name }) =>
    inProject && (!reads || OWNERS_READS.includes(name)) && 403;
  const stranger = ({ inProject }) => inProject && 404;

  await walk('nobody', through({ token: null }), () => 401, ALL);
  await walk(
    'a made-up session',
    through({ token: null, headers: { cookie: 'bloom_session=*.>' } }),
    () => 401,
    ALL,
  );
  await walk('another account', eve, (it) => stranger(it) || operators(it), ALL);
  await walk('the operator', olga, stranger, ALL);
  await walk("another project's agent", await agentOf('other1'), (it) => stranger(it) || 403, ALL);
  const readers = ({ reads, name }) => (!reads || UNREDACTED.includes(name)) && 403;
  await walk(
    'a read-only token',
    through({ token: reader }),
    (it) => readers(it) || operators(it),
    /VALUE-1/,
  );
  const { token: forMcp } = await ada.call('POST', '/api/mcp/connect', {});
  await walk('an MCP token', through({ token: forMcp }), () => 401, ALL);
  const agents = ({ name }) => !AGENTS.includes(name) && 403;
  expect(await walk('its agent', await agentOf('shop01'), agents, SECRETS)).toContain(
    'PRIVATE title',
  );
  const viewers = (it) => owners(it) || operators(it) || (MEMBERS.includes(it.name) && 403);
  expect(await walk('a viewer', bob, viewers, SECRETS)).toContain('PRIVATE question');
  await ada.call('PUT', `${SHOP}/members/${bob.id}`, { role: 'member' });
  await walk('a member', bob, (it) => !MEMBERS.includes(it.name) && viewers(it), SECRETS);

  // The others' DELETE requests named Ada's token, credential and quick prompt, and reached none.
  expect((await ada.call('GET', '/api/quick-prompts')).items).toMatchObject([{ id: prompt.id }]);
  expect((await ada.call('GET', '/api/tokens')).items).toHaveLength(2);
  expect((await ada.call('GET', '/api/credentials')).items).toMatchObject([{ name: 'HIDDEN' }]);
});

it('shares a project, records who answered, and takes access away at once', async () => {
  const { log, plan, command, as, through } = await startWithAccounts(startApi);
  const ada = await as('ada');
  await plan('shop01', [], ada.actor);
  await command('shop01', 'Ask', { question: 'q', agent: 'x', text: 'Which?' }, ada.actor);

  const invite = (who) => ada.call('PUT', `${SHOP}/members/${who}`, {});
  expect(await invite('mallory@elsewhere.test')).toMatchObject({ status: 422 });
  expect(await invite('nobody')).toMatchObject({ status: 404 });
  expect(await invite('ada@example.test')).toMatchObject({ status: 422 });
  const invited = await invite('Bob@Example.test');
  const bob = await as('bob');
  expect(bob.id).toBe(invited.account);
  await bob.call('PATCH', '/api/me', { githubLogin: 'bob-gh' });
  expect((await ada.call('GET', `${SHOP}/members`)).items).toMatchObject([
    { account: ada.id, role: 'owner' },
    { account: bob.id, role: 'member', email: 'bob@example.test', githubLogin: 'bob-gh' },
  ]);
  const { position } = await bob.call('POST', `${SHOP}/questions/q/answer`, { text: 'This one' });
  expect((await ada.call('GET', `${SHOP}/questions/q?after=${position}`)).answeredBy).toBe(bob.id);

  const { token } = await ada.call('POST', '/api/tokens', { name: 'ci' });
  expect((await ada.call('POST', '/api/tokens', { name: 'ci' })).status).toBe(409);
  const script = through({ token });
  const follow = async ({ send }) => eventsOf(await send('GET', `${SHOP}/events?from=now`));
  const [ofAda, ofBob, ofScript] = await Promise.all([ada, bob, script].map(follow));
  const cut = (stream) => expect(stream.next()).rejects.toThrow('terminated');

  await Promise.all([cut(ofScript), ada.call('DELETE', '/api/tokens/ci')]);
  expect((await script.call('GET', SHOP)).status).toBe(401);
  await Promise.all([cut(ofBob), ada.call('DELETE', `${SHOP}/members/bob@example.test`)]);
  expect((await bob.call('GET', SHOP)).status).toBe(404);
  expect(JSON.stringify(await ofAda.next())).toContain('MemberSet');

  const store = `${SHOP}/credentials/NPM_TOKEN`;
  await ada.call('PUT', store, { value: 'for-the-shop' });
  const stored = async () =>
    (await (await log.bucket('credentials')).get('project.shop01'))?.operation === 'PUT';
  expect(await stored()).toBe(true);
  expect((await ada.call('DELETE', SHOP)).status).toBe(200);
  await expect.poll(stored).toBe(false);
  expect((await ada.call('PUT', store, { value: 'too-late' })).status).toBe(404);
});

it("keeps the machine and the server's budget for the operator", async () => {
  const { as, logged } = await startWithAccounts(startApi);
  const [ada, olga] = [await as('ada'), await as('olga')];
  const start = (who, more) => who.call('POST', '/api/projects', { message: 'A shop', ...more });

  const { id, warnings } = await start(ada, {
    repos: [{ name: 'shop', url: 'https://git.example.test/acme/shop.git', verify: 'npm test' }],
    settings: {
      dailyBudgetUsd: 1e6,
      budgetTokens: 5,
      maxAgents: 2,
      prices: { 'claude-opus-4-8': { input: 0, output: 0 } },
    },
  });
  expect(warnings).toEqual(["The operator's settings hold for dailyBudgetUsd, prices."]);
  const [{ settings, owner }] = await logged('ProjectStarted');
  expect([owner, settings.dailyBudgetUsd, settings.budgetTokens, settings.prices]).toEqual([
    ada.id,
    200,
    5,
    {},
  ]);

  const project = `/api/projects/${id}`;
  const repo = (fields) => ({ repos: [{ name: 'shop', ...fields }] });
  const urls = [
    ...[
      'file:///srv/shop',
      '/srv/shop',
      'git@git.example.test:acme/shop',
      'http://git.example.test/shop',
    ],
    ...[
      'https://localhost/shop',
      'https://localhost./shop',
      'https://127.0.0.1/shop',
      'https://0x7f.1/shop',
    ],
    ...[
      'https://[::1]/shop',
      'https://git.internal/shop',
      'https://ada:secret@git.example.test/shop',
    ],
    'https://git.example.test\\@localhost/shop',
  ];
  const ofSettings = [
    { settings: { agents: { mine: { kind: 'command', argv: ['sh'] } } } },
    { settings: { agents: { mine: { kind: 'acp', argv: ['sh'] } } } },
    { settings: { pushToRemote: true } },
  ];
  const asks = [
    ...ofSettings,
    ...[{ path: '/srv/shop' }, { grants: { env: ['HOME'] } }, { grants: { read: ['/srv'] } }].map(
      repo,
    ),
    ...urls.map((url) => repo({ url })),
  ];
  const refused = { status: 403, detail: expect.stringContaining("Only Bloom's operator") };
  expect(await start(ada, { planFile: '/srv/tasks.yaml' })).toMatchObject(refused);
  for (const asked of asks) {
    expect(await start(ada, asked), JSON.stringify(asked)).toMatchObject(refused);
    expect(await ada.call('PUT', `${project}/settings`, asked)).toMatchObject(refused);
  }
  for (const asked of ofSettings) {
    expect(await ada.call('PATCH', `${project}/settings`, asked)).toMatchObject(refused);
  }
  expect((await ada.call('POST', `${project}/budget`, { dailyBudgetUsd: 1e6 })).status).toBe(403);
  expect((await start(olga, { ...repo({ path: makeRepo().path }), ...ofSettings[0] })).status).toBe(
    200,
  );

  // A change keeps whatever it does not name.
  const change = (body) => ada.call('PATCH', `${project}/settings`, body);
  await change({
    settings: { quietHours: '22:00-07:00', merge: 'manual' },
    ...repo({ setup: 'npm ci' }),
  });
  const { position } = await change({ settings: { quietHours: null, dailyBudgetUsd: 1e6 } });
  const now = await ada.call('GET', `${project}/settings?after=${position}`);
  expect(now.settings).toEqual({ ...settings, merge: 'manual' });
  expect(now.repos).toMatchObject([
    { setup: 'npm ci', verify: 'npm test', url: expect.any(String) },
  ]);
  expect(await ada.call('GET', '/api/readiness')).toMatchObject({
    provider: 'anthropic',
    problems: [],
  });
});
