import { issueAgentToken } from '@bloom/access';
import { readEnvironment } from '@bloom/settings';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, it, onTestFinished } from 'vitest';
import { useApi } from '../fixtures/api.ts';
import { startWithAccounts } from '../fixtures/people.ts';
import { serverName } from './connecting.ts';

const startApi = useApi();

/** Gives a function that calls a tool, and gives its text. */
async function toolsAt(url, token) {
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));
  return async (name, args = {}) =>
    (await client.callTool({ name, arguments: args })).content[0].text;
}

it("gives an account's client no more than the account has", async () => {
  const { url, log, plan, as, through } = await startWithAccounts(startApi);
  const [ada, bob] = [await as('ada'), await as('bob')];
  await plan('shop01', [{ id: 'a', title: 'PRIVATE title' }], ada.actor);
  await ada.call('POST', '/api/quick-prompts', { name: 'PRIVATE', text: 'PRIVATE' });
  const connection = await bob.call('POST', '/api/mcp/connect', {});
  expect(connection).toMatchObject({ transport: 'http', url: `${url}/mcp`, socket: null });
  expect((await bob.call('POST', '/api/mcp/connect', { transport: 'stdio' })).status).toBe(409);
  await ada.call('POST', '/api/mcp/regenerate', {});

  const use = await toolsAt(url, connection.token);
  const shop = { project: 'shop01' };
  expect(await use('project_status', shop)).toBe(
    'There is no project "shop01". The known ones: none.',
  );
  expect(await use('quick_prompt_list')).toBe('{"prompts":[]}');
  expect(await use('whoami')).not.toContain('"home"');
  expect(await use('project_add', { path: '/srv/shop' })).toContain("Only Bloom's operator");

  await ada.call('PUT', `/api/projects/shop01/members/${bob.id}`, { role: 'viewer' });
  expect(await use('project_status', shop)).toContain('PRIVATE title');
  expect(await use('project_say', { ...shop, text: 'Hi' })).toContain('you are a viewer');
  const question = 'Why?';
  expect(await use('explain', { question, path: '/srv/shop' })).toContain("Only Bloom's operator");
  expect(await use('explain', { question, ...shop })).toContain('you are a viewer');
  expect(await use('project_hide', shop)).toContain('you are a viewer');
  expect(await use('workspace_start', { ...shop, prompt: 'Hi' })).toContain('you are a viewer');
  expect(await use('reveal', { ...shop, in: 'editor' })).toContain("Only Bloom's operator");
  expect(JSON.parse(await use('reveal', shop))).toMatchObject({
    url: `${url}/p/shop01`,
    opened: false,
  });

  const { token: reader } = await ada.call('POST', '/api/tokens', { name: 'ci', readOnly: true });
  await expect(toolsAt(url, reader)).rejects.toThrow('can only read');
  expect((await through({ token: null }).call('POST', '/mcp', {})).status).toBe(401);
  const grant = { project: 'shop01', agent: 'codex', task: 'a', attempt: 1, job: 'over', epoch: 1 };
  const lapsed = await toolsAt(url, await issueAgentToken(log, grant));
  expect(await lapsed('terminal_read')).toContain('This turn is over');
});

it('names the first Bloom `bloom`, and every other apart', () => {
  const nameOf = (variables, origin = 'http://127.0.0.1:7420') =>
    serverName(readEnvironment(variables), origin);
  const second = { BLOOM_HOME: '/srv/second' };
  expect(nameOf({})).toBe('bloom');
  expect(nameOf(second, 'http://localhost:9000')).toBe(nameOf(second));
  const others = [
    nameOf(second),
    nameOf({ BLOOM_HOME: '/srv/third' }),
    nameOf({}, 'https://bloom.example.test'),
  ];
  expect(new Set(['bloom', ...others]).size).toBe(4);
});
