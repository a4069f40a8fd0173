import { readConversation } from '@bloom/testing';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { blue, setUp } from './fixtures/contract.ts';

afterEach(() => vi.unstubAllEnvs());

const PIXEL = {
  mediaType: 'image/png',
  base64:
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
};
const LOOK = { text: 'Let me look.', tool: { name: 'look', input: { at: 'sky' } } };
const resultsOf = (request) => readConversation(request).results;
const looksOnce = (request) => (resultsOf(request).length > 0 ? blue(request) : LOOK);

function toolset(more = {}) {
  const heard = [];
  const run = async ({ at }) => ({ text: `The ${at} is blue.`, ...more.result });
  const look = { name: 'look', description: 'Looks.', input: z.object({ at: z.string() }), run };
  const mayGoOn = more.mayGoOn ?? (async () => true);
  return { tools: [look], mayGoOn, hear: (text) => heard.push(text), heard };
}

describe.each(['anthropic', 'openai-compatible', 'claude-code'])('%s, with tools', (provider) => {
  it('uses one and then answers, and has charged each call before the next', async () => {
    const { ask, requests, spent } = await setUp(provider, looksOnce);
    const charged = [];
    const tools = toolset({ mayGoOn: async () => charged.push(spent.length) > 0 });

    expect(await ask({ toolset: tools })).toEqual({
      outcome: 'answered',
      json: { colour: 'blue' },
    });
    expect(readConversation(requests[0]).tools).toContain('look');
    expect(resultsOf(requests[1])[0].text).toContain('The sky is blue.');
    expect(charged).toEqual([1]);
    expect(spent.map(({ tokens }) => [tokens.input, tokens.output])).toEqual([
      [100, 20],
      [100, 20],
    ]);
    expect(tools.heard).toEqual(['Let me look.']);
  });

  it('sends each call the last one, unchanged, as its prefix', async () => {
    const { ask, requests } = await setUp(provider, (request) =>
      resultsOf(request).length > 1 ? blue(request) : LOOK,
    );
    await ask({ toolset: toolset() });
    const plain = (value) =>
      JSON.stringify(value, (key, each) => (key === 'cache_control' ? undefined : each));
    const [, second, third] = requests;
    expect(plain(third.tools)).toBe(plain(second.tools));
    expect(readConversation(third).system).toBe(readConversation(second).system);
    expect(plain(third.messages.slice(0, 2))).toBe(plain(second.messages.slice(0, 2)));
    if (provider !== 'openai-compatible') expect(JSON.stringify(third)).toContain('cache_control');
  });

  it('makes no further call once it may not go on', async () => {
    const { ask, requests, spent } = await setUp(provider, () => LOOK);
    const tools = toolset({ mayGoOn: async () => requests.length < 2 });
    expect(await ask({ toolset: tools })).toEqual({ outcome: 'unfinished' });
    expect([requests.length, spent.length]).toEqual([2, 2]);
  });

  it('ends with the error that stops it', async () => {
    const { ask, requests, spent } = await setUp(provider, () => LOOK);
    const error = new Error('The budget is spent.');
    const tools = toolset({ mayGoOn: () => Promise.reject(error) });
    await expect(ask({ toolset: tools })).rejects.toBe(error);
    expect([requests.length, spent.length]).toEqual([1, 1]);
  });

  it('asks whether to go on even after a tool that does not exist', async () => {
    const { ask, requests } = await setUp(provider, () => ({ tool: { name: 'fly', input: {} } }));
    const tools = toolset({ mayGoOn: async () => false });
    expect(await ask({ toolset: tools })).toEqual({ outcome: 'unfinished' });
    expect(requests).toHaveLength(1);
  });

  it('shows the model images, from the request and from a tool', async () => {
    const { ask, requests } = await setUp(provider, looksOnce);
    await ask({ images: [PIXEL], toolset: toolset({ result: { image: PIXEL } }) });
    const count = (request) => JSON.stringify(request).match(/"type":"image(_url)?"/g).length;
    expect(requests.map(count)).toEqual([1, 2]);
  });

  it('takes no prose for an answer', async () => {
    const { ask, requests, spent } = await setUp(provider, () => ({ text: 'Blue, I think.' }));
    expect(await ask({ toolset: toolset() })).toEqual({ outcome: 'malformed' });
    expect(spent).toHaveLength(requests.length);
    expect(requests.length).toBeLessThan(3);
  });
});

describe('a server that takes less', () => {
  it.each([
    [400, 'registry.example/library/llama2:13b does not support tools'],
    [500, 'tools param requires --jinja flag'],
    [400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
    [404, 'No endpoints found that support tool use.'],
    [400, "Unsupported parameter: 'tools' is not supported with this model."],
  ])('is known to take no tools by a %i: %s', async (status, error) => {
    const { ask, spent } = await setUp('openai-compatible', () => ({ status, error }));
    expect(await ask({ toolset: toolset() })).toEqual({ outcome: 'unsupported', lacks: 'tools' });
    expect(spent).toEqual([]);
  });

  it.each([
    [
      'openai-compatible',
      400,
      'Invalid content type. image_url is only supported by certain models.',
    ],
    ['openai-compatible', 500, 'image input is not supported - hint: provide the mmproj'],
    ['anthropic', 400, 'this model does not support image input'],
  ])('is known to take no images, on %s, by a %i: %s', async (provider, status, error) => {
    const { ask } = await setUp(provider, () => ({ status, error }));
    expect(await ask({ images: [PIXEL] })).toEqual({ outcome: 'unsupported', lacks: 'images' });
  });

  it('still fails for any other reason', async () => {
    const error = 'The prompt is too long: 9000 tokens, of which 800 in the tools.';
    const { ask } = await setUp('openai-compatible', () => ({ status: 400, error }));
    await expect(ask({ toolset: toolset() })).rejects.toMatchObject({ failure: { kind: 'setup' } });
  });

  it('begins again where a model wants its thoughts sent back', async () => {
    const error = 'Missing `reasoning_content` field in the assistant message';
    const { ask } = await setUp('openai-compatible', (request) =>
      resultsOf(request).length > 0 ? { status: 400, error } : LOOK,
    );
    expect(await ask({ toolset: toolset() })).toEqual({ outcome: 'unfinished' });
  });

  it('takes an answer from a stream that names no role, though no call of a tool', async () => {
    const replies = [{ json: { colour: 'blue' } }, LOOK];
    const { ask, spent } = await setUp('openai-compatible', () => ({
      ...replies.shift(),
      withoutRole: true,
    }));
    expect(await ask({ toolset: toolset() })).toHaveProperty('outcome', 'answered');
    expect(await ask({ toolset: toolset() })).toEqual({ outcome: 'unsupported', lacks: 'tools' });
    expect(spent).toHaveLength(2);
  });

  it('sends the OpenClaw gateway neither', async () => {
    const { ask, requests } = await setUp('openclaw', blue);
    expect(await ask({ toolset: toolset() })).toEqual({ outcome: 'unsupported', lacks: 'tools' });
    expect(await ask({ images: [PIXEL] })).toEqual({ outcome: 'unsupported', lacks: 'images' });
    expect(requests).toEqual([]);
  });
});
