import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { JobFailure, Provider } from '@bloom/contracts';
import {
  readConversation,
  scratchFolder,
  startMessagesServer,
  structuredReply,
} from '@bloom/testing';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { asking, blue, itKeepsTheContract, MODEL, QUESTION, setUp } from './fixtures/contract.ts';

afterEach(() => vi.unstubAllEnvs());

const SERVED = Provider.options.filter((provider) => provider !== 'fake');

describe.each(SERVED)('the contract, on %s', (provider) => {
  itKeepsTheContract(provider, (script) => setUp(provider, script));
});

describe.each(SERVED)('%s, when its own server fails', (provider) => {
  it('reports a rate limit with its reset', async () => {
    const headers = { 'retry-after': '45' };
    const { failure } = await setUp(provider, () => ({ status: 429, headers, error: 'Slow down' }));
    const before = Date.now();
    const { kind, resetsAt } = (await failure()).failure;
    expect(kind).toBe('limit');
    expect(Date.parse(resetsAt)).toBeGreaterThanOrEqual(before + 45_000);
    // Claude Code adds up to a quarter, at random.
    expect(Date.parse(resetsAt)).toBeLessThanOrEqual(Date.now() + 45_000 * 1.25);
  });

  it.each([
    [401, 'invalid x-api-key', 'credential'],
    [404, `model: ${MODEL}`, 'setup'],
    [400, 'prompt is too long: 1200000 tokens > 1000000 maximum', 'setup'],
  ])('stops at a %i: %s', async (status, error, kind) => {
    const { failure } = await setUp(provider, () => ({ status, error }));
    expect((await failure()).failure).toMatchObject({ kind });
  });

  it.each([{ status: 529, error: 'Overloaded' }, { hangUp: true }])(
    'leaves %o to be tried again',
    async (reply) => {
      const { failure } = await setUp(provider, () => reply);
      const error = await failure();
      expect(error).toBeInstanceOf(Error);
      expect(error).not.toBeInstanceOf(JobFailure);
    },
  );
});

describe.each(['anthropic', 'claude-code'])(
  '%s, against a scripted Messages server',
  (provider) => {
    it('reports what it used, by kind', async () => {
      const usage = {
        input_tokens: 11,
        output_tokens: 22,
        cache_read_input_tokens: 33,
        cache_creation_input_tokens: 44,
      };
      const { ask, requests, spent } = await setUp(provider, (request) => ({
        ...blue(request),
        thinking: 'Scattering.',
        usage,
      }));

      expect(await ask()).toEqual({ outcome: 'answered', json: { colour: 'blue' } });
      const tokens = { input: 11, output: 22, cacheRead: 33, cacheWrite: 44 };
      expect(spent).toEqual([{ provider, model: MODEL, tokens }]);
      expect(readConversation(requests[0]).system).toContain(QUESTION.instructions);
    });

    it('reports the part of a cache write that lasts an hour', async () => {
      const cache_creation = { ephemeral_5m_input_tokens: 4, ephemeral_1h_input_tokens: 40 };
      const usage = { cache_creation_input_tokens: 44, cache_creation };
      const { ask, spent } = await setUp(provider, (request) => ({ ...blue(request), usage }));
      await ask();
      expect(spent[0].tokens).toMatchObject({ cacheWrite: 44, cacheWrite1h: 40 });
    });

    it('hands back a reply that does not fit, so that a retry can be told why', async () => {
      const { ask } = await setUp(provider, (request) => structuredReply(request, { colour: 7 }));
      expect(await ask()).toEqual({ outcome: 'answered', json: { colour: 7 } });
    });

    it.each([
      ['max_tokens', 'cut_short'],
      ['model_context_window_exceeded', 'cut_short'],
      ['refusal', 'refused'],
      ['schema_enforcement_failed', 'malformed'],
    ])('takes no answer that stops with %s, and counts its cost', async (stopReason, outcome) => {
      const { ask, spent } = await setUp(provider, (request) => ({ ...blue(request), stopReason }));
      expect(await ask()).toEqual({ outcome });
      expect(spent[0].tokens).toMatchObject({ input: 100, output: 20 });
    });

    it('reports a spending limit with its reset', async () => {
      const error =
        'You have reached your specified API usage limits. You will regain access on 2099-02-01 at 00:00 UTC.';
      const { failure } = await setUp(provider, () => ({ status: 400, error }));
      const resetsAt = '2099-02-01T00:00:00.000Z';
      expect((await failure()).failure).toMatchObject({ kind: 'limit', resetsAt });
    });

    it('stops when the account has no credit', async () => {
      const error = 'Your credit balance is too low to access the Anthropic API.';
      const { failure } = await setUp(provider, () => ({ status: 400, error }));
      expect((await failure()).failure).toMatchObject({ kind: 'credential' });
    });
  },
);

