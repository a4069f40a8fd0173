import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { claudeCodePayer } from '@bloom/llm';
import { describeWith, scratchFolder, startMessagesServer } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { engineerFor } from '../engineers.ts';
import {
  bash,
  call,
  credentialOf,
  KEY,
  NO_KEY,
  SIGN_INS,
  unseen,
  withClaudeCode,
} from '../fixtures/claude-code.ts';
import { startCloud } from '../fixtures/cloud.ts';
import { startTokenServer } from '../fixtures/token-server.ts';
import { aWorkspace, failureOf, write } from '../fixtures/turn.ts';

const DONE = { text: 'Done.' };
const program = { kind: 'claude-code' };

describe('who pays for Claude Code', () => {
  const chosen = { ANTHROPIC_API_KEY: KEY, BLOOM_LLM_PROVIDER: 'claude-code' };
  it.each([
    [{ ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_USE_BEDROCK: '1' }, 'subscription', 'key'],
    [{ BLOOM_LLM_API_KEY: KEY }, null, 'key'],
    [{ ANTHROPIC_AUTH_TOKEN: KEY }, 'subscription', 'key'],
    [{ CLAUDE_CODE_USE_BEDROCK: '1' }, 'subscription', 'bedrock'],
    [{ CLAUDE_CODE_USE_BEDROCK: '0', CLAUDE_CODE_USE_VERTEX: '1' }, null, 'vertex'],
    [{ CLAUDE_CODE_OAUTH_TOKEN: 'token' }, 'subscription', 'oauth-token'],
    [{}, 'subscription', 'subscription'],
    [{}, 'console-key', 'console-key'],
    [{}, 'console-profile', 'console-profile'],
    [chosen, 'subscription', 'subscription'],
    [chosen, null, 'key'],
    [
      { ANTHROPIC_API_KEY: KEY, BLOOM_LLM_ENDPOINT_OF: 'claude-code' },
      'subscription',
      'subscription',
    ],
  ])('with %o and the sign-in %s is the %s', async (variables, signIn, payer) => {
    const agent = aWorkspace({ variables });
    SIGN_INS[signIn]?.(agent.owner, 'made-up');
    expect((await claudeCodePayer(agent.env)).kind).toBe(payer);
  });

  it.each([
    ['a new machine', {}],
    ['a file that holds no sign-in', { '.claude/.credentials.json': '{"mcpOAuth": {}}' }],
    ['a file that is torn', { '.claude/.credentials.json': '{"claudeAiOauth": sec' }],
    [
      'settings that Bloom does not load',
      { '.claude/settings.json': '{"apiKeyHelper": "echo k"}' },
    ],
  ])('is nobody, with the remedy, given %s', async (_, files) => {
    const agent = aWorkspace();
    for (const [name, text] of Object.entries(files)) write(join(agent.owner, name), text);
    expect(await engineerFor(program, agent.env).problem()).toContain('claude auth login');
    expect((await failureOf(agent.work(program))).kind).toBe('credential');
    expect(agent.launches).toEqual([]);
  });

  it("is the key that a project's owner stored, whatever the server has", async () => {
    const agent = aWorkspace({ variables: { ...chosen, CLAUDE_CODE_USE_BEDROCK: '1' } });
    expect(await claudeCodePayer({ ...agent.env, isOwnersKey: true })).toMatchObject({ key: KEY });
  });

  it("is Bloom's own key, at Bloom's own address, before Anthropic's variables", async () => {
    const { url, requests } = await startMessagesServer(() => DONE);
    const variables = { BLOOM_LLM_API_KEY: 'sk-bloom', BLOOM_LLM_BASE_URL: url };
    await (await withClaudeCode([], { variables })).run();
    expect(requests.map(credentialOf)).toEqual(['sk-bloom']);
  });

  it('is a matter for the owner when the sign-in is refused', async () => {
    const variables = { ...NO_KEY, ...(await startTokenServer(null)) };
    const agent = await withClaudeCode([{ status: 401, error: 'Revoked' }], { variables });
    SIGN_INS.subscription(agent.owner, 'access-1');
    expect((await failureOf(agent.run())).kind).toBe('credential');
  });
});

