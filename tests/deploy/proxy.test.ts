import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  bloomHome,
  readConversation,
  scriptProductOwner,
  startBloom,
  startChatCompletionsServer,
  startDiscord,
  startGatewayStandIn,
  startGitHub,
  startIdentityProvider,
  startMessagesServer,
  startSlack,
  startTelegram,
} from '@bloom/testing';
import { expect, it } from 'vitest';
import { outside, startProxy } from './fixtures/proxy.ts';

// The client libraries, git and Claude Code are the real ones. The services are stand-ins, and the
// model's replies are scripted.

const fromOutside = (env) => JSON.parse(outside(JSON.stringify(env)));

function engineer(request) {
  if (readConversation(request).results.length > 0) return { text: 'Built.' };
  const command = 'echo built > built.txt && bloom note "$BLOOM_TASK_ID" "From inside"';
  return { tool: { name: 'Bash', input: { command } } };
}

it('makes every outside call through a proxy that has a private authority', async () => {
  const owner = scriptProductOwner({ verify: 'true' });
  const [proxy, github, provider, model, completions, gateway, ...chats] = await Promise.all([
    startProxy(),
    startGitHub(),
    startIdentityProvider({ outside }),
    startMessagesServer((request) => owner(request) ?? engineer(request)),
    startChatCompletionsServer(owner),
    startGatewayStandIn(owner),
    startTelegram(),
    startSlack({ socket: true }),
    startDiscord(),
  ]);
  const [telegram, slack, discord] = chats;
  const repo = github.createRepo('acme/shop', { collaborators: { bloom: 'admin' } });
  const bloom = await startBloom({
    env: {
      ...proxy.env,
      ...fromOutside({
        ...Object.assign({}, provider.env, gateway.env, ...chats.map(({ env }) => env)),
        ANTHROPIC_BASE_URL: model.url,
        BLOOM_GITHUB_API_URL: github.apiUrl,
      }),
      // This one is plain HTTP, which takes no tunnel.
      OPENAI_BASE_URL: outside(completions.url).replace('https', 'http'),
      OPENAI_API_KEY: 'a-key-for-tests',
      ANTHROPIC_API_KEY: 'sk-ant-test-key',
      BLOOM_LLM_PROVIDER: 'anthropic',
      BLOOM_GITHUB_TOKEN: github.tokenFor('bloom'),
      BLOOM_TELEGRAM_ALLOWED_USERS: '11',
      BLOOM_SLACK_ALLOWED_USERS: 'U11',
      BLOOM_DISCORD_ALLOWED_USERS: '11',
      BLOOM_SANDBOX: 'auto',
      BLOOM_SCHEDULER_INTERVAL_SECONDS: '1',
    },
  });
  const models = {
    'product-owner': { provider: 'openai-compatible', model: 'scripted' },
    qa: { provider: 'openclaw', model: 'scripted' },
    security: { provider: 'claude-code', model: 'claude-opus-4-8' },
  };
  const config = { checks_grace_seconds: 0, specialists: ['qa', 'security'], models };
  writeFileSync(join(bloom.home, 'config.yaml'), JSON.stringify(config));

  const { url, token } = bloom.server();
  expect((await provider.signIn(url, 'ada@example.test')).id).toBeDefined();

  const project = await bloom.json(['new', 'A shop', '--github', 'acme/shop', '--yes', '--wait']);
  expect(project.status).toBe('done');
  expect(repo.pullRequests().filter((pull) => pull.merged_at)).not.toEqual([]);
  const callers = (server) => proxy.seenAt(server.url).map(({ by }) => by);
  expect(callers(github)).toContainEqual(expect.stringMatching(/^git\//));
  expect(callers(github)).toContainEqual(expect.stringMatching(/^bloom/));
  expect(callers(model)).toContainEqual(expect.stringMatching(/^claude-cli/));
  expect(callers(model)).toContainEqual(expect.stringMatching(/^Anthropic/));
  for (const server of [completions, gateway]) expect(callers(server)).not.toEqual([]);

  for (const person of [telegram.person('11'), slack.person('U11'), discord.person('11')]) {
    await person.command('projects');
    await person.next(/shop/i);
  }
  for (const { url } of [slack, discord]) {
    expect(proxy.seenAt(url)).toContainEqual(expect.objectContaining({ upgrade: true }));
  }

  // The agent's own calls to Bloom went directly. Those of a CLI elsewhere take the proxy.
  expect(proxy.seenAt(url)).toEqual([]);
  const remote = { BLOOM_URL: outside(url), BLOOM_TOKEN: token };
  const task = await bloom.json(['show', 'only', '--project', project.id]);
  expect(task.notes).toContainEqual(expect.objectContaining({ text: 'From inside' }));
  expect((await bloom.run(['projects'], { env: remote })).stderr).toMatch(/not go by that host/);
  expect(bloom.logs()).not.toContain(proxy.password);
});

it('says when the authority is unknown, or the proxy wants a password', async () => {
  const [proxy, github, telegram] = await Promise.all([
    startProxy(),
    startGitHub(),
    startTelegram(),
  ]);
  const env = { ...proxy.env, ...fromOutside(telegram.env), NODE_EXTRA_CA_CERTS: '' };
  const advice = /unknown authority.*NODE_EXTRA_CA_CERTS/;
  const bloom = await startBloom({ env });
  await expect.poll(bloom.logs).toMatch(advice);

  const remote = { BLOOM_URL: outside(github.url), BLOOM_TOKEN: 'none' };
  expect((await bloom.run(['projects'], { env: remote })).stderr).toMatch(advice);
  const HTTPS_PROXY = proxy.env.HTTPS_PROXY.replace(proxy.password, 'wrong');
  const refused = await bloom.run(['projects'], { env: { ...remote, HTTPS_PROXY } });
  expect(refused.stderr).toMatch(/proxy answered 407.*password/);
});

it('has the doctor name variables that would be passed over', async () => {
  const env = { HTTPS_PROXY: 'socks5://proxy.test', NODE_EXTRA_CA_CERTS: import.meta.filename };
  const { checks } = JSON.parse((await bloomHome({ env }).run(['doctor', '--json'])).stdout);
  expect(checks.find(({ name }) => name === 'network')).toMatchObject({
    status: 'warning',
    detail: expect.stringMatching(/^HTTPS_PROXY is not.*\nNODE_EXTRA_CA_CERTS names/),
  });
});