describe('anthropic', () => {
  it('keeps the cached prefix the same when only the prompt changes', async () => {
    const { ask, requests } = await setUp('anthropic', blue);
    await ask();
    await ask({ prompt: 'And the sea?' });
    const [first, second] = requests.map(({ system, messages }) => [
      system.at(-1),
      messages[0].content[0],
    ]);
    expect(second).toEqual(first);
    expect(first.map((block) => block.cache_control.type)).toEqual(['ephemeral', 'ephemeral']);
  });
});

describe('claude-code', () => {
  it('has no tools or memory, and attaches no file that a prompt names', async () => {
    const { ask, requests, home } = await setUp('claude-code', blue);
    mkdirSync(join(home, '.claude'));
    writeFileSync(join(home, '.claude/CLAUDE.md'), 'private-memory');
    writeFileSync(join(home, 'diary.txt'), 'private-diary');

    await ask({ prompt: `See @${join(home, 'diary.txt')} for the colour.` });
    expect(readConversation(requests[0]).tools).toEqual(['StructuredOutput']);
    expect(JSON.stringify(requests)).not.toContain('private-');
  });

  it('counts the model that an alias stands for', async () => {
    const { url, requests } = await startMessagesServer(blue);
    vi.stubEnv('HOME', scratchFolder());
    const variables = { ANTHROPIC_API_KEY: 'key', ANTHROPIC_BASE_URL: url };
    const { ask, spent } = asking({ provider: 'claude-code', model: 'sonnet' }, variables);
    await ask();
    expect(spent[0].model).toMatch(/^claude-sonnet-/);
    expect(spent[0].model).toBe(requests[0].model);
  });

  it('pays with the stored sign-in, even where there is a key', async () => {
    const { ask, requests, home } = await setUp('claude-code', blue);
    const claudeAiOauth = {
      accessToken: 'signed-in',
      expiresAt: Date.now() + 86_400_000,
      scopes: ['user:inference'],
    };
    mkdirSync(join(home, '.claude'));
    writeFileSync(join(home, '.claude/.credentials.json'), JSON.stringify({ claudeAiOauth }));

    await ask();
    expect(requests[0].headers.authorization).toBe('Bearer signed-in');
    expect(requests[0].headers['x-api-key']).toBeUndefined();
  });

  it("pays with a gateway's token", async () => {
    const { ask, requests } = await setUp('claude-code', blue, { ANTHROPIC_AUTH_TOKEN: 'token' });
    await ask();
    expect(requests[0].headers.authorization).toBe('Bearer token');
    expect(requests[0].headers['x-api-key']).toBeUndefined();
  });

  it("reports a subscription's limit with its reset", async () => {
    const reset = Math.floor(Date.now() / 1000) + 3 * 3600;
    const headers = {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-reset': String(reset),
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    };
    const limited = () => ({ status: 429, headers, error: 'Rate limited' });
    const { failure } = await setUp('claude-code', limited, { CLAUDE_CODE_OAUTH_TOKEN: 'token' });
    const resetsAt = new Date(reset * 1000).toISOString();
    expect((await failure()).failure).toMatchObject({ kind: 'limit', resetsAt });
  });

  it('never takes a usage-limit notice for an answer', async () => {
    const { failure } = await setUp('claude-code', () => ({
      text: 'Claude AI usage limit reached|4102444800',
    }));
    const resetsAt = '2100-01-01T00:00:00.000Z';
    expect((await failure()).failure).toMatchObject({ kind: 'limit', resetsAt });
  });
});