describeWith('bwrap', 'in the sandbox', (bubblewrap) => {
  const LOOK =
    'env; cat /proc/*/environ /proc/*/cmdline | tr "\\0" "\\n"; ln -s /proc /tmp/proc; ln -s /proc/2 /tmp/self; echo looked';
  const looking = (file) => [
    bash(unseen(LOOK)),
    () => bash(unseen(`cat ${file()}`)),
    () => call('Read', { file_path: file() }),
    ...['/proc/self', '/tmp/self'].map((at) => call('Read', { file_path: `${at}/environ` })),
    ...[
      '/tmp/proc',
      '/tmp/self',
      '/tmp/self/environ',
      '/tmp/proc/self/environ',
      '/tmp/self/task',
    ].map((path) =>
      call('Grep', {
        path,
        glob: 'environ',
        pattern: '(?-u)secret.\\w+',
        output_mode: 'content',
        '-o': true,
      }),
    ),
    DONE,
  ];
  function expectItSawNothing(agent, told = agent.told(), results = agent.heard().results) {
    expect(results.slice(0, 5).map(({ isError }) => isError)).toEqual([
      false,
      true,
      true,
      true,
      true,
    ]);
    expect(results[0].text).toMatch(/^HOME=[^]*looked$/m);
    expect(results[1].text).toContain('No such file');
    expect(told).not.toMatch(/secret-|stand-in-/);
  }
  const leftBehind = ({ root }) =>
    execFileSync('sh', ['-c', 'grep -rl secret- --exclude-dir=owner "$0"; true', root], {
      encoding: 'utf8',
    });

  it.each([
    ['ANTHROPIC_API_KEY', false],
    ['ANTHROPIC_AUTH_TOKEN', false],
    ['CLAUDE_CODE_OAUTH_TOKEN', true],
  ])('%s pays, and no command or tool can read it', async (name, reachesClaudeCode) => {
    const variables = { ...NO_KEY, [name]: 'secret-value' };
    const agent = await withClaudeCode(
      looking(() => '/nothing'),
      { variables, bubblewrap },
    );
    expect((await agent.run()).outcome).toBe('finished');
    expect(new Set(agent.model.requests.map(credentialOf))).toEqual(new Set(['secret-value']));
    expectItSawNothing(agent);
    expect(agent.sandbox.connection.refusals).toEqual([]);
    const holders = agent.launches.filter((it) => JSON.stringify(it).includes('secret-value'));
    expect(holders.map(({ argv }) => argv[0])).toEqual(
      reachesClaudeCode ? [expect.stringMatching(/\/claude$/)] : [],
    );
    expect(leftBehind(agent)).toBe('');
  });

  it.each(Object.keys(SIGN_INS))('a %s pays, and Claude Code alone reads it', async (kind) => {
    const agent = await withClaudeCode(
      looking(() => file),
      { variables: NO_KEY, bubblewrap },
    );
    const file = SIGN_INS[kind](agent.owner, 'secret-value');
    expect((await agent.run()).outcome).toBe('finished');
    expect(new Set(agent.model.requests.map(credentialOf))).toEqual(new Set(['secret-value']));
    expectItSawNothing(agent);
    expect(JSON.stringify(agent.launches)).not.toContain('secret-');
    expect(leftBehind(agent)).toBe('');
  });

  it('a sign-in is found in CLAUDE_CONFIG_DIR', async () => {
    const CLAUDE_CONFIG_DIR = scratchFolder();
    const variables = { ...NO_KEY, CLAUDE_CONFIG_DIR };
    const agent = await withClaudeCode(
      looking(() => file),
      { variables, bubblewrap },
    );
    const file = SIGN_INS.subscription(CLAUDE_CONFIG_DIR, 'secret-value', undefined, '.');
    await agent.run();
    expect(credentialOf(agent.model.requests[0])).toBe('secret-value');
    expectItSawNothing(agent);
  });

  it("Claude Code renews the owner's sign-in in the middle of a turn, through the owner's proxy", async () => {
    const grant = { access_token: 'access-2', refresh_token: 'refresh-2', expires_in: 28_800 };
    const proxy = await startTokenServer({ ...grant, scope: 'user:inference user:profile' });
    const model = (it) => (credentialOf(it) === 'access-2' ? DONE : { status: 401, error: 'Old' });
    const agent = await withClaudeCode([model], { variables: { ...NO_KEY, ...proxy }, bubblewrap });
    const path = SIGN_INS.subscription(agent.owner, 'access-1');
    expect((await agent.run()).outcome).toBe('finished');
    expect(agent.model.requests.map(credentialOf)).toEqual(['access-1', 'access-2']);
    expect(readFileSync(path, 'utf8')).toContain('refresh-2');
    expect(agent.sandbox.connection.refusals).toEqual([]);
  });

  async function throughCloud(variables, files) {
    const cloud = await startCloud(looking(() => file));
    const agent = aWorkspace({ variables: { ...cloud.variables, ...variables }, bubblewrap });
    const [file] = Object.entries(files).map(([name, text]) =>
      write(join(agent.owner, name), text),
    );
    expect(await agent.work(program)).toEqual({ outcome: 'finished', summary: 'Done.' });
    expectItSawNothing(agent, JSON.stringify(cloud.requests), cloud.heard().results);
    expect(agent.sandbox.connection.refusals).toEqual([]);
    return cloud.calls.at(-1);
  }

  const profile = '[work]\naws_access_key_id = AKIDPROFILE\naws_secret_access_key = secret-aws\n';
  it.each([
    [{ AWS_PROFILE: 'work' }, /^AWS4-HMAC-SHA256 Credential=AKIDPROFILE/],
    [{ AWS_ACCESS_KEY_ID: 'AKIDENV', AWS_SECRET_ACCESS_KEY: 'secret-aws' }, /Credential=AKIDENV/],
    [{ AWS_BEARER_TOKEN_BEDROCK: 'secret-aws' }, /^Bearer secret-aws$/],
  ])('Bedrock pays with %o', async (variables, authorization) => {
    const bedrock = { CLAUDE_CODE_USE_BEDROCK: '1', AWS_REGION: 'eu-west-1', ...variables };
    expect(await throughCloud(bedrock, { '.aws/credentials': profile })).toEqual({
      host: 'bedrock-runtime.eu-west-1.amazonaws.com',
      url: expect.stringMatching(/^\/model\/\w+\.anthropic\.claude-opus-4-8.*\/invoke/),
      authorization: expect.stringMatching(authorization),
    });
  });

  it("Vertex pays with gcloud's sign-in", async () => {
    const vertex = { CLAUDE_CODE_USE_VERTEX: '1', CLOUD_ML_REGION: 'europe-west1' };
    const user = {
      type: 'authorized_user',
      client_id: 'a',
      client_secret: 'b',
      refresh_token: 'secret-r',
    };
    const files = { '.config/gcloud/application_default_credentials.json': JSON.stringify(user) };
    expect(await throughCloud({ ...vertex, ANTHROPIC_VERTEX_PROJECT_ID: 'shop' }, files)).toEqual({
      host: 'europe-west1-aiplatform.googleapis.com',
      url: expect.stringMatching(/^\/v1\/projects\/shop\/.*claude-opus-4-8/),
      authorization: 'Bearer secret-google',
    });
  });
});
