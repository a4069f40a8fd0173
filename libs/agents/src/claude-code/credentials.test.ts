import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, startMessagesServer } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { engineerFor } from '../engineers.ts';
import { bash, KEY, withClaudeCode } from '../fixtures/claude-code.ts';
import { startTokenServer } from '../fixtures/token-server.ts';
import { aWorkspace, failureOf, write } from '../fixtures/turn.ts';
import { claudeCodePayer } from './credentials.ts';

const HOUR = 3_600_000;
const NO_KEY = { ANTHROPIC_API_KEY: '' };

function signIn({ owner }, accessToken, expiresAt = Date.now() + HOUR) {
  const scopes = ['user:inference', 'user:profile'];
  const claudeAiOauth = { accessToken, refreshToken: 'refresh-1', expiresAt, scopes };
  return write(join(owner, '.claude/.credentials.json'), JSON.stringify({ claudeAiOauth }));
}

const credentialOf = ({ headers }) => headers['x-api-key'] ?? headers.authorization.slice(7);

describe('who pays for Claude Code', () => {
  it.each([
    [{ ANTHROPIC_API_KEY: KEY }, true, 'api-key'],
    [{ BLOOM_LLM_API_KEY: KEY }, false, 'api-key'],
    [{}, true, 'sign-in'],
    [{ ANTHROPIC_API_KEY: KEY, BLOOM_LLM_PROVIDER: 'claude-code' }, true, 'sign-in'],
    [{ ANTHROPIC_API_KEY: KEY, BLOOM_LLM_PROVIDER: 'claude-code' }, false, 'api-key'],
  ])('with %o, signed in: %s, is the %s', async (variables, signedIn, payer) => {
    const agent = aWorkspace({ variables });
    if (signedIn) signIn(agent, 'access-1');
    expect(await claudeCodePayer(agent.env)).toBe(payer);
    expect(await engineerFor({ kind: 'claude-code' }, agent.env).problem()).toBeNull();
  });

  it('is nobody, with the remedy, on a new machine', async () => {
    const agent = aWorkspace();
    const program = { kind: 'claude-code' };
    expect(await engineerFor(program, agent.env).problem()).toContain('claude auth login');
    expect((await failureOf(agent.work(program))).kind).toBe('credential');
    expect(agent.launches).toEqual([]);
  });

  it("is Bloom's own key, at Bloom's own address, before Anthropic's variables", async () => {
    const { url, requests } = await startMessagesServer(() => ({ text: 'Done.' }));
    const variables = { BLOOM_LLM_API_KEY: 'sk-bloom', BLOOM_LLM_BASE_URL: url };
    await (await withClaudeCode([], { variables })).run();
    expect(requests.map(credentialOf)).toEqual(['sk-bloom']);
  });
});

describe("the owner's sign-in", () => {
  it('is a matter for the owner when it is refused or unreadable', async () => {
    const agent = await withClaudeCode([{ status: 401, error: 'Revoked' }], { variables: NO_KEY });
    const path = signIn(agent, 'access-1');
    expect((await failureOf(agent.run())).kind).toBe('credential');

    write(path, '{"claudeAiOauth": secret');
    expect(await failureOf(agent.run())).toEqual({
      kind: 'credential',
      message: "Claude Code's stored sign-in cannot be used. Run `claude auth login`.",
    });
  });

  it('stops nobody when its token is replaced during a turn', async () => {
    function model(request) {
      signIn(agent, 'access-2');
      return credentialOf(request) === 'access-2'
        ? { text: 'Done.' }
        : { status: 401, error: 'Old' };
    }
    const agent = await withClaudeCode([model], { variables: NO_KEY });
    signIn(agent, 'access-1');
    expect((await failureOf(agent.run())).kind).toBe('environment');
    expect((await agent.run()).outcome).toBe('finished');
  });
});

describeWith('openssl', 'an expired sign-in', () => {
  async function expired(grant) {
    const variables = { ...NO_KEY, ...(await startTokenServer(grant)) };
    const agent = await withClaudeCode([{ text: 'Done.' }], { variables });
    return { agent, path: signIn(agent, 'access-1', Date.now() - HOUR) };
  }

  it("is renewed by Claude Code in the owner's own folder", async () => {
    const grant = { access_token: 'access-2', refresh_token: 'refresh-2', expires_in: 28_800 };
    const { agent, path } = await expired({ ...grant, scope: 'user:inference user:profile' });
    await agent.run();
    expect(agent.model.requests.map(credentialOf)).toEqual(['access-2']);
    expect(readFileSync(path, 'utf8')).toContain('refresh-2');
  });

  it('that cannot be renewed starts no agent and spends no attempt', async () => {
    const { agent } = await expired(null);
    expect((await failureOf(agent.run())).kind).toBe('environment');
    expect(agent.launches).toEqual([]);
  });
});

describeWith('bwrap', 'an agent on the sign-in', (bubblewrap) => {
  it("gets the access token, and nothing else of the owner's folder", async () => {
    const look = () =>
      bash(`env; cat ${agent.owner}/.claude/.credentials.json ${agent.owner}/.claude/*`);
    const agent = await withClaudeCode([look, { text: 'Done.' }], {
      variables: NO_KEY,
      bubblewrap,
    });
    signIn(agent, 'access-1');
    write(join(agent.owner, '.claude/CLAUDE.md'), 'private memory');
    await agent.run();

    expect(agent.model.requests.map(credentialOf)).toEqual(['access-1', 'access-1']);
    expect(agent.heard().results[0].text).toContain('No such file');
    expect(JSON.stringify([agent.model.requests, agent.launches])).not.toMatch(
      /refresh-1|private memory/,
    );
  });
});