describe('openai-compatible', () => {
  const given = (script, variables = {}) => setUp('openai-compatible', script, variables);

  it('asks for a strict schema, and shows it to the model too', async () => {
    const { ask, requests } = await given(blue);
    await ask();
    const { strict, schema } = requests[0].response_format.json_schema;
    expect({ strict, ...schema }).toMatchObject({
      strict: true,
      required: ['colour'],
      additionalProperties: false,
    });
    expect(readConversation(requests[0]).system).toContain(JSON.stringify(schema));
  });

  it('tells the model of a length limit, and does not have the server enforce it', async () => {
    const { ask, requests } = await given(blue);
    await ask({ schema: z.object({ maxLength: z.string().max(5000).describe('A name.') }) });
    expect(requests[0].response_format.json_schema.schema.properties).toEqual({
      maxLength: { type: 'string', description: 'A name. At most 5000 characters.' },
    });
    expect(readConversation(requests[0]).system).toContain('At most 5000 characters.');
  });

  it('asks again and again of a server that hangs up after each reply', async () => {
    const { ask } = await given(blue);
    for (let calls = 0; calls < 5; calls++) expect((await ask()).outcome).toBe('answered');
  });

  it('counts cached tokens once', async () => {
    const usage = {
      prompt_tokens: 50,
      completion_tokens: 7,
      prompt_tokens_details: { cached_tokens: 30 },
    };
    const { ask, spent } = await given((request) => ({ ...blue(request), usage }));
    await ask();
    expect(spent[0].tokens).toEqual({ input: 20, output: 7, cacheRead: 30, cacheWrite: 0 });
  });

  it.each([null, { prompt_tokens: 0, completion_tokens: 0 }])(
    'estimates a usage of %o',
    async (usage) => {
      const { ask, spent } = await given((request) => ({ ...blue(request), usage }));
      await ask({ prompt: 'x'.repeat(3000) });
      expect(spent[0].tokens.input).toBeGreaterThan(1000);
      expect(spent[0].tokens.output).toBe(6);
    },
  );

  it.each([
    ['a stop at the length', { json: {}, finishReason: 'length' }, 'cut_short'],
    ['a reply that runs on', { text: 'a'.repeat(300_000) }, 'cut_short'],
    ['a filter', { json: {}, finishReason: 'content_filter' }, 'refused'],
    ['a refusal', { refusal: 'No.' }, 'refused'],
    ['thinking and a code block', { text: '<think>{</think>\n```json\n{}\n```' }, 'answered'],
  ])('reads %s', async (_, reply, outcome) => {
    const { ask, spent } = await given(() => reply);
    expect((await ask()).outcome).toBe(outcome);
    expect(spent).toHaveLength(1);
  });

  it('takes nothing from a stream that ends early', async () => {
    const { failure } = await given(() => ({ json: {}, finishReason: null }));
    expect((await failure()).message).toMatch(/before the model had finished/);
  });

  it('does not wait out an empty account as if it were a rate limit', async () => {
    const error = { code: 'insufficient_quota', message: 'You exceeded your current quota' };
    const { failure } = await given(() => ({ status: 429, error }));
    expect((await failure()).failure.kind).toBe('credential');
  });
});

describe('openclaw', () => {
  it('refuses a request that the gateway would, before sending it', async () => {
    const { ask, requests } = await setUp('openclaw', blue);
    await expect(ask({ prompt: 'x'.repeat(2 * 1024 * 1024) })).rejects.toThrow(
      /larger than the 2 MB/,
    );
    expect(requests).toEqual([]);
  });
});
