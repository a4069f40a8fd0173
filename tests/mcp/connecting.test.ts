import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import {
  bloomHome,
  makeRepo,
  readConversation,
  startBloom,
  startMessagesServer,
} from '@bloom/testing';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { connectClient, overHttp, overStdio, SIMULATED, timeout } from './fixtures/client.ts';
import { ownerOf } from './fixtures/owner.ts';

const CLAUDE = createRequire(import.meta.url).resolve(
  `@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/claude`,
);

describe('connecting a client', { timeout }, () => {
  it.each(['stdio', 'http'])(
    'lets the real Claude Code start a workspace, by the command that is printed for %s',
    async (transport) => {
      const bloom = await startBloom({ env: SIMULATED });
      const shop = makeRepo({ 'README.md': '# Shop\n' });
      const printed = await bloom.ok(['mcp', 'connect', 'claude', '--transport', transport]);
      expect(printed.stderr).toMatch(/warning: .*Project scope.*would commit the token/);
      const [, name] = /^claude mcp add --scope user (bloom-\w+) .*$/.exec(printed.stdout);

      const calls = [
        { name: `mcp__${name}__project_add`, input: { path: shop.path, name: 'shop' } },
        { name: `mcp__${name}__workspace_start`, input: { project: 'shop', prompt: 'Add tax' } },
      ];
      const model = await startMessagesServer((request) => {
        const { tools, results } = readConversation(request);
        const tool = calls[results.length];
        return tools.includes(tool?.name) ? { tool } : { text: results.at(-1)?.text ?? 'No tool.' };
      });
      // Nothing of Bloom's is in this terminal but the command.
      const terminal = execa({
        cwd: shop.path,
        stdin: 'ignore',
        extendEnv: false,
        env: {
          PATH: bloom.env.PATH,
          HOME: bloom.env.HOME,
          ANTHROPIC_API_KEY: 'sk-ant-test-key',
          ANTHROPIC_BASE_URL: model.url,
          CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
          ENABLE_TOOL_SEARCH: 'false',
          // Left to itself, it begins without a server that is slow to start.
          CLAUDE_CODE_MCP_STARTUP_WAIT_MS: String(timeout),
          MCP_TIMEOUT: String(timeout),
        },
      });
      await terminal('sh', ['-c', `claude() { "$0" "$@"; }; ${printed.stdout}`, CLAUDE]);
      const { stdout } = await terminal(CLAUDE, [
        '-p',
        'Add tax',
        '--allowedTools',
        `mcp__${name}`,
      ]);

      expect(stdout).toContain('"repeated":false');
      const [workspace] = await bloom.json(['workspace', 'list', 'shop']);
      expect(workspace).toMatchObject({ prompt: 'Add tax', startedBy: 'hand' });
      expect(JSON.parse(stdout)).toMatchObject({ id: workspace.id, path: workspace.path });
      expect(shop.git('status', '--porcelain', '--ignored')).toBe('');
    },
  );

  it('keeps the token through a restart, and revokes it at once', async () => {
    const bloom = await startBloom({ env: SIMULATED });
    const owner = ownerOf(bloom);
    const connection = () => bloom.json(['mcp', 'connect', 'codex']);
    const { token, socket, name, command } = await connection();
    expect(command).toMatch(new RegExp(`^codex mcp add ${name} --env .*${token} -- .* mcp$`));
    expect(statSync(socket).mode & 0o777).toBe(0o600);

    const bridged = await connectClient(overStdio(bloom, { BLOOM_BRIDGE_TOKEN: token }));
    await bridged.call('project_add', { path: makeRepo({ a: '' }).path });
    await bridged.call('quick_prompt_create', { name: 'Keep', text: 'Keep me.' });
    process.kill(bloom.server().pid, 'SIGKILL');
    await bloom.ok(['up', '--detach']);
    await bloom.ok(['credential', 'rotate-key']);
    expect((await connection()).token).toBe(token);
    await bloom.ok(['down']);
    // The bridge outlives Bloom, and starts it.
    expect(await bridged.call('whoami')).toMatchObject({ bloom: { name } });

    const { url } = bloom.server();
    const remote = await connectClient(overHttp(url, token));
    const api = await fetch(`${url}/api/projects`, {
      headers: { authorization: `Bearer ${token}` },
    });
    expect(await api.json()).toMatchObject({
      status: 401,
      detail: expect.stringContaining('MCP alone'),
    });

    const waiting = expect(bridged.call('quick_prompt_delete', { prompt: 'Keep' })).rejects.toThrow(
      'revoked',
    );
    await owner.request();
    const fresh = await bloom.json(['mcp', 'regenerate']);
    for (const { call } of [bridged, remote])
      await expect(call('whoami')).rejects.toThrow('not in force');
    await waiting;
    await expect.poll(owner.requests).toEqual([]);

    const viaUrl = { BLOOM_URL: url, BLOOM_BRIDGE_TOKEN: fresh.token };
    const again = await connectClient(overStdio(bloom, viaUrl));
    expect((await again.call('quick_prompt_list')).prompts).toMatchObject([{ name: 'Keep' }]);
    const mistaken = overStdio(bloom, { ...viaUrl, BLOOM_BRIDGE_ROLE: 'agent' });
    await expect(connectClient(mistaken)).rejects.toThrow('This token has the role owner');
    expect(bloom.logs()).not.toMatch(new RegExp(`${token}|${fresh.token}`));
  });

  it('sends a client of a later protocol back, and ends with a client that has gone', async () => {
    const bloom = await startBloom({ env: SIMULATED });
    const owner = ownerOf(bloom);
    const { url, token, warning } = await bloom.json(['mcp', 'connect', 'codex']);
    expect(warning).toContain('tool_timeout_sec');
    const request = (id, method, params) => JSON.stringify({ jsonrpc: '2.0', id, method, params });

    // Such a client tries `initialize` unless the error is one of its own revision, from -32020 down.
    const probe = await fetch(url, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${token}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        'mcp-protocol-version': '2026-07-28',
      },
      body: request(1, 'server/discover', {}),
    });
    expect([probe.status, (await probe.json()).error.code]).toEqual([400, -32000]);

    const { call } = await connectClient(overHttp(url, token));
    await call('project_add', { path: makeRepo({ a: '' }).path });
    await call('quick_prompt_create', { name: 'Keep', text: 'Keep me.' });
    const options = { env: bloom.env, extendEnv: false };
    const bridge = execa(process.execPath, [bloom.program, 'mcp'], options);
    const deleting = { name: 'quick_prompt_delete', arguments: { prompt: 'Keep' } };
    bridge.stdin.write(`${request(1, 'server/discover')}\n${request(2, 'tools/call', deleting)}\n`);
    await owner.request();
    bridge.stdin.end();
    expect(JSON.parse((await bridge).stdout)).toMatchObject({ id: 1, error: { code: -32601 } });
    await expect.poll(owner.requests).toEqual([]);
  });

  it('says what is wrong with a client, a socket or a missing token', async () => {
    const bloom = bloomHome();
    expect(await bloom.run(['mcp', 'connect', 'vim'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('claude, codex'),
    });
    const { stderr } = await bloom.run(['mcp'], {
      env: { BLOOM_URL: 'https://bloom.example.test' },
    });
    expect(stderr).toContain('set BLOOM_BRIDGE_TOKEN');
    const gone = { BLOOM_BRIDGE_SOCKET: `${bloom.home}/gone.sock`, BLOOM_BRIDGE_TOKEN: 'any' };
    await expect(connectClient(overStdio(bloom, gone))).rejects.toThrow('does not listen at');
  });
});
